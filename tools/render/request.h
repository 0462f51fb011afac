/* What `winnow render` was asked for. */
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

status parse_render_request(int argc, char **argv, render_request *out);

/* The camera that the request means in this model, which `extent` encloses. */
bool requested_camera(const render_request *request, const model *m, const ball *extent,
                      model_camera *out);

const char *cull_level_name(cull_level level);

#endif
