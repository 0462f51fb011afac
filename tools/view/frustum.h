/* A camera's frustum, drawn in lines for another camera to see. */
#ifndef WINNOW_VIEW_FRUSTUM_H
#define WINNOW_VIEW_FRUSTUM_H

#include "render/camera.h"

#include <winnow/winnow.h>

typedef struct frustum {
    wn_material *in_sight, *hidden;
    wn_properties *values; /* FrustumValues */
} frustum;

/* `out` is to be destroyed even after a failure. */
bool frustum_create(wn_context *context, frustum *out);
void frustum_destroy(frustum *f);

/* The scene's origin is at `camera`. The frustum is cut short where it has passed `extent`. */
bool frustum_aim(const frustum *f, const model_camera *camera, float aspect, const ball *extent);

/* After the surfaces, behind which it shows faintly. */
bool frustum_draw(wn_pass *pass, const frustum *f);

#endif
