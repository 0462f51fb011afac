/* Instances' ids and lifetimes. A call checks as it goes, so that it reads each instance once,
 * and undoes its work if it fails. */
#include "scene/poses.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

_Static_assert(WN_MAX_INSTANCES - 1 <= WN_ENTRY_INDEX_MASK, "an index fits a list entry");
_Static_assert(WN_MAX_MESHES - 1 <= WN_TRAIT_MESH_MASK, "a mesh fits the traits");

static const wn_instance_id GENERATION = 1ULL << 32;

static wn_result check_addition(const wn_scene *scene, const wn_instance_desc *desc, uint32_t i)
{
    const wn_host *host = &scene->context->host;
    WN_CHECK(host, wn_is_mesh(scene, desc->mesh), WN_ERROR_STALE_ID,
             "instances[%u].mesh (%" PRIu64 ") must be a mesh of this scene", i, desc->mesh);
    WN_REQUIRE(host, desc->layer < WN_MAX_LAYERS,
               "instances[%u].layer (%u) must be below WN_MAX_LAYERS", i, desc->layer);
    WN_REQUIRE(host, (uint32_t)desc->cast_shadows <= WN_SHADOWS_ONLY,
               "instances[%u].cast_shadows must be a wn_shadow_casting", i);
    WN_REQUIRE(host, fabsf(desc->lod_bias) <= WN_MAX_LOD_BIAS,
               "instances[%u].lod_bias must be within WN_MAX_LOD_BIAS of 0", i);
    return WN_OK;
}

void wn_count_instance(wn_mesh *mesh)
{
    if (++mesh->instance_count > mesh->instance_room) {
        mesh->instance_room = mesh->instance_count + mesh->instance_count / 4;
    }
}

/* The id of a call's addition number `i`, without the scene's signature. */
static wn_instance_id next_id(const wn_scene *scene, uint32_t i)
{
    return i < scene->free_count ? scene->free_ids[scene->free_count - 1 - i]
                                 : GENERATION + scene->index_count + (i - scene->free_count);
}

static uint32_t facings_of(const wn_instance_desc *desc, bool mirrored)
{
    return (uint32_t)mirrored << WN_FACING_MIRRORED |
           (uint32_t)(desc->cast_shadows == WN_SHADOWS_TWO_SIDED) << WN_FACING_BOTH;
}

static WnAddition addition_of(const wn_instance_desc *desc, uint32_t index)
{
    return (WnAddition){
        .tag = {.traits = wn_mesh_index(desc->mesh) | desc->layer << WN_TRAIT_LAYER_SHIFT |
                          (uint32_t)desc->cast_shadows << WN_TRAIT_CASTING_SHIFT,
                .entry = index | (desc->ignore_shadows ? 0 : WN_ENTRY_RECEIVES_SHADOWS)},
        .user = desc->user,
        .bias = (uint32_t)((double)desc->lod_bias * WN_BIAS_STEPS + WN_BIAS_ZERO)};
}

typedef struct adding {
    const wn_instance_desc *instances;
    wn_poses poses;
    uint32_t done;
    bool needs_facing; /* A mesh has got its first mirrored or two-sided instance. */
} adding;

/* At one of a run that is not ordinary. */
static wn_result look_closer(const wn_scene *scene, adding *a, uint32_t i, WnAddition *addition)
{
    const wn_instance_desc *desc = &a->instances[i];
    const wn_mesh *mesh = &scene->meshes[wn_mesh_index(desc->mesh)];
    WN_REQUIRE(&scene->context->host, wn_is_within_limits(&desc->transform, &mesh->bounds),
               "instances[%u].transform must be finite and within WN_MAX_COORDINATE", i);
    if (wn_is_mirrored(&desc->transform)) {
        addition->tag.entry |= WN_ENTRY_MIRRORED;
        a->needs_facing |= !(mesh->facings >> WN_FACING_MIRRORED & 1U);
    }
    return WN_OK;
}

static wn_result add_run(wn_scene *scene, adding *a, uint32_t left)
{
    wn_inbox *inbox = &scene->edits.additions;
    const wn_inbox_rows rows = wn_inbox_take(inbox, WN_MIN(left, WN_RUN));
    const uint32_t first = a->done;
    wn_pose_tally tally = WN_NO_POSES;
    WnAddition additions[WN_RUN];
    for (uint32_t i = first; i < first + rows.count; a->done = ++i) {
        const wn_instance_desc *desc = &a->instances[i];
        const wn_instance_desc *ahead = desc + WN_MIN(WN_LOOKAHEAD / 2, first + left - 1 - i);
        const size_t later_id = scene->free_count - i - 2 * WN_RUN;
        wn_prefetch(scene->free_ids, later_id * sizeof *scene->free_ids);
        wn_prefetch_instance(scene, next_id(scene, i + WN_RUN));
        wn_prefetch_mesh(scene, wn_mesh_index(ahead->mesh));
        wn_tally_pose(&tally, a->poses, i);
        WN_TRY(check_addition(scene, desc, i));
        const wn_instance_id id = next_id(scene, i);
        const uint32_t mesh = wn_mesh_index(desc->mesh);
        a->needs_facing |= (facings_of(desc, false) & ~scene->meshes[mesh].facings) != 0;
        additions[i - first] = addition_of(desc, wn_instance_index(id));
        scene->instances[wn_instance_index(id)] = (wn_instance){(uint32_t)(id >> 32), mesh};
        wn_count_instance(&scene->meshes[mesh]);
    }
    const bool ordinary = wn_are_ordinary(scene, tally);
    for (uint32_t i = first; !ordinary && i < first + rows.count; i++) {
        WN_TRY(look_closer(scene, a, i, &additions[i - first]));
    }
    wn_write_poses(inbox, &rows, a->poses, first);
    memcpy(rows.columns[WN_INBOX_TARGETS], additions, rows.count * sizeof *additions);
    return WN_OK;
}

static wn_result add_all(wn_scene *scene, adding *a, uint32_t count)
{
    const uint64_t before = scene->edits.additions.count;
    while (a->done < count) {
        const wn_result result = add_run(scene, a, count - a->done);
        if (result != WN_OK) {
            while (a->done-- > 0) {
                const wn_instance_id id = next_id(scene, a->done);
                scene->instances[wn_instance_index(id)].generation--;
                scene->meshes[wn_mesh_of(scene, id)].instance_count--;
            }
            wn_inbox_truncate(&scene->edits.additions, before);
            return result;
        }
    }
    return WN_OK;
}

/* Into new memory, since realloc may remap the old, which breaks up its huge pages. */
static wn_result grow_records(wn_scene *scene, uint32_t needed)
{
    const wn_host *host = &scene->context->host;
    const size_t ample = WN_MAX(needed + needed / 2, scene->expected_instances);
    wn_instance *larger = NULL;
    size_t capacity = 0;
    WN_TRY(wn_reserve(host, &larger, &capacity, ample, sizeof *larger));
    wn_prefer_huge_pages(host, larger, capacity * sizeof *larger);
    if (scene->instances) {
        memcpy(larger, scene->instances, scene->index_count * sizeof *larger);
    }
    wn_free(host, scene->instances);
    scene->instances = larger;
    scene->instance_capacity = capacity;
    return WN_OK;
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
    const wn_poses poses = {instances ? &instances->transform : NULL, sizeof *instances, positions};
    WN_TRY(wn_check_positions(scene, poses, count));
    if (scene->index_count + fresh > scene->instance_capacity) {
        WN_TRY(grow_records(scene, scene->index_count + fresh));
    }
    WN_TRY(wn_inbox_reserve(scene->context, &scene->edits.additions, count));
    adding a = {.instances = instances, .poses = poses};
    const wn_result result = add_all(scene, &a, count);
    wn_finish_poses(count);
    WN_TRY(result);

    for (uint32_t i = 0; a.needs_facing && i < count; i++) {
        const wn_instance_desc *desc = &instances[i];
        wn_mesh_needs_facings(scene, wn_mesh_index(desc->mesh),
                              facings_of(desc, wn_is_mirrored(&desc->transform)));
    }
    for (uint32_t i = 0; ids && i < count; i++) {
        ids[i] = next_id(scene, i) ^ scene->signature;
    }
    scene->free_count -= count - fresh;
    scene->index_count += fresh;
    return WN_OK;
}

wn_result wn_scene_add_instances(wn_scene *scene, const wn_instance_desc *instances, uint32_t count,
                                 wn_instance_id *ids)
{
    return wn_scene_add_instances_at(scene, instances, NULL, count, ids);
}

wn_result wn_scene_remove_instances(wn_scene *scene, const wn_instance_id *ids, uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    wn_edits *edits = &scene->edits;
    WN_TRY(wn_check_id_count(scene, ids, count));
    const size_t most = WN_MIN((size_t)edits->removal_count + count, scene->index_count);
    WN_TRY(WN_RESERVE(host, edits->removed, edits->removed_capacity, most));
    WN_TRY(WN_RESERVE(host, edits->freed, edits->freed_capacity, most));
    WN_TRY(WN_RESERVE(host, scene->free_ids, scene->free_capacity, scene->free_count + most));

    /* An id given twice is stale the second time, which only shows by removing as we check. */
    uint32_t freed_count = edits->freed_count;
    for (uint32_t i = 0; i < count; i++) {
        wn_prefetch_instance(scene, wn_id_ahead(ids, i, count));
        if (!wn_is_live(scene, ids[i])) {
            for (uint32_t undone = 0; undone < i; undone++) {
                scene->instances[wn_instance_index(ids[undone])].generation--;
                scene->meshes[wn_mesh_of(scene, ids[undone])].instance_count++;
            }
            return wn_refuse_id(scene, ids, i);
        }
        const uint32_t index = wn_instance_index(ids[i]);
        scene->instances[index].generation++;
        scene->meshes[wn_mesh_of(scene, ids[i])].instance_count--;
        edits->removed[edits->removal_count + i] = index;
        if (index < scene->vouched_capacity) {
            scene->vouched[index] = 0;
        }
        /* An index whose generation would wrap is never used again. */
        if (wn_generation_of(scene, ids[i]) < UINT32_MAX) {
            edits->freed[freed_count++] = (ids[i] ^ scene->signature) + 2 * GENERATION;
        }
    }
    edits->removal_count += count;
    edits->freed_count = freed_count;
    return WN_OK;
}
