/* Instances' ids and lifetimes. A call that fails has written only to what is not in use. */
#include "scene/poses.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

_Static_assert(WN_MAX_INSTANCES - 1 <= WN_ENTRY_INDEX_MASK, "an index fits a list entry");
_Static_assert(WN_MAX_MESHES - 1 <= WN_TRAIT_MESH_MASK, "a mesh fits the traits");

static wn_result check_addition(const wn_scene *scene, const wn_instance_desc *desc, uint32_t i,
                                bool ordinary)
{
    const wn_host *host = &scene->context->host;
    WN_CHECK(host, wn_is_mesh(scene, desc->mesh), WN_ERROR_STALE_ID,
             "instances[%u].mesh (%" PRIu64 ") must be a mesh of this scene", i, desc->mesh);
    WN_REQUIRE(host,
               ordinary || wn_is_within_limits(&desc->transform,
                                               &scene->meshes[wn_mesh_index(desc->mesh)].bounds),
               "instances[%u].transform must be finite and within WN_MAX_COORDINATE", i);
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

/* The index of a call's addition number `i`. */
static uint32_t next_index(const wn_scene *scene, uint32_t i)
{
    return i < scene->free_count ? scene->free_indices[scene->free_count - 1 - i]
                                 : scene->index_count + (i - scene->free_count);
}

static uint32_t facings_of(const wn_instance_desc *desc, bool mirrored)
{
    return (uint32_t)mirrored << WN_FACING_MIRRORED |
           (uint32_t)(desc->cast_shadows == WN_SHADOWS_TWO_SIDED) << WN_FACING_BOTH;
}

static WnAddition addition_of(const wn_instance_desc *desc, uint32_t index, bool mirrored)
{
    return (WnAddition){.tag = {.traits = wn_mesh_index(desc->mesh) |
                                          desc->layer << WN_TRAIT_LAYER_SHIFT |
                                          (uint32_t)desc->cast_shadows << WN_TRAIT_CASTING_SHIFT,
                                .entry = index | (mirrored ? WN_ENTRY_MIRRORED : 0) |
                                         (desc->ignore_shadows ? 0 : WN_ENTRY_RECEIVES_SHADOWS)},
                        .user = desc->user,
                        .bias = (uint32_t)((double)desc->lod_bias * WN_BIAS_STEPS + WN_BIAS_ZERO)};
}

/* Writes as it checks, so that it reads the instances once. It sets `needs_facing` if a mesh gets
 * its first mirrored or two-sided one. */
static wn_result write_additions(wn_scene *scene, const wn_instance_desc *instances, wn_poses poses,
                                 uint32_t count, bool *needs_facing)
{
    wn_inbox *inbox = &scene->edits.additions;
    for (uint32_t first = 0; first < count;) {
        const wn_inbox_rows rows = wn_inbox_take(inbox, WN_MIN(count - first, WN_RUN));
        const bool ordinary = wn_are_ordinary(scene, poses, first, rows.count);
        WnAddition additions[WN_RUN];
        for (uint32_t i = first; i < first + rows.count; i++) {
            const wn_instance_desc *desc = &instances[i];
            WN_TRY(check_addition(scene, desc, i, ordinary));
            const bool mirrored = !ordinary && wn_is_mirrored(&desc->transform);
            const uint32_t known = scene->meshes[wn_mesh_index(desc->mesh)].facings;
            *needs_facing |= (facings_of(desc, mirrored) & ~known) != 0;
            additions[i - first] = addition_of(desc, next_index(scene, i), mirrored);
        }
        wn_write_poses(inbox, &rows, poses, first);
        memcpy(rows.columns[WN_INBOX_TARGETS], additions, rows.count * sizeof *additions);
        for (const WnAddition *a = additions; a < additions + rows.count; a++) {
            scene->traits[a->tag.entry & WN_ENTRY_INDEX_MASK] = a->tag.traits & WN_CHANGED_TRAITS;
        }
        first += rows.count;
    }
    return WN_OK;
}

static void issue_ids(wn_scene *scene, uint32_t count, wn_instance_id *ids)
{
    const uint32_t reused = WN_MIN(count, scene->free_count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = next_index(scene, i);
        const uint32_t generation = i < reused ? scene->generations[index] + 1 : 1;
        scene->generations[index] = generation;
        wn_count_instance(scene, &scene->meshes[scene->traits[index]]);
        if (ids) {
            ids[i] = (wn_instance_id)generation << 32 | index;
        }
    }
    scene->free_count -= reused;
    scene->index_count += count - reused;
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
    const uint32_t indices = scene->index_count + fresh;
    wn_inbox *inbox = &scene->edits.additions;
    WN_TRY(WN_RESERVE(host, scene->generations, scene->generation_capacity, indices));
    WN_TRY(WN_RESERVE(host, scene->traits, scene->trait_capacity, indices));
    WN_TRY(wn_inbox_reserve(scene->context, inbox, count));

    const uint64_t before = inbox->count;
    bool needs_facing = false;
    const wn_result result = write_additions(scene, instances, poses, count, &needs_facing);
    if (result != WN_OK) {
        wn_inbox_truncate(inbox, before);
        return result;
    }
    for (const wn_instance_desc *desc = instances; needs_facing && desc < instances + count;
         desc++) {
        wn_mesh_needs_facings(scene, wn_mesh_index(desc->mesh),
                              facings_of(desc, wn_is_mirrored(&desc->transform)));
    }
    issue_ids(scene, count, ids);
    return WN_OK;
}

wn_result wn_scene_add_instances(wn_scene *scene, const wn_instance_desc *instances, uint32_t count,
                                 wn_instance_id *ids)
{
    return wn_scene_add_instances_at(scene, instances, NULL, count, ids);
}

bool wn_is_live(const wn_scene *scene, wn_instance_id id)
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
        if (!wn_is_live(scene, ids[i])) {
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
        if (!wn_is_live(scene, ids[i])) {
            for (uint32_t undone = 0; undone < i; undone++) {
                scene->generations[wn_instance_index(ids[undone])]--;
            }
            return refuse_id(scene, ids, i);
        }
        scene->generations[wn_instance_index(ids[i])]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        edits->removed[edits->removal_count++] = wn_instance_index(ids[i]);
        edits->any_wrapped |= ids[i] >> 32 == UINT32_MAX;
        scene->meshes[wn_mesh_of(scene, ids[i])].instance_count--;
    }
    return WN_OK;
}
