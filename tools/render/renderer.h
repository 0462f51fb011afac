/* Draws a model into a target: culled by Winnow, or with plain draws as the reference. */
#ifndef WINNOW_RENDER_RENDERER_H
#define WINNOW_RENDER_RENDERER_H

#include "render/shadows.h"
#include "render/sky.h"
#include "render/stopwatch.h"

typedef enum cull_level {
    CULL_NONE,
    CULL_FRUSTUM,
    CULL_OCCLUSION,
    CULL_MESHLETS,
    CULL_TRIANGLES,
    CULL_LEVEL_COUNT
} cull_level;

/* PAINT_MESHLET and the levels from CULL_MESHLETS up need a baked model. */
typedef struct render_settings {
    uint32_t size[2];
    uint32_t samples;
    cull_level cull;
    float lod_error; /* Pixels; 0 for the finest LOD. */
    float draw_distance;
    float min_pixels;
    bool shadows;
    bool whole_lods; /* In place of cuts through hierarchies. */
    paint paint;
} render_settings;

typedef struct renderer {
    const model *model;
    ball extent;
    render_settings settings;

    wn_device *device;
    gpu_model resident;
    surfaces surfaces;
    sky sky;
    wn_view *view;
    wn_target *target;

    shadows shadows; /* All null without settings.shadows. */
    double shadow_reach;

    stopwatch *stopwatch; /* Optional and borrowed: it gets a lap for each pass. */
} renderer;

/* Borrows the model, which `extent` encloses. `out` is to be destroyed even after a failure. */
bool renderer_create(wn_device *device, const model *m, const ball *extent,
                     const render_settings *settings, renderer *out);
void renderer_destroy(renderer *r);

wn_context *renderer_context(const renderer *r);

/* Before a frame is drawn. It remakes only what the change calls for. */
bool renderer_configure(renderer *r, const render_settings *settings);

/* What the renderer's own view is given for this camera. */
wn_camera renderer_camera(const renderer *r, const model_camera *from);

/* Records a whole frame: the scene's update, and each phase's cull and render passes. */
bool renderer_draw(VkCommandBuffer cmd, renderer *r, const model_camera *camera);

/* After renderer_draw: these shade all that its cull kept, for the pass's camera. Glass is last. */
bool renderer_draw_survivors(wn_pass *pass, const renderer *r);
bool renderer_draw_sky_and_glass(wn_pass *pass, const renderer *r);

/* Of the camera's view, in the newest frame that has completed. */
bool renderer_stats(const renderer *r, wn_view_stats *out);

#endif
