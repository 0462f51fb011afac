#include "scene/scene.h"

#include "gpu/kernels.h"

#include <math.h>

enum { LEAST_EXPANDED_TRIANGLES = 256, SORTED_BY_A_WORKGROUP = 1 << 13 };

/* In the top 24 bits. A context's scenes count up from a place that its address gives, so theirs
 * differ for certain, and another context's all but certainly. */
static uint64_t new_signature(wn_context *context)
{
    const uint64_t start = (uintptr_t)context * UINT64_C(0x9E3779B97F4A7C15) >> 40;
    wn_lock_acquire(&context->lock);
    const uint32_t number = context->scenes_made++;
    wn_lock_release(&context->lock);
    return (start + number) << 40;
}

wn_result wn_scene_create(wn_context *context, const wn_scene_desc *desc, wn_scene **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_scene_desc wanted = desc ? *desc : (wn_scene_desc){0};
    const uint32_t expected = wanted.expected_instances;
    WN_REQUIRE(&context->host, out, "out must not be null");
    WN_CHECK(&context->host, expected <= WN_MAX_INSTANCES, WN_ERROR_LIMIT,
             "desc->expected_instances (%u) must not pass WN_MAX_INSTANCES", expected);
    WN_TRY(wn_kernels_load(context, WN_KERNEL_ADD, WN_KERNEL_SORT_SCATTER));

    wn_scene *scene = wn_allocate(&context->host, 1, sizeof *scene);
    if (!scene) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    scene->context = context;
    scene->signature = new_signature(context);
    scene->expected_instances = expected;
    const uint32_t least = wanted.least_expanded_triangles;
    scene->least_expanded_triangles = least > 0 ? least : LEAST_EXPANDED_TRIANGLES;
    scene->sorted_per_update = wanted.sorted_per_update > 0
                                   ? wanted.sorted_per_update
                                   : wn_workgroups_to_fill(context) * SORTED_BY_A_WORKGROUP;
    scene->instance_arrays = 1U << WN_INSTANCE_TRANSFORMS | 1U << WN_INSTANCE_DETAILS |
                             (uint32_t)wanted.double_positions << WN_INSTANCE_REMAINDERS |
                             (uint32_t)wanted.previous_transforms << WN_INSTANCE_PREVIOUS;
    scene->edits.additions = wn_inbox_for(sizeof(WnAddition), wanted.double_positions);
    scene->edits.moves = wn_inbox_for(sizeof(uint32_t), wanted.double_positions);
    scene->removed_mesh = scene->free_mesh = scene->published.newest_mesh = WN_NO_MESH;
    scene->meshes_changed = true;
    const wn_result result =
        wn_buffer_allocate(context, sizeof(WnScene), 0, WN_MEMORY_DEVICE, &scene->header);
    if (result != WN_OK) {
        wn_scene_destroy(scene);
        return result;
    }
    *out = scene;
    return WN_OK;
}

void wn_scene_destroy(wn_scene *scene)
{
    if (!scene) {
        return;
    }
    wn_reorder_release(&scene->reorder.memory);
    wn_buffer_destroy(scene->header);
    wn_buffer_destroy(scene->published.meshes.buffer);
    wn_buffer_destroy(scene->published.meshlets.buffer);
    for (int i = 0; i < WN_INSTANCE_ARRAYS; i++) {
        wn_buffer_destroy(scene->published.instances.buffers[i]);
    }
    wn_buffer_destroy(scene->published.tree.buffer);

    const wn_host *host = &scene->context->host;
    wn_forget_new_bundles(scene);
    wn_free(host, scene->meshes);
    wn_free(host, scene->changed_meshes);
    wn_free(host, scene->parts);
    wn_free(host, scene->used_buckets.gaps);
    wn_free(host, scene->used_parts.gaps);
    wn_free(host, scene->used_bundles.gaps);
    wn_free(host, scene->instances);
    wn_free(host, scene->vouched);
    wn_free(host, scene->free_ids);
    wn_free(host, scene->edits.freed);
    wn_inbox_destroy(host, &scene->edits.additions);
    wn_inbox_destroy(host, &scene->edits.moves);
    wn_free(host, scene->edits.changes);
    wn_free(host, scene->edits.places);
    wn_free(host, scene->edits.sources);
    wn_free(host, scene->edits.removed);
    wn_free(host, scene);
}

wn_result wn_scene_set_origin(wn_scene *scene, const double origin[3])
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&scene->context->host, origin, "origin must not be null");
    float high[3];
    float low[3];
    for (int axis = 0; axis < 3; axis++) {
        WN_REQUIRE(&scene->context->host, fabs(origin[axis]) <= WN_MAX_COORDINATE,
                   "origin must be finite and within WN_MAX_COORDINATE");
        high[axis] = (float)origin[axis];
        low[axis] = (float)(origin[axis] - high[axis]);
    }
    scene->origin = (WnOrigin){{high[0], high[1], high[2], 0}, {low[0], low[1], low[2], 0}};
    return WN_OK;
}

VkDeviceAddress wn_scene_address(const wn_scene *scene)
{
    return scene ? scene->header->span.address : 0;
}
