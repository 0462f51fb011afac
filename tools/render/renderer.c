#include "render/renderer.h"

#include "cli/gpu.h"
#include "cli/input.h"
#include "cli/print.h"
#include "render/pipeline.h"
#include "render/shaders/push.h"

#include <cglm/cglm.h>
#include <string.h>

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

static bool create_pipelines(renderer *r)
{
    VkDevice device = wn_device_get_handles(r->device)->device;
    if (!pipeline_layout_create(device, sizeof(SurfacePush), &r->layout)) {
        return false;
    }
    for (wn_facing facing = 0; facing < WN_FACING_COUNT; facing++) {
        const pipeline_desc surface = {.layout = r->layout,
                                       .target = r->target,
                                       .vertex = {surface_vert, sizeof surface_vert},
                                       .fragment = {surface_frag, sizeof surface_frag},
                                       .variant = r->view == NULL,
                                       .reads_vertices = true,
                                       .facing = facing};
        if (!pipeline_create(device, &surface, &r->one_sided.facing[facing])) {
            return false;
        }
    }
    for (wn_facing facing = 0; facing < WN_FACING_COUNT; facing++) {
        r->double_sided.facing[facing] = r->one_sided.facing[WN_FACING_BOTH];
    }
    const pipeline_desc sky = {.layout = r->layout,
                               .target = r->target,
                               .vertex = {sky_vert, sizeof sky_vert},
                               .fragment = {sky_frag, sizeof sky_frag},
                               .facing = WN_FACING_BOTH};
    return pipeline_create(device, &sky, &r->sky);
}

bool renderer_create(wn_device *device, const model *m, const ball *extent,
                     const render_settings *settings, renderer *out)
{
    *out = (renderer){.model = m, .extent = *extent, .settings = *settings, .device = device};
    const wn_target_desc target = {.width = settings->size[0],
                                   .height = settings->size[1],
                                   .colour_format = VK_FORMAT_R8G8B8A8_SRGB,
                                   .depth_format = VK_FORMAT_D32_SFLOAT,
                                   .samples = settings->samples};
    TRY(wn_target_create(wn_device_get_handles(device)->context, &target, &out->target));
    if (!gpu_model_create(device, m, &out->resident)) {
        return false;
    }
    if (settings->cull != CULL_NONE || settings->lod_error > 0) {
        TRY(wn_view_create(out->resident.scene, NULL, &out->view));
    }
    return create_pipelines(out);
}

void renderer_destroy(renderer *r)
{
    VkDevice device = wn_device_get_handles(r->device)->device;
    (void)vkDeviceWaitIdle(device);
    for (wn_facing facing = 0; facing < WN_FACING_COUNT; facing++) {
        vkDestroyPipeline(device, r->one_sided.facing[facing], NULL);
    }
    vkDestroyPipeline(device, r->sky, NULL);
    vkDestroyPipelineLayout(device, r->layout, NULL);
    wn_view_destroy(r->view);
    gpu_model_destroy(&r->resident);
    wn_target_destroy(r->target);
}

static bool cull(VkCommandBuffer cmd, const renderer *r, wn_camera camera)
{
    const render_settings *settings = &r->settings;
    camera.ignore_frustum = settings->cull == CULL_NONE;
    camera.lod_error = settings->lod_error > 0 ? settings->lod_error : WN_LOD_FINEST;
    camera.draw_distance = settings->draw_distance;
    camera.min_pixels = settings->min_pixels;
    TRY(wn_view_set_camera(r->view, &camera));
    return wn_cmd_cull(cmd, &r->view, 1) == WN_OK;
}

/* Sets a material's colour for the draws that follow, and gives its pipelines. */
static const wn_batch_pipelines *use_material(VkCommandBuffer cmd, const renderer *r,
                                              uint32_t index)
{
    const model_material *material = &r->model->materials[index];
    vkCmdPushConstants(cmd, r->layout, PUSH_STAGES, offsetof(SurfacePush, colour), sizeof(vec3),
                       material->colour);
    return material->double_sided ? &r->double_sided : &r->one_sided;
}

static bool draw_survivors(VkCommandBuffer cmd, const renderer *r)
{
    for (uint32_t batch = 0; batch < wn_view_batch_count(r->view); batch++) {
        TRY(wn_cmd_draw_view(cmd, r->view, batch, use_material(cmd, r, batch)));
    }
    return true;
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

/* The reference: a plain draw for each part of each instance, owing nothing to the culler. */
static void draw_everything(VkCommandBuffer cmd, const renderer *r)
{
    const model *m = r->model;
    vkCmdBindIndexBuffer(cmd, wn_buffer_span(r->resident.indices).buffer, 0, VK_INDEX_TYPE_UINT32);
    VkPipeline bound = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_lod *finest = &m->meshes[m->instances[i].mesh].lods[0];
        const wn_facing facing = facing_of(&m->instances[i].transform);
        for (uint32_t p = 0; p < finest->part_count; p++) {
            const model_part *part = &m->parts[finest->first_part + p];
            VkPipeline pipeline = use_material(cmd, r, part->material)->facing[facing];
            if (pipeline != bound) {
                vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
                bound = pipeline;
            }
            vkCmdDrawIndexed(cmd, part->index_count, 1, part->first_index,
                             (int32_t)part->base_vertex, i);
        }
    }
}

static bool draw_surfaces(VkCommandBuffer cmd, const renderer *r, const model_camera *camera,
                          const wn_camera *matrices)
{
    /* Haze spans what can be seen of the scene. From outside it thins out, as a model seen whole
     * needs no help to look deep. */
    const double range = distance_between(camera->position, r->extent.centre);
    const double visible_depth = fmin(r->extent.radius + 4 * range, camera->z_far);
    SurfacePush push = {.view = r->view ? wn_view_address(r->view) : 0,
                        .scene = wn_scene_address(r->resident.scene),
                        .haze_start = (float)fmax(range - r->extent.radius, 0),
                        .haze_depth = (float)visible_depth};
    mat4 view;
    mat4 projection;
    mat4 view_projection;
    memcpy(view, matrices->view, sizeof view);
    memcpy(projection, matrices->projection, sizeof projection);
    glm_mat4_mul(projection, view, view_projection);
    memcpy(push.view_projection, view_projection, sizeof view_projection);
    vkCmdPushConstants(cmd, r->layout, PUSH_STAGES, 0, sizeof push, &push);

    const wn_span vertices = wn_buffer_span(r->resident.vertices);
    vkCmdBindVertexBuffers(cmd, 0, 1, &vertices.buffer, &vertices.offset);
    if (r->view) {
        return draw_survivors(cmd, r);
    }
    draw_everything(cmd, r);
    return true;
}

static void draw_sky(VkCommandBuffer cmd, const renderer *r, const model_camera *camera)
{
    /* An orthographic camera's rays are parallel, which would make its sky one flat colour. */
    const float half_height = camera->orthographic ? 0.5F : tanf(camera->y_fov / 2);
    const float half_width = half_height * (float)r->settings.size[0] / (float)r->settings.size[1];
    SkyPush push = {0};
    for (int i = 0; i < 3; i++) {
        push.right[i] = camera->axes[0][i] * half_width;
        push.down[i] = camera->axes[1][i] * -half_height;
        push.forward[i] = -camera->axes[2][i];
    }
    vkCmdPushConstants(cmd, r->layout, PUSH_STAGES, 0, sizeof push, &push);
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, r->sky);
    vkCmdDraw(cmd, 3, 1, 0, 0);
}

bool renderer_draw(VkCommandBuffer cmd, renderer *r, const model_camera *camera)
{
    const wn_camera matrices = camera_matrices(camera, r->settings.size[0], r->settings.size[1]);
    TRY(wn_scene_set_origin(r->resident.scene, camera->position));
    TRY(wn_cmd_update_scene(cmd, r->resident.scene));
    if (r->view && !cull(cmd, r, matrices)) {
        return false;
    }
    TRY(wn_cmd_begin_target(cmd, r->target, &(wn_clear){.depth = 0}));
    const bool drawn = draw_surfaces(cmd, r, camera, &matrices);
    draw_sky(cmd, r, camera); /* Last, so that only what is left uncovered is shaded. */
    return wn_cmd_end_target(cmd, r->target) == WN_OK && drawn;
}

bool renderer_stats(const renderer *r, wn_view_stats *out)
{
    if (r->view) {
        return wn_view_get_stats(r->view, out) == WN_OK || complain("no frame has completed");
    }
    const placed total = count_placed(r->model);
    *out = (wn_view_stats){.instances = r->model->instance_count,
                           .instances_drawn = r->model->instance_count,
                           .commands = (uint32_t)total.parts,
                           .vertices = 3 * total.triangles};
    return true;
}
