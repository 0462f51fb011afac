#include "render/shadows.h"

#include "cli/gpu.h"
#include "render/shaders/values.h"

#include <cglm/cglm.h>
#include <string.h>

bool shadows_create(wn_context *context, const surfaces *casters, uint32_t size, wn_view_desc view,
                    shadows *out)
{
    *out = (shadows){0};
    view.shadow = true;
    view.batch_map = casters->sides;
    view.batch_map_count = casters->model->material_count;
    const wn_target_desc map = {
        .width = size, .height = size, .depth_format = VK_FORMAT_D32_SFLOAT};
    for (int i = 0; i < CASCADE_COUNT; i++) {
        TRY(wn_view_create(casters->resident.scene, &view, &out->views[i]));
        TRY(wn_target_create(context, &map, &out->maps[i]));
    }
    return true;
}

void shadows_destroy(shadows *s)
{
    for (int i = 0; i < CASCADE_COUNT; i++) {
        wn_view_destroy(s->views[i]);
        wn_target_destroy(s->maps[i]);
    }
}

static void world_to_map(const wn_camera *cascade, mat4 out)
{
    mat4 view;
    mat4 projection;
    memcpy(view, cascade->view, sizeof view);
    memcpy(projection, cascade->projection, sizeof projection);
    mat4 clip_to_map;
    glm_translate_make(clip_to_map, (vec3){0.5F, 0.5F, 0});
    glm_scale(clip_to_map, (vec3){0.5F, 0.5F, 1});
    glm_mat4_mulN((mat4 *[]){&clip_to_map, &projection, &view}, 3, out);
}

bool shadows_aim(const shadows *s, const wn_camera cascades[CASCADE_COUNT],
                 const surfaces *receivers)
{
    mat4 to_map[CASCADE_COUNT];
    for (uint32_t i = 0; i < CASCADE_COUNT; i++) {
        const wn_texture map = {.view = wn_target_get_handles(s->maps[i])->depth.view,
                                .sampling = WN_SAMPLING_SHADOW_REVERSED};
        TRY(wn_properties_set_texture(receivers->values, i, &map));
        TRY(wn_view_set_camera(s->views[i], &cascades[i]));
        world_to_map(&cascades[i], to_map[i]);
    }
    return wn_properties_set(receivers->values, offsetof(SurfaceValues, to_map), to_map,
                             sizeof to_map) == WN_OK;
}
