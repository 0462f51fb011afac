/* wn_cmd_update_scene: first all that can fail, then the recording, which cannot. */
#include "gpu/kernels.h"
#include "scene/scene.h"

/* Holes are at most an eighth of the slots before an update, and it adds only unused indices. */
_Static_assert(WN_MAX_INSTANCES / 7 * 8 <= WN_MAX_SLOTS,
               "the tree holds a full scene and its holes");

/* Additions are staged in pieces, as all of them could pass the largest allocation. */
enum { ADDITIONS_A_PIECE = 1 << 21, MOST_PIECES = WN_MAX_INSTANCES / ADDITIONS_A_PIECE };
_Static_assert(WN_MAX_INSTANCES % ADDITIONS_A_PIECE == 0, "the pieces hold a full scene");

typedef struct update {
    wn_published next;

    /* New storage. What is not needed stays zeroed. */
    wn_mesh_tables meshes;
    wn_meshlet_tables meshlets;
    wn_instance_arrays instances;
    wn_tree tree;

    bool reorders;

    wn_transient mesh_lods, mesh_bounds;
    wn_span bundles[WN_MESHLET_ARRAYS];
    wn_span additions[MOST_PIECES], moved, moved_to, removed;
} update;

static bool has_edits(const wn_edits *edits)
{
    return edits->addition_count > 0 || edits->move_count > 0 || edits->removal_count > 0;
}

static uint32_t grown(uint32_t capacity, uint32_t needed, uint32_t limit)
{
    return WN_MIN(WN_MAX(needed, capacity + capacity / 2), limit);
}

static wn_result prepare_meshes(const wn_scene *scene, update *u)
{
    wn_context *context = scene->context;
    WN_TRY(wn_mesh_tables_create(context, scene->mesh_count, &u->meshes));
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, u->meshes.arrays[WN_MESH_LODS].size,
                                 &u->mesh_lods));
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, u->meshes.arrays[WN_MESH_BOUNDS].size,
                                 &u->mesh_bounds));
    u->next.meshes = u->meshes;
    u->next.mesh_count = scene->mesh_count;
    u->next.mesh_version++;
    return WN_OK;
}

static wn_result prepare_meshlets(const wn_scene *scene, update *u)
{
    const wn_new_bundles *fresh = &scene->new_bundles;
    wn_published *next = &u->next;
    next->bundle_count += fresh->count;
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
    if (indices > next->instances.capacity) {
        const uint32_t capacity = grown(next->instances.capacity, indices, WN_MAX_INSTANCES);
        WN_TRY(wn_instance_arrays_create(scene->context, capacity, &u->instances));
        next->instances = u->instances;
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
    wn_context *context = scene->context;
    const wn_edits *edits = &scene->edits;
    wn_published *next = &u->next;
    next->version++;
    next->origin = scene->origin;
    next->slot_count += edits->addition_count;
    next->instance_count += edits->addition_count - edits->removal_count;
    next->disorder.turnover += edits->addition_count + edits->removal_count;
    next->disorder.moves += edits->move_count;

    if (scene->meshes_changed) {
        WN_TRY(prepare_meshes(scene, u));
        WN_TRY(prepare_meshlets(scene, u));
    }
    WN_TRY(prepare_growth(scene, u));
    if (wn_reorder_is_due(next)) {
        u->reorders = true;
        WN_TRY(wn_reorder_prepare(context, next, &scene->reorder));
    }
    for (uint32_t first = 0; first < edits->addition_count; first += ADDITIONS_A_PIECE) {
        const size_t count = WN_MIN(edits->addition_count - first, ADDITIONS_A_PIECE);
        WN_TRY(wn_stage(context, &edits->additions[first], count * sizeof(WnAddition),
                        &u->additions[first / ADDITIONS_A_PIECE]));
    }
    WN_TRY(wn_stage(context, edits->moved, edits->move_count * sizeof(uint32_t), &u->moved));
    WN_TRY(
        wn_stage(context, edits->moved_to, edits->move_count * sizeof(WnTransform), &u->moved_to));
    return wn_stage(context, edits->removed, edits->removal_count * sizeof(uint32_t), &u->removed);
}

static void abandon(const update *u)
{
    wn_buffer_free(u->meshes.buffer);
    wn_buffer_free(u->meshlets.buffer);
    wn_buffer_free(u->instances.transforms);
    wn_buffer_free(u->instances.details);
    wn_buffer_free(u->tree.buffer);
}

static void replace_buffer(VkCommandBuffer cmd, wn_buffer *old, const wn_buffer *larger)
{
    wn_cmd_copy(cmd, larger->context, wn_buffer_span(old), larger->span);
    wn_buffer_destroy(old);
}

static void record_meshlets(VkCommandBuffer cmd, const wn_scene *scene, const update *u)
{
    const wn_published *old = &scene->published;
    for (int i = 0; i < WN_MESHLET_ARRAYS; i++) {
        const VkDeviceSize kept = old->bundle_count * wn_bundle_bytes(i);
        const wn_span array = u->next.meshlets.arrays[i];
        if (u->meshlets.buffer) {
            wn_cmd_copy(cmd, scene->context, wn_subspan(old->meshlets.arrays[i], 0, kept), array);
        }
        wn_cmd_copy(cmd, scene->context, u->bundles[i],
                    wn_subspan(array, kept, u->bundles[i].size));
    }
    wn_buffer_destroy(u->meshlets.buffer ? old->meshlets.buffer : NULL);
}

static void record_storage(VkCommandBuffer cmd, wn_scene *scene, update *u)
{
    const wn_context *context = scene->context;
    const wn_published *old = &scene->published;
    if (u->meshes.buffer) {
        u->next.bucket_count = wn_publish_meshes(scene, u->mesh_lods.mapped, u->mesh_bounds.mapped);
        wn_cmd_copy(cmd, context, u->mesh_lods.span, u->meshes.arrays[WN_MESH_LODS]);
        wn_cmd_copy(cmd, context, u->mesh_bounds.span, u->meshes.arrays[WN_MESH_BOUNDS]);
        wn_buffer_destroy(old->meshes.buffer);
        record_meshlets(cmd, scene, u);
    }
    if (u->instances.transforms) {
        replace_buffer(cmd, old->instances.transforms, u->instances.transforms);
        replace_buffer(cmd, old->instances.details, u->instances.details);
    }
    if (u->tree.buffer) {
        wn_cmd_init_tree(cmd, context, &u->tree, &old->tree);
        wn_buffer_destroy(old->tree.buffer);
    }
}

/* Each kind of edit may touch what the one before did, hence a barrier before each. */
static void record_edit(VkCommandBuffer cmd, const wn_context *context, wn_kernel kernel,
                        WnEditPush push, wn_span targets, uint32_t count)
{
    if (count > 0) {
        push.targets = targets.address;
        push.count = count;
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        wn_cmd_kernel(cmd, context, kernel, &push, sizeof push, wn_workgroups_for(context, count),
                      1);
    }
}

static void record_edits(VkCommandBuffer cmd, const wn_scene *scene, const update *u)
{
    const wn_context *context = scene->context;
    const wn_edits *edits = &scene->edits;
    WnEditPush push = {.instances = wn_instance_addresses(&u->next),
                       .stale_leaves = u->next.tree.arrays[WN_TREE_STALE].address,
                       .moved_to = u->moved_to.address,
                       .first_slot = scene->published.slot_count};
    for (uint32_t i = 0; i < MOST_PIECES; i++) {
        const uint32_t count = (uint32_t)(u->additions[i].size / sizeof(WnAddition));
        push.additions = u->additions[i].address;
        record_edit(cmd, context, WN_KERNEL_ADD, push, u->additions[i], count);
        push.first_slot += count;
    }
    record_edit(cmd, context, WN_KERNEL_MOVE, push, u->moved, edits->move_count);
    record_edit(cmd, context, WN_KERNEL_REMOVE, push, u->removed, edits->removal_count);
    wn_cmd_refit(cmd, context, &u->next, false);
}

static void record(VkCommandBuffer cmd, wn_scene *scene, update *u)
{
    wn_context *context = scene->context;
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    record_storage(cmd, scene, u);
    if (has_edits(&scene->edits)) {
        record_edits(cmd, scene, u);
    }
    if (u->reorders) {
        wn_cmd_reorder(cmd, context, &scene->reorder, &u->next);
    }
    const WnInstances addresses = wn_instance_addresses(&u->next);
    const WnScene header = {.origin = u->next.origin,
                            .transforms = addresses.transforms,
                            .details = addresses.details,
                            .tags = addresses.tags,
                            .meshlets = wn_meshlet_addresses(&u->next)};
    context->vk.CmdUpdateBuffer(cmd, scene->header->span.buffer, 0, sizeof header, &header);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
}

static bool same_point(wn_vec4 a, wn_vec4 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

wn_result wn_cmd_update_scene(VkCommandBuffer cmd, wn_scene *scene)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&scene->context->host, cmd, "cmd must not be null");
    const WnOrigin *origin = &scene->published.origin;
    if (scene->meshes_changed || has_edits(&scene->edits) || wn_reorder_is_due(&scene->published) ||
        !same_point(origin->high, scene->origin.high) ||
        !same_point(origin->low, scene->origin.low)) {
        update u = {.next = scene->published};
        const wn_result result = prepare(scene, &u);
        if (result != WN_OK) {
            abandon(&u);
            return result;
        }
        record(cmd, scene, &u);
        scene->published = u.next;
        wn_finish_edits(scene);
        wn_forget_new_bundles(scene);
    }
    scene->published.disorder.updates++;
    return WN_OK;
}
