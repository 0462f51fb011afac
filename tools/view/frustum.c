#include "view/frustum.h"

#include "cli/gpu.h"
#include "view/shaders/values.h"

#include <math.h>

static const uint32_t frustum_vert[] =
#include "frustum.vert.inc"
    ;
static const uint32_t tint_frag[] =
#include "tint.frag.inc"
    ;

bool frustum_create(wn_context *context, frustum *out)
{
    *out = (frustum){0};
    TRY(wn_properties_create(context, sizeof(FrustumValues), &out->values));
    wn_material_desc desc = {.vertex = WN_SPIRV(frustum_vert),
                             .fragment = WN_SPIRV(tint_frag),
                             .blend = WN_BLEND_ALPHA,
                             .properties = out->values};
    TRY(wn_material_create(context, &desc, &out->in_sight));
    desc.depth_test = WN_DEPTH_FARTHER;
    return wn_material_create(context, &desc, &out->hidden) == WN_OK;
}

void frustum_destroy(frustum *f)
{
    wn_material_destroy(f->in_sight);
    wn_material_destroy(f->hidden);
    wn_properties_destroy(f->values);
}

bool frustum_aim(const frustum *f, const model_camera *camera, float aspect, const ball *extent)
{
    static const float around[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    const float depths[2] = {camera->z_near, (float)deepest_sight(camera, extent)};
    float corners[2][4][4] = {0};
    for (int end = 0; end < 2; end++) {
        const float half_height =
            camera->orthographic ? camera->half_height : depths[end] * tanf(camera->y_fov / 2);
        for (int corner = 0; corner < 4; corner++) {
            for (int i = 0; i < 3; i++) {
                const float aside = camera->axes[0][i] * around[corner][0] * aspect +
                                    camera->axes[1][i] * around[corner][1];
                corners[end][corner][i] = aside * half_height - camera->axes[2][i] * depths[end];
            }
        }
    }
    return wn_properties_set(f->values, offsetof(FrustumValues, corners), corners,
                             sizeof corners) == WN_OK;
}

static bool draw_lines(wn_pass *pass, const frustum *f, const wn_material *material, float opacity)
{
    const float yellow[4] = {1, 0.75F, 0, opacity};
    TRY(wn_properties_set(f->values, offsetof(FrustumValues, colour), yellow, sizeof yellow));
    const wn_procedural lines = {.material = material, .topology = WN_LINES};
    return wn_draw_procedural(pass, &lines, FRUSTUM_VERTICES, 1) == WN_OK;
}

bool frustum_draw(wn_pass *pass, const frustum *f)
{
    return draw_lines(pass, f, f->hidden, 0.3F) && draw_lines(pass, f, f->in_sight, 1);
}
