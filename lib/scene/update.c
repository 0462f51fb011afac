/* wn_cmd_update_scene: first all that can fail, then the recording, which cannot. */
#include "gpu/kernels.h"
#include "scene/scene.h"

typedef struct update {
    wn_published next;

    /* New storage. What is not needed stays zeroed. */
    wn_mesh_tables meshes;
    wn_meshlet_tables meshlets;
    wn_buffer *instances[WN_INSTANCE_ARRAYS];
    wn_tree tree;

    wn_reorder_plan reorder;

    wn_transient mesh_records[WN_MESH_ARRAYS];
    wn_span bundles[WN_MESHLET_ARRAYS];
    wn_staged_edits edits;
} update;

static bool same_origin(const WnOrigin *a, const WnOrigin *b)
{
    return a->high.x == b->high.x && a->high.y == b->high.y && a->high.z == b->high.z &&
           a->low.x == b->low.x && a->low.y == b->low.y && a->low.z == b->low.z;
}

static uint32_t grown(uint32_t capacity, uint32_t needed, uint32_t limit)
{
    return WN_MIN(WN_MAX(needed, capacity + capacity / 2), limit);
}

static wn_result prepare_meshes(wn_scene *scene, update *u)
{
    wn_published *next = &u->next;
    next->gpu_may_mirror = scene->gpu_may_mirror;
    if (scene->gpu_may_mirror) {
        wn_allow_mirroring(scene);
    }
    WN_TRY(wn_assign_buckets(scene));
    next->bucket_count = scene->used_buckets.end;
    next->mesh_version++;
    if (!next->meshes.buffer || scene->mesh_count > next->meshes.capacity) {
        const uint32_t capacity = grown(next->meshes.capacity, scene->mesh_count, WN_MAX_MESHES);
        WN_TRY(wn_mesh_tables_create(scene->context, capacity, &u->meshes));
        next->meshes = u->meshes;
    }
    for (int i = 0; i < WN_MESH_ARRAYS; i++) {
        WN_TRY(wn_transient_allocate(scene->context, WN_MEMORY_UPLOAD,
                                     scene->changed_count * wn_mesh_bytes(i), &u->mesh_records[i]));
    }
    return WN_OK;
}

static wn_result prepare_meshlets(const wn_scene *scene, update *u)
{
    const wn_new_bundles *fresh = &scene->new_bundles;
    wn_published *next = &u->next;
    next->bundle_count = scene->used_bundles.end;
    next->has_hierarchy |= fresh->has_hierarchy;
    next->most_meshlet_triangles = WN_MAX(next->most_meshlet_triangles, fresh->most_triangles);
    if (next->bundle_count > next->meshlets.capacity) {
        const uint32_t capacity =
            grown(next->meshlets.capacity, next->bundle_count, WN_MAX_MESHLETS / WN_BUNDLE);
        WN_TRY(wn_meshlet_tables_create(scene->context, capacity, &u->meshlets));
        next->meshlets = u->meshlets;
    }
    for (int i = 0; i < WN_MESHLET_ARRAYS; i++) {
        WN_TRY(wn_stage(scene->context, fresh->arrays[i], fresh->count * wn_bundle_bytes(i),
                        &u->bundles[i]));
    }
    return WN_OK;
}

static wn_result prepare_growth(const wn_scene *scene, update *u)
{
    wn_published *next = &u->next;
    const uint32_t least = WN_MAX(scene->expected_instances, WN_FANOUT);
    const uint32_t indices = WN_MAX(scene->index_count, least);
    wn_instance_arrays *arrays = &next->instances;
    const bool outgrown = indices > arrays->capacity;
    if (outgrown) {
        arrays->capacity = grown(arrays->capacity, indices, WN_MAX_INSTANCES);
    }
    for (int i = 0; i < WN_INSTANCE_ARRAYS; i++) {
        if (scene->instance_arrays >> i & 1U && (outgrown || !arrays->buffers[i])) {
            WN_TRY(wn_instance_array_create(scene->context, i, arrays->capacity, &u->instances[i]));
            arrays->buffers[i] = u->instances[i];
        }
    }
    const uint32_t slots = WN_MAX(next->slot_count, least);
    if (slots > next->tree.capacity) {
        const uint32_t capacity = grown(next->tree.capacity, slots, WN_MAX_SLOTS);
        WN_TRY(wn_tree_create(scene->context, capacity, &u->tree));
        next->tree = u->tree;
    }
    return WN_OK;
}

static wn_result prepare(wn_scene *scene, update *u)
{
    const wn_edits *edits = &scene->edits;
    const uint32_t added = (uint32_t)edits->additions.count;
    wn_published *next = &u->next;
    next->previous_origin = next->version++ > 0 ? next->origin : scene->origin;
    next->origin = scene->origin;
    next->in_motion =
        !same_origin(&next->origin, &next->previous_origin) ||
        (scene->instance_arrays >> WN_INSTANCE_PREVIOUS & 1U && wn_move_count(edits) > 0);
    next->slot_count += added;
    next->index_count = scene->index_count;
    next->instance_count += added - edits->removal_count;
    next->disorder.turnover += added + edits->removal_count;
    next->disorder.moves += wn_move_count(edits);

    if (scene->meshes_changed) {
        WN_TRY(prepare_meshes(scene, u));
        WN_TRY(prepare_meshlets(scene, u));
    }
    WN_TRY(prepare_growth(scene, u));
    WN_TRY(wn_plan_reorder(scene, next, &u->reorder));
    return wn_has_edits(edits) ? wn_stage_edits(scene, &u->edits) : WN_OK;
}

static void abandon(update *u)
{
    wn_buffer_free(u->meshes.buffer);
    wn_buffer_free(u->meshlets.buffer);
    for (int i = 0; i < WN_INSTANCE_ARRAYS; i++) {
        wn_buffer_free(u->instances[i]);
    }
    wn_buffer_free(u->tree.buffer);
    wn_reorder_release(&u->reorder.fresh);
}

static void replace_buffer(VkCommandBuffer cmd, wn_buffer *old, const wn_buffer *larger)
{
    wn_cmd_copy(cmd, larger->context, wn_buffer_span(old), larger->span);
    wn_buffer_destroy(old);
}

static void move_arrays(VkCommandBuffer cmd, const wn_context *context, wn_buffer *old,
                        const wn_span *from, const wn_span *to, int count)
{
    for (int i = 0; i < count; i++) {
        wn_cmd_copy(cmd, context, from[i], to[i]);
    }
    wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    wn_buffer_destroy(old);
}

static void record_meshlets(VkCommandBuffer cmd, const wn_scene *scene, const update *u)
{
    const wn_context *context = scene->context;
    const wn_meshlet_tables *old = &scene->published.meshlets;
    if (u->meshlets.buffer) {
        move_arrays(cmd, context, old->buffer, old->arrays, u->meshlets.arrays, WN_MESHLET_ARRAYS);
    }
    const wn_new_bundles *fresh = &scene->new_bundles;
    VkDeviceSize written = 0;
    for (size_t p = 0; p < fresh->place_count; written += fresh->places[p++].count) {
        const wn_extent place = fresh->places[p];
        for (int i = 0; i < WN_MESHLET_ARRAYS; i++) {
            const VkDeviceSize each = wn_bundle_bytes(i);
            wn_cmd_copy(
                cmd, context, wn_subspan(u->bundles[i], written * each, place.count * each),
                wn_subspan(u->next.meshlets.arrays[i], place.first * each, place.count * each));
        }
    }
}

static void record_storage(VkCommandBuffer cmd, wn_scene *scene, update *u)
{
    const wn_context *context = scene->context;
    const wn_published *old = &scene->published;
    if (u->meshes.buffer) {
        move_arrays(cmd, context, old->meshes.buffer, old->meshes.arrays, u->meshes.arrays,
                    WN_MESH_ARRAYS);
    }
    if (scene->meshes_changed) {
        wn_cmd_publish_meshes(cmd, scene, u->mesh_records, &u->next);
        record_meshlets(cmd, scene, u);
    }
    for (int i = 0; i < WN_INSTANCE_ARRAYS; i++) {
        if (u->instances[i]) {
            replace_buffer(cmd, old->instances.buffers[i], u->instances[i]);
        }
    }
    if (u->tree.buffer) {
        wn_cmd_init_tree(cmd, context, &u->tree, &old->tree);
        wn_buffer_destroy(old->tree.buffer);
    }
}

static void record_header(VkCommandBuffer cmd, const wn_scene *scene, const wn_published *state)
{
    const WnSlots slots = wn_slots(state);
    const WnScene header = {.origin = state->origin,
                            .placements = wn_placements(state),
                            .details = slots.details,
                            .tags = slots.tags,
                            .meshlets = wn_meshlet_addresses(state),
                            .previous = wn_instance_array(state, WN_INSTANCE_PREVIOUS),
                            .has_previous = state->instances.buffers[WN_INSTANCE_PREVIOUS] != NULL,
                            .serial = wn_serial(state),
                            .previous_origin = state->previous_origin};
    scene->context->vk.CmdUpdateBuffer(cmd, scene->header->span.buffer, 0, sizeof header, &header);
}

static void record(VkCommandBuffer cmd, wn_scene *scene, update *u)
{
    wn_context *context = scene->context;
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    record_storage(cmd, scene, u);
    if (wn_has_edits(&scene->edits)) {
        wn_cmd_apply_edits(cmd, scene, &u->next, &u->edits);
        wn_cmd_refit(cmd, context, &u->next);
    }
    wn_cmd_reorder(cmd, scene, &u->reorder, &u->next);
    record_header(cmd, scene, &u->next);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE_TO_SHADERS);
}

wn_result wn_cmd_update_scene(VkCommandBuffer cmd, wn_scene *scene)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&scene->context->host, cmd, "cmd must not be null");
    const wn_published *last = &scene->published;
    if (scene->meshes_changed || wn_has_edits(&scene->edits) || wn_reorder_is_due(scene, last) ||
        last->in_motion || !same_origin(&last->origin, &scene->origin)) {
        update u = {.next = *last};
        const wn_result result = prepare(scene, &u);
        if (result != WN_OK) {
            abandon(&u);
            return result;
        }
        record(cmd, scene, &u);
        wn_publish_rooms(scene, &u.next);
        scene->published = u.next;
        wn_finish_edits(scene);
        wn_forget_new_bundles(scene);
        wn_free_removed_meshes(scene);
    }
    wn_reorder_tick(scene);
    return WN_OK;
}
