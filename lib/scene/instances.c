/* Instances' ids and lifetimes. Each call checks and reserves all that it needs before it changes
 * anything. */
#include "scene/poses.h"

#include <inttypes.h>

_Static_assert(WN_MAX_INSTANCES - 1 <= WN_ENTRY_INDEX_MASK, "an index fits a list entry");
_Static_assert(WN_MAX_MESHES - 1 <= WN_TRAIT_MESH_MASK, "a mesh fits the traits");

/* Sets `unusual` unless the transform is ordinary. */
static wn_result check_addition(const wn_scene *scene, const wn_instance_desc *desc, uint32_t i,
                                bool *unusual)
{
    const wn_host *host = &scene->context->host;
    const uint64_t mesh = wn_mesh_index(desc->mesh);
    WN_CHECK(host, mesh < scene->mesh_count, WN_ERROR_STALE_ID,
             "instances[%u].mesh (%" PRIu64 ") must be a mesh of this scene", i, desc->mesh);
    if (!wn_is_ordinary(&desc->transform, scene->mesh_reach)) {
        *unusual = true;
        WN_REQUIRE(host, wn_is_within_limits(&desc->transform, &scene->meshes[mesh].bounds),
                   "instances[%u].transform must be finite and within WN_MAX_COORDINATE", i);
    }
    WN_REQUIRE(host, desc->layer < WN_MAX_LAYERS,
               "instances[%u].layer (%u) must be below WN_MAX_LAYERS", i, desc->layer);
    WN_REQUIRE(host, (uint32_t)desc->cast_shadows <= WN_SHADOWS_ONLY,
               "instances[%u].cast_shadows must be a wn_shadow_casting", i);
    WN_REQUIRE(host, fabsf(desc->lod_bias) <= WN_MAX_LOD_BIAS,
               "instances[%u].lod_bias must be within WN_MAX_LOD_BIAS of 0", i);
    return WN_OK;
}

void wn_count_instance(wn_scene *scene, wn_mesh *mesh)
{
    if (++mesh->instance_count > mesh->instance_room) {
        mesh->instance_room = mesh->instance_count + mesh->instance_count / 4;
        scene->room_version++;
    }
}

static wn_instance_id add(wn_scene *scene, const wn_instance_desc *desc, bool mirrored,
                          WnAddition *out)
{
    uint32_t index = scene->index_count;
    if (scene->free_count > 0) {
        index = scene->free_indices[--scene->free_count];
    } else {
        scene->generations[scene->index_count++] = 0;
    }
    const uint32_t mesh = (uint32_t)wn_mesh_index(desc->mesh);
    scene->instances[index] = (wn_instance){.traits = mesh};
    wn_count_instance(scene, &scene->meshes[mesh]);
    if (desc->cast_shadows == WN_SHADOWS_TWO_SIDED) {
        wn_mesh_needs_facing(scene, mesh, WN_FACING_BOTH);
    }
    if (mirrored) {
        wn_mesh_needs_facing(scene, mesh, WN_FACING_MIRRORED);
    }
    *out = (WnAddition){.tag = {.traits = mesh | desc->layer << WN_TRAIT_LAYER_SHIFT |
                                          (uint32_t)desc->cast_shadows << WN_TRAIT_CASTING_SHIFT,
                                .entry = index | (mirrored ? WN_ENTRY_MIRRORED : 0) |
                                         (desc->ignore_shadows ? 0 : WN_ENTRY_RECEIVES_SHADOWS)},
                        .user = desc->user,
                        .bias = (uint32_t)((double)desc->lod_bias * WN_BIAS_STEPS + WN_BIAS_ZERO)};
    return (wn_instance_id)++scene->generations[index] << 32 | index;
}

wn_result wn_scene_add_instances_at(wn_scene *scene, const wn_instance_desc *instances,
                                    const wn_world_position *positions, uint32_t count,
                                    wn_instance_id *ids)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    const uint32_t fresh = count - WN_MIN(count, scene->free_count);
    WN_REQUIRE(host, instances || count == 0, "instances must not be null");
    WN_CHECK(host, fresh <= WN_MAX_INSTANCES - scene->index_count, WN_ERROR_LIMIT,
             "count (%u) must not take the scene past WN_MAX_INSTANCES", count);
    bool unusual = false;
    for (uint32_t i = 0; i < count; i++) {
        WN_TRY(check_addition(scene, &instances[i], i, &unusual));
    }
    WN_TRY(wn_check_positions(scene, positions, count));
    const uint32_t indices = scene->index_count + fresh;
    WN_TRY(WN_RESERVE(host, scene->generations, scene->generation_capacity, indices));
    WN_TRY(WN_RESERVE(host, scene->instances, scene->instance_capacity, indices));
    WN_TRY(wn_inbox_reserve(scene->context, &scene->edits.additions, count));

    for (uint32_t i = 0; i < count;) {
        const wn_inbox_rows rows = wn_inbox_take(&scene->edits.additions, count - i);
        WnAddition *additions = rows.columns[WN_INBOX_TARGETS];
        for (uint32_t row = 0; row < rows.count; row++, i++) {
            const wn_transform *transform = &instances[i].transform;
            wn_write_pose(scene, &rows, row, transform, positions ? &positions[i] : NULL);
            const wn_instance_id id =
                add(scene, &instances[i], unusual && wn_is_mirrored(transform), &additions[row]);
            if (ids) {
                ids[i] = id;
            }
        }
    }
    return WN_OK;
}

wn_result wn_scene_add_instances(wn_scene *scene, const wn_instance_desc *instances, uint32_t count,
                                 wn_instance_id *ids)
{
    return wn_scene_add_instances_at(scene, instances, NULL, count, ids);
}

static bool is_live(const wn_scene *scene, wn_instance_id id)
{
    const uint32_t index = wn_instance_index(id);
    const uint32_t generation = (uint32_t)(id >> 32);
    return index < scene->index_count && generation % 2 == 1 &&
           scene->generations[index] == generation;
}

static wn_result refuse_id(const wn_scene *scene, const wn_instance_id *ids, uint32_t i)
{
    return WN_FAIL(&scene->context->host, WN_ERROR_STALE_ID,
                   "ids[%u] (0x%" PRIx64 ") must be a live instance of this scene", i, ids[i]);
}

/* A loop of its own is short enough for many cache misses to overlap. */
wn_result wn_check_ids(const wn_scene *scene, const wn_instance_id *ids, uint32_t count)
{
    WN_REQUIRE(&scene->context->host, ids || count == 0, "ids must not be null");
    for (uint32_t i = 0; i < count; i++) {
        if (!is_live(scene, ids[i])) {
            return refuse_id(scene, ids, i);
        }
    }
    return WN_OK;
}

wn_result wn_scene_remove_instances(wn_scene *scene, const wn_instance_id *ids, uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    wn_edits *edits = &scene->edits;
    WN_REQUIRE(host, ids || count == 0, "ids must not be null");
    const size_t most = WN_MIN((size_t)edits->removal_count + count, scene->index_count);
    WN_TRY(WN_RESERVE(host, edits->removed, edits->removed_capacity, most));
    WN_TRY(WN_RESERVE(host, scene->free_indices, scene->free_capacity, scene->free_count + most));

    /* An id given twice is stale the second time, which only shows by removing as we check. */
    for (uint32_t i = 0; i < count; i++) {
        if (!is_live(scene, ids[i])) {
            for (uint32_t undone = 0; undone < i; undone++) {
                scene->generations[wn_instance_index(ids[undone])]--;
            }
            return refuse_id(scene, ids, i);
        }
        scene->generations[wn_instance_index(ids[i])]++;
        edits->removed[edits->removal_count + i] = wn_instance_index(ids[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        scene->meshes[wn_mesh_of(scene, ids[i])].instance_count--;
    }
    edits->removal_count += count;
    return WN_OK;
}
