#include "render/sky.h"

#include "cli/gpu.h"
#include "render/shaders/values.h"

#include <math.h>

static const uint32_t sky_vert[] =
#include "sky.vert.inc"
    ;
static const uint32_t sky_frag[] =
#include "sky.frag.inc"
    ;

bool sky_create(wn_context *context, sky *out)
{
    *out = (sky){0};
    TRY(wn_properties_create(context, sizeof(SkyValues), &out->values));
    const wn_material_desc desc = {.vertex = WN_SPIRV(sky_vert),
                                   .fragment = WN_SPIRV(sky_frag),
                                   .cull = WN_CULL_NONE,
                                   .properties = out->values};
    return wn_material_create(context, &desc, &out->material) == WN_OK;
}

void sky_destroy(sky *s)
{
    wn_material_destroy(s->material);
    wn_properties_destroy(s->values);
}

bool sky_aim(const sky *s, const model_camera *camera, float aspect)
{
    /* An orthographic camera's rays are parallel, which would make its sky one flat colour. */
    const float half_height = camera->orthographic ? 0.5F : tanf(camera->y_fov / 2);
    SkyValues values = {0};
    for (int i = 0; i < 3; i++) {
        values.right[i] = camera->axes[0][i] * half_height * aspect;
        values.down[i] = camera->axes[1][i] * -half_height;
        values.forward[i] = -camera->axes[2][i];
    }
    return wn_properties_set(s->values, 0, &values, sizeof values) == WN_OK;
}

bool sky_draw(wn_pass *pass, const sky *s)
{
    return wn_draw_procedural(pass, &(wn_procedural){.material = s->material}, 3, 1) == WN_OK;
}
