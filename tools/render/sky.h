/* The sky, drawn wherever nothing else has been. */
#ifndef WINNOW_RENDER_SKY_H
#define WINNOW_RENDER_SKY_H

#include "import/model.h"

#include <winnow/winnow.h>

typedef struct sky {
    wn_material *material;
    wn_properties *values; /* SkyValues */
} sky;

/* `out` is to be destroyed even after a failure. */
bool sky_create(wn_context *context, sky *out);
void sky_destroy(sky *s);

bool sky_aim(const sky *s, const model_camera *camera, float aspect);
bool sky_draw(wn_pass *pass, const sky *s);

#endif
