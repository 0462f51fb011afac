#include "render/renderer.h"

#include "cli/gpu.h"
#include "cli/input.h"
#include "cli/print.h"
#include "render/shaders/values.h"

#include <math.h>

static const uint32_t surface_vert[] =
#include "surface.vert.inc"
    ;
static const uint32_t surface_frag[] =
#include "surface.frag.inc"
    ;
static const uint32_t sky_vert[] =
#include "sky.vert.inc"
    ;
static const uint32_t sky_frag[] =
#include "sky.frag.inc"
    ;

static bool create_materials(renderer *r, wn_context *context)
{
    TRY(wn_properties_create(context, sizeof(SurfaceValues), &r->surface_values));
    TRY(wn_properties_create(context, sizeof(SkyValues), &r->sky_values));
    const uint32_t direct = !r->culls;
    wn_material_desc surface = {.vertex = WN_SPIRV(surface_vert),
                                .fragment = WN_SPIRV(surface_frag),
                                .constants = &direct,
                                .constant_count = 1,
                                .properties = r->surface_values};
    TRY(wn_material_create(context, &surface, &r->one_sided));
    surface.cull = WN_CULL_NONE;
    TRY(wn_material_create(context, &surface, &r->double_sided));
    const wn_material_desc sky = {.vertex = WN_SPIRV(sky_vert),
                                  .fragment = WN_SPIRV(sky_frag),
                                  .cull = WN_CULL_NONE,
                                  .properties = r->sky_values};
    return wn_material_create(context, &sky, &r->sky) == WN_OK;
}

bool renderer_create(wn_device *device, const model *m, const ball *extent,
                     const render_settings *settings, renderer *out)
{
    *out = (renderer){.model = m, .extent = *extent, .settings = *settings, .device = device};
    out->culls = settings->cull != CULL_NONE || settings->lod_error > 0;
    wn_context *context = wn_device_get_handles(device)->context;
    const wn_target_desc target = {.width = settings->size[0],
                                   .height = settings->size[1],
                                   .colour_format = VK_FORMAT_R8G8B8A8_SRGB,
                                   .depth_format = VK_FORMAT_D32_SFLOAT,
                                   .samples = settings->samples};
    TRY(wn_target_create(context, &target, &out->target));
    if (!gpu_model_create(device, m, &out->resident)) {
        return false;
    }
    const wn_view_desc view = {.occlusion = settings->cull >= CULL_OCCLUSION};
    TRY(wn_view_create(out->resident.scene, &view, &out->view));
    return create_materials(out, context);
}

void renderer_destroy(renderer *r)
{
    wn_material_destroy(r->one_sided);
    wn_material_destroy(r->double_sided);
    wn_material_destroy(r->sky);
    wn_properties_destroy(r->surface_values);
    wn_properties_destroy(r->sky_values);
    wn_view_destroy(r->view);
    gpu_model_destroy(&r->resident);
    wn_target_destroy(r->target);
}

static bool aim(const renderer *r, const model_camera *from)
{
    const render_settings *settings = &r->settings;
    wn_camera camera = camera_matrices(from, settings->size[0], settings->size[1]);
    camera.ignore_frustum = settings->cull == CULL_NONE;
    camera.lod_error = settings->lod_error > 0 ? settings->lod_error : WN_LOD_FINEST;
    camera.draw_distance = settings->draw_distance;
    camera.min_pixels = settings->min_pixels;
    TRY(wn_scene_set_origin(r->resident.scene, from->position));
    return wn_view_set_camera(r->view, &camera) == WN_OK;
}

static bool use_material(wn_pass *pass, const renderer *r, uint32_t index)
{
    const model_material *material = &r->model->materials[index];
    TRY(wn_properties_set(r->surface_values, offsetof(SurfaceValues, colour), material->colour,
                          sizeof(float[3])));
    return wn_set_material(pass, material->double_sided ? r->double_sided : r->one_sided, NULL) ==
           WN_OK;
}

static wn_facing facing_of(const wn_transform *transform)
{
    double determinant = 0;
    const float(*m)[4] = transform->rows;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        determinant += m[0][i] * ((double)m[1][j] * m[2][k] - (double)m[1][k] * m[2][j]);
    }
    return determinant < 0 ? WN_FACING_MIRRORED : WN_FACING_NORMAL;
}

/* The reference: a plain draw for each part in this material, owing nothing to the culler. */
static bool draw_everything(wn_pass *pass, const renderer *r, uint32_t material)
{
    const model *m = r->model;
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_lod *finest = &m->meshes[m->instances[i].mesh].lods[0];
        for (uint32_t p = 0; p < finest->part_count; p++) {
            const model_part *part = &m->parts[finest->first_part + p];
            if (part->material == material) {
                TRY(wn_set_facing(pass, facing_of(&m->instances[i].transform)));
                TRY(wn_draw_indexed(pass, part->index_count, 1, part->first_index,
                                    (int32_t)part->base_vertex, i));
            }
        }
    }
    return true;
}

static bool draw_surfaces(wn_pass *pass, const renderer *r, const model_camera *camera,
                          wn_phase phase)
{
    /* Haze spans what can be seen of the scene. From outside it thins out, as a model seen whole
     * needs no help to look deep. */
    const double range = distance_between(camera->position, r->extent.centre);
    const double visible_depth = fmin(r->extent.radius + 4 * range, camera->z_far);
    const SurfaceValues values = {.scene = wn_scene_address(r->resident.scene),
                                  .haze_start = (float)fmax(range - r->extent.radius, 0),
                                  .haze_depth = (float)visible_depth};
    TRY(wn_properties_set(r->surface_values, 0, &values, sizeof values));

    const wn_vertex_layout layout = {
        .slots = {{.stride = sizeof(model_vertex)}},
        .locations = {{VK_FORMAT_R32G32B32_SFLOAT, .offset = offsetof(model_vertex, position)},
                      {VK_FORMAT_R32G32B32_SFLOAT, .offset = offsetof(model_vertex, normal)}}};
    TRY(wn_set_vertex_layout(pass, &layout));
    TRY(wn_set_vertex_buffer(pass, 0, r->resident.vertices, 0, WN_WHOLE_SIZE));
    TRY(wn_set_index_buffer(pass, r->resident.indices, WN_INDEX_UINT32, 0, WN_WHOLE_SIZE));
    for (uint32_t material = 0; material < r->model->material_count; material++) {
        const bool drawn = use_material(pass, r, material) &&
                           (r->culls ? wn_cmd_draw_view(pass, r->view, material, phase) == WN_OK
                                     : draw_everything(pass, r, material));
        if (!drawn) {
            return false;
        }
    }
    return true;
}

static bool draw_sky(wn_pass *pass, const renderer *r, const model_camera *camera)
{
    /* An orthographic camera's rays are parallel, which would make its sky one flat colour. */
    const float half_height = camera->orthographic ? 0.5F : tanf(camera->y_fov / 2);
    const float half_width = half_height * (float)r->settings.size[0] / (float)r->settings.size[1];
    SkyValues values = {0};
    for (int i = 0; i < 3; i++) {
        values.right[i] = camera->axes[0][i] * half_width;
        values.down[i] = camera->axes[1][i] * -half_height;
        values.forward[i] = -camera->axes[2][i];
    }
    TRY(wn_properties_set(r->sky_values, 0, &values, sizeof values));
    return wn_draw_procedural(pass, &(wn_procedural){.material = r->sky}, 3, 1) == WN_OK;
}

static bool draw_pass(VkCommandBuffer cmd, const renderer *r, const model_camera *camera,
                      wn_phase phase)
{
    const wn_pass_desc desc = {.camera = r->view, .target = r->target};
    wn_pass *pass;
    TRY(wn_begin_pass(cmd, wn_device_get_handles(r->device)->context, &desc, &pass));
    /* The sky is last, so that only what is left uncovered is shaded. */
    const bool drawn = draw_surfaces(pass, r, camera, phase) &&
                       (phase == WN_PHASE_EARLY || draw_sky(pass, r, camera));
    return wn_end_pass(pass) == WN_OK && drawn;
}

static bool cull_and_draw(VkCommandBuffer cmd, const renderer *r, const model_camera *camera,
                          wn_phase phase)
{
    if (r->culls) {
        TRY(wn_cmd_cull(cmd, &r->view, 1, phase));
    }
    TRY(wn_cmd_begin_target(cmd, r->target,
                            phase == WN_PHASE_LATE ? NULL : &(wn_clear){.depth = 0}));
    const bool drawn = draw_pass(cmd, r, camera, phase);
    return wn_cmd_end_target(cmd, r->target) == WN_OK && drawn;
}

static bool build_pyramid(VkCommandBuffer cmd, const renderer *r)
{
    const wn_target_handles *target = wn_target_get_handles(r->target);
    const wn_depth depth = {.view = target->depth.view,
                            .format = target->desc.depth_format,
                            .samples = target->desc.samples};
    return wn_cmd_build_pyramids(cmd, &r->view, 1, &depth) == WN_OK;
}

bool renderer_draw(VkCommandBuffer cmd, renderer *r, const model_camera *camera)
{
    if (!aim(r, camera)) {
        return false;
    }
    TRY(wn_cmd_update_scene(cmd, r->resident.scene));
    if (r->settings.cull < CULL_OCCLUSION) {
        return cull_and_draw(cmd, r, camera, WN_PHASE_ALL);
    }
    return cull_and_draw(cmd, r, camera, WN_PHASE_EARLY) && build_pyramid(cmd, r) &&
           cull_and_draw(cmd, r, camera, WN_PHASE_LATE);
}

bool renderer_stats(const renderer *r, wn_view_stats *out)
{
    if (r->culls) {
        return wn_view_get_stats(r->view, out) == WN_OK || complain("no frame has completed");
    }
    const placed total = count_placed(r->model);
    *out = (wn_view_stats){.instances = r->model->instance_count,
                           .instances_drawn = r->model->instance_count,
                           .commands = (uint32_t)total.parts,
                           .vertices = 3 * total.triangles};
    return true;
}
