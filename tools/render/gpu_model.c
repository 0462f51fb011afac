#include "render/gpu_model.h"

#include "cli/gpu.h"
#include "cli/print.h"

#include <stdlib.h>

static bool upload_geometry(VkCommandBuffer cmd, wn_context *context, const model *m, gpu_model *g)
{
    g->layout = (wn_vertex_layout){
        .slots = {{.stride = sizeof(model_vertex)}},
        .locations = {{VK_FORMAT_R32G32B32_SFLOAT, .offset = offsetof(model_vertex, position)},
                      {VK_FORMAT_R32G32B32_SFLOAT, .offset = offsetof(model_vertex, normal)}}};
    return upload_new_buffer(cmd, context, WN_BUFFER_VERTEX, m->vertices,
                             m->vertex_count * sizeof *m->vertices, &g->vertices) &&
           upload_new_buffer(cmd, context, WN_BUFFER_INDEX, m->indices,
                             m->index_count * sizeof *m->indices, &g->indices);
}

/* `parts` and `ids` have room for the model's parts and meshes. */
static bool add_meshes(const gpu_model *g, const model *m, wn_part *parts, wn_mesh_id *ids)
{
    const wn_index_binding indices = {.buffer = wn_buffer_span(g->indices).buffer,
                                      .type = VK_INDEX_TYPE_UINT32};
    for (uint32_t i = 0; i < m->part_count; i++) {
        const model_part *part = &m->parts[i];
        parts[i] = (wn_part){.batch = part->material,
                             .indices = indices,
                             .count = part->index_count,
                             .first = part->first_index,
                             .base_vertex = (int32_t)part->base_vertex,
                             .no_depth_write = m->materials[part->material].alpha == MODEL_BLENDED};
    }
    wn_lod lods[WN_MAX_LODS] = {0};
    for (uint32_t i = 0; i < m->mesh_count; i++) {
        const model_mesh *mesh = &m->meshes[i];
        for (uint32_t level = 0; level < mesh->lod_count; level++) {
            const model_lod *lod = &mesh->lods[level];
            const bool repeats = lods[level].parts == parts + lod->first_part &&
                                 lods[level].part_count == lod->part_count;
            lods[level] =
                (wn_lod){.error = lod->error,
                         .parts = parts + lod->first_part,
                         .part_count = lod->part_count,
                         .bounds = repeats ? lods[level].bounds : model_lod_bounds(m, lod)};
        }
        const wn_mesh_desc desc = {.bounds = mesh->bounds,
                                   .radius = mesh->radius,
                                   .lods = lods,
                                   .lod_count = mesh->lod_count};
        TRY(wn_scene_add_mesh(g->scene, &desc, &ids[i]));
    }
    return true;
}

/* A handful at a time, so that millions of instances need no second copy in memory. */
static bool add_instances(wn_scene *scene, const model *m, const wn_mesh_id *mesh_ids)
{
    wn_instance_desc handful[1024];
    uint32_t count = 0;
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_instance *instance = &m->instances[i];
        handful[count++] =
            (wn_instance_desc){.transform = instance->transform,
                               .mesh = mesh_ids[instance->mesh],
                               .ignore_shadows = instance->node != MODEL_UNNAMED &&
                                                 m->node_ignores_shadows[instance->node]};
        if (count == COUNT_OF(handful) || i + 1 == m->instance_count) {
            TRY(wn_scene_add_instances(scene, handful, count, NULL));
            count = 0;
        }
    }
    return true;
}

static bool fill_scene(const gpu_model *g, const model *m)
{
    wn_part *parts = calloc(m->part_count, sizeof *parts);
    wn_mesh_id *mesh_ids = calloc(m->mesh_count, sizeof *mesh_ids);
    const bool filled = parts && mesh_ids ? add_meshes(g, m, parts, mesh_ids) &&
                                                add_instances(g->scene, m, mesh_ids)
                                          : complain("out of memory for %u meshes", m->mesh_count);
    free(parts);
    free(mesh_ids);
    return filled;
}

static bool load_baked(VkCommandBuffer cmd, const model *m, gpu_model *g)
{
    TRY(wn_cmd_load_asset(cmd, g->scene, m->baked,
                          &(wn_load_desc){.meshes_only = true, .blended_no_depth_write = true},
                          &g->baked));
    g->vertices = g->baked->vertices;
    g->layout = g->baked->layout;
    return add_instances(g->scene, m, g->baked->meshes);
}

bool gpu_model_create(wn_device *device, const model *m, gpu_model *out)
{
    *out = (gpu_model){0};
    wn_context *context = wn_device_get_handles(device)->context;
    const wn_scene_desc desc = {.expected_instances = m->instance_count};
    TRY(wn_scene_create(context, &desc, &out->scene));
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(device, &cmd));
    const bool loaded = m->baked ? load_baked(cmd, m, out)
                                 : upload_geometry(cmd, context, m, out) && fill_scene(out, m);
    /* Even after a failure, so that the device can begin another frame. */
    return wn_device_submit(device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK && loaded;
}

void gpu_model_destroy(gpu_model *g)
{
    wn_scene_destroy(g->scene);
    if (g->baked) {
        wn_loaded_asset_destroy(g->baked);
    } else {
        wn_buffer_destroy(g->vertices);
        wn_buffer_destroy(g->indices);
    }
    *g = (gpu_model){0};
}

bool gpu_model_bind(wn_pass *pass, const gpu_model *g)
{
    TRY(wn_set_vertex_layout(pass, &g->layout));
    return wn_set_vertex_buffer(pass, 0, g->vertices, 0, WN_WHOLE_SIZE) == WN_OK;
}

bool gpu_model_draw_part(wn_pass *pass, const gpu_model *g, const model *m, uint32_t part,
                         uint32_t instance)
{
    model_part range = m->parts[part];
    const wn_buffer *indices = g->indices;
    wn_index_format format = WN_INDEX_UINT32;
    if (g->baked) {
        const wn_asset_part *baked = &wn_asset_get_contents(m->baked)->parts[part];
        range.first_index = baked->first_index;
        indices = baked->index_size == 2 ? g->baked->indices_16 : g->baked->indices_32;
        format = baked->index_size == 2 ? WN_INDEX_UINT16 : WN_INDEX_UINT32;
    }
    TRY(wn_set_index_buffer(pass, indices, format, 0, WN_WHOLE_SIZE));
    return wn_draw_indexed(pass, range.index_count, 1, range.first_index,
                           (int32_t)range.base_vertex, instance) == WN_OK;
}
