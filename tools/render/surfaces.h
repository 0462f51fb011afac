/* Drawing a model's surfaces: from a view's survivors, or with plain draws as the reference. */
#ifndef WINNOW_RENDER_SURFACES_H
#define WINNOW_RENDER_SURFACES_H

#include "render/camera.h"
#include "render/glass.h"
#include "render/gpu_model.h"
#include "render/paint.h"

typedef enum surface_style {
    SURFACE_SUNLIT,
    SURFACE_SHADOWED, /* Samples the shadow maps. */
    SURFACE_MESHLETS, /* Needs PAINT_MESHLET. */
    SURFACE_REMOVED,  /* Plain, and left out wherever the same surface has been drawn. */
    SURFACE_DEPTH_ONLY,
    SURFACE_CASTER, /* For a view whose batch map is surfaces.sides. */
    SURFACE_STYLE_COUNT
} surface_style;

enum { ONE_SIDED, DOUBLE_SIDED, SIDEDNESS_COUNT };

typedef struct surfaces {
    const model *model;
    gpu_model resident;
    bool direct;     /* Ignores views' outputs, and draws everything at its finest. */
    uint32_t *sides; /* ONE_SIDED or DOUBLE_SIDED, for each of the model's materials. */
    wn_material *materials[SURFACE_STYLE_COUNT][SIDEDNESS_COUNT];
    wn_material *blended[SURFACE_STYLE_COUNT]; /* For the styles that shade, given any glass. */
    glass glass;
    wn_properties *values; /* SurfaceValues */
    paint paint;
    wn_buffer *meshlet_marks; /* Made when first needed. */
} surfaces;

/* Borrows `m` and what `resident` holds. `out` is to be destroyed even after a failure. */
bool surfaces_create(wn_context *context, const model *m, const gpu_model *resident, bool direct,
                     surfaces *out);
void surfaces_destroy(surfaces *s);

/* Outside a render pass. PAINT_MESHLET needs a baked model. */
bool surfaces_paint(VkCommandBuffer cmd, wn_context *context, surfaces *s, paint chosen);

/* Fits the haze to what the camera can see of the model, which `extent` encloses. `origin` is the
 * scene's. */
bool surfaces_aim(const surfaces *s, const model_camera *camera, const double origin[3],
                  const ball *extent);

/* Glass is left out, unless as a caster. */
bool surfaces_draw(wn_pass *pass, const surfaces *s, surface_style style, const wn_view *view,
                   wn_phase phase);

/* After all else, for a view that glass_sorted_in has described. */
bool surfaces_draw_glass(wn_pass *pass, const surfaces *s, surface_style style,
                         const wn_view *view);

#endif
