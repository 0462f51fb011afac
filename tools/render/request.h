/* What `winnow render` or `winnow view` was asked for. */
#ifndef WINNOW_RENDER_REQUEST_H
#define WINNOW_RENDER_REQUEST_H

#include "cli/gpu.h"
#include "render/capture.h"

typedef struct camera_request {
    bool has_index, has_eye, has_target, has_fov;
    uint32_t index;
    double eye[3], target[3];
    float y_fov; /* Radians. */
} camera_request;

typedef struct render_request {
    const char *input;
    camera_request camera;
    render_settings settings;
    uint32_t frames;
    capture_paths paths;
    gpu_options gpu;
    bool json;
} render_request;

/* The little in which those two commands' arguments differ. */
typedef struct render_usage {
    const char *command, *description;
    const char *frames_help;
    uint32_t default_frames;
} render_usage;

status parse_render_request(const render_usage *command, int argc, char **argv,
                            render_request *out);

/* Loads the input, unless an output would overwrite it. It is baked if the settings need that,
 * or if they may yet change. `out` is to be closed even after a failure. */
bool load_requested(const render_request *request, bool for_any_settings, model *out);

/* The camera that the request means in this model, which `extent` encloses. */
bool requested_camera(const render_request *request, const model *m, const ball *extent,
                      model_camera *out);

const char *cull_level_name(cull_level level);

#endif
