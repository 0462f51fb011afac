/* Saving a frame: its picture, its depth, and the names of what it drew. */
#ifndef WINNOW_RENDER_CAPTURE_H
#define WINNOW_RENDER_CAPTURE_H

#include "render/drawn.h"
#include "render/renderer.h"

/* Each is NULL if not wanted. */
typedef struct capture_paths {
    const char *picture; /* PNG */
    const char *depth;   /* PFM */
    const char *drawn;   /* Text */
} capture_paths;

typedef struct capture {
    capture_paths paths;
    const renderer *renderer;
    wn_camera camera;
    wn_readback *colour, *depth;
    drawn_commands draws;
} capture;

/* Follows renderer_draw, with the same camera. `out` is to be destroyed even after a failure. */
bool capture_record(VkCommandBuffer cmd, const renderer *r, const model_camera *camera,
                    const capture_paths *paths, capture *out);

/* Writes the files, once the frame has completed and before any later one has. */
bool capture_save(const capture *c);

void capture_destroy(capture *c);

#endif
