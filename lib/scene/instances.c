/* Instance ids, and the edits that wait for the next update. Each call checks and reserves all that
 * it needs before it changes anything. */
#include "scene/scene.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

_Static_assert(sizeof(wn_transform) == sizeof(WnTransform), "transforms are uploaded as given");
_Static_assert(WN_MAX_INSTANCES - 1 <= WN_ENTRY_INDEX_MASK, "an index fits a list entry");
_Static_assert(WN_MAX_MESHES - 1 <= WN_TRAIT_MESH_MASK, "a mesh fits the traits");

/* A larger list of additions came from loading, and is not worth keeping for the next frame. */
enum { KEPT_ADDITIONS = 1 << 18 };

/* False for a NaN as well. */
static bool within_limits(const wn_transform *transform, const WnMeshBounds *bounds)
{
    bool within = true;
    for (int r = 0; r < 3; r++) {
        const float *row = transform->rows[r];
        float reach = fabsf(row[3]);
        for (int c = 0; c < 3; c++) {
            reach += fabsf(row[c]) * (fabsf(bounds->centre[c]) + bounds->extent[c] + 1);
        }
        within &= reach <= WN_MAX_COORDINATE;
    }
    return within;
}

/* WN_ENTRY_MIRRORED or 0. It is decided here, so that the GPU never finds a facing without a range.
 */
static uint32_t note_mirroring(wn_scene *scene, uint32_t mesh, const wn_transform *transform)
{
    const float *a = transform->rows[0];
    const float *b = transform->rows[1];
    const float *c = transform->rows[2];
    const double determinant = a[0] * ((double)b[1] * c[2] - (double)b[2] * c[1]) -
                               a[1] * ((double)b[0] * c[2] - (double)b[2] * c[0]) +
                               a[2] * ((double)b[0] * c[1] - (double)b[1] * c[0]);
    if (determinant >= 0) {
        return 0;
    }
    wn_mesh_needs_facing(scene, mesh, WN_FACING_MIRRORED);
    return WN_ENTRY_MIRRORED;
}

static wn_result check_addition(const wn_scene *scene, const wn_instance_desc *desc, uint32_t i)
{
    const wn_host *host = &scene->context->host;
    const uint64_t mesh = wn_mesh_index(desc->mesh);
    WN_CHECK(host, mesh < scene->mesh_count, WN_ERROR_STALE_ID,
             "instances[%u].mesh (%" PRIu64 ") must be a mesh of this scene", i, desc->mesh);
    WN_REQUIRE(host, within_limits(&desc->transform, &scene->meshes[mesh].bounds),
               "instances[%u].transform must be finite and within WN_MAX_COORDINATE", i);
    WN_REQUIRE(host, desc->layer < WN_MAX_LAYERS,
               "instances[%u].layer (%u) must be below WN_MAX_LAYERS", i, desc->layer);
    WN_REQUIRE(host, (uint32_t)desc->cast_shadows <= WN_SHADOWS_ONLY,
               "instances[%u].cast_shadows must be a wn_shadow_casting", i);
    WN_REQUIRE(host, fabsf(desc->lod_bias) <= WN_MAX_LOD_BIAS,
               "instances[%u].lod_bias must be within WN_MAX_LOD_BIAS of 0", i);
    return WN_OK;
}

static void count_instance(wn_scene *scene, wn_mesh *mesh)
{
    if (++mesh->instance_count > mesh->instance_room) {
        mesh->instance_room = mesh->instance_count + mesh->instance_count / 4;
        scene->room_version++;
    }
}

static wn_instance_id add(wn_scene *scene, const wn_instance_desc *desc)
{
    uint32_t index = scene->index_count;
    if (scene->free_count > 0) {
        index = scene->free_indices[--scene->free_count];
    } else {
        scene->instances[scene->index_count++] = (wn_instance){0};
    }
    wn_instance *instance = &scene->instances[index];
    instance->generation++;
    instance->mesh = (uint32_t)wn_mesh_index(desc->mesh);
    count_instance(scene, &scene->meshes[instance->mesh]);
    if (desc->cast_shadows == WN_SHADOWS_TWO_SIDED) {
        wn_mesh_needs_facing(scene, instance->mesh, WN_FACING_BOTH);
    }

    WnAddition *addition = &scene->edits.additions[scene->edits.addition_count++];
    memcpy(&addition->transform, &desc->transform, sizeof addition->transform);
    addition->tag.traits = WN_TRAIT_LIVE | instance->mesh | desc->layer << WN_TRAIT_LAYER_SHIFT |
                           (uint32_t)desc->cast_shadows << WN_TRAIT_CASTING_SHIFT;
    addition->tag.entry = index | note_mirroring(scene, instance->mesh, &desc->transform) |
                          (desc->ignore_shadows ? 0 : WN_ENTRY_RECEIVES_SHADOWS);
    addition->user = desc->user;
    addition->bias = (uint32_t)((double)desc->lod_bias * WN_BIAS_STEPS + WN_BIAS_ZERO);
    return (wn_instance_id)instance->generation << 32 | index;
}

wn_result wn_scene_add_instances(wn_scene *scene, const wn_instance_desc *instances, uint32_t count,
                                 wn_instance_id *ids)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    wn_edits *edits = &scene->edits;
    const uint32_t fresh = count - WN_MIN(count, scene->free_count);
    WN_REQUIRE(host, instances || count == 0, "instances must not be null");
    WN_CHECK(host, fresh <= WN_MAX_INSTANCES - scene->index_count, WN_ERROR_LIMIT,
             "count (%u) must not take the scene past WN_MAX_INSTANCES", count);
    for (uint32_t i = 0; i < count; i++) {
        WN_TRY(check_addition(scene, &instances[i], i));
    }
    WN_TRY(
        WN_RESERVE(host, scene->instances, scene->instance_capacity, scene->index_count + fresh));
    WN_TRY(WN_RESERVE(host, edits->additions, edits->addition_capacity,
                      edits->addition_count + count));

    for (uint32_t i = 0; i < count; i++) {
        const wn_instance_id id = add(scene, &instances[i]);
        if (ids) {
            ids[i] = id;
        }
    }
    return WN_OK;
}

static wn_result check_id(const wn_scene *scene, const wn_instance_id *ids, uint32_t i)
{
    const uint32_t index = wn_instance_index(ids[i]);
    const uint32_t generation = (uint32_t)(ids[i] >> 32);
    WN_CHECK(&scene->context->host,
             index < scene->index_count && generation % 2 == 1 &&
                 scene->instances[index].generation == generation,
             WN_ERROR_STALE_ID, "ids[%u] (0x%" PRIx64 ") must be a live instance of this scene", i,
             ids[i]);
    return WN_OK;
}

wn_result wn_scene_move_instances(wn_scene *scene, const wn_instance_id *ids,
                                  const wn_transform *transforms, uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    wn_edits *edits = &scene->edits;
    WN_REQUIRE(host, (ids && transforms) || count == 0, "ids and transforms must not be null");
    for (uint32_t i = 0; i < count; i++) {
        WN_TRY(check_id(scene, ids, i));
        const uint32_t mesh = scene->instances[wn_instance_index(ids[i])].mesh;
        WN_REQUIRE(host, within_limits(&transforms[i], &scene->meshes[mesh].bounds),
                   "transforms[%u] must be finite and within WN_MAX_COORDINATE", i);
    }
    const size_t most = WN_MIN((size_t)edits->move_count + count, scene->index_count);
    WN_TRY(WN_RESERVE(host, edits->moved, edits->moved_capacity, most));
    WN_TRY(WN_RESERVE(host, edits->moved_to, edits->moved_to_capacity, most));

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = wn_instance_index(ids[i]);
        wn_instance *instance = &scene->instances[index];
        if (instance->pending_move == 0) {
            instance->pending_move = ++edits->move_count;
        }
        const uint32_t at = instance->pending_move - 1;
        edits->moved[at] = index | note_mirroring(scene, instance->mesh, &transforms[i]);
        edits->moved_to[at] = transforms[i];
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
        const wn_result result = check_id(scene, ids, i);
        if (result != WN_OK) {
            while (i-- > 0) {
                scene->instances[wn_instance_index(ids[i])].generation--;
            }
            return result;
        }
        scene->instances[wn_instance_index(ids[i])].generation++;
        edits->removed[edits->removal_count + i] = wn_instance_index(ids[i]);
    }
    edits->removal_count += count;
    return WN_OK;
}

void wn_finish_edits(wn_scene *scene)
{
    wn_edits *edits = &scene->edits;
    for (uint32_t i = 0; i < edits->move_count; i++) {
        scene->instances[edits->moved[i] & WN_ENTRY_INDEX_MASK].pending_move = 0;
    }
    for (uint32_t i = 0; i < edits->removal_count; i++) {
        scene->meshes[scene->instances[edits->removed[i]].mesh].instance_count--;
        /* An index whose generation has wrapped is never used again. */
        if (scene->instances[edits->removed[i]].generation != 0) {
            scene->free_indices[scene->free_count++] = edits->removed[i];
        }
    }
    edits->addition_count = edits->move_count = edits->removal_count = 0;
    if (edits->addition_capacity > KEPT_ADDITIONS) {
        wn_free(&scene->context->host, edits->additions);
        edits->additions = NULL;
        edits->addition_capacity = 0;
    }
}
