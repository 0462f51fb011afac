/* New transforms for instances, from the CPU or from the host's buffers. */
#include "scene/poses.h"

#include <string.h>

/* Writes as it checks, so that it reads the transforms once. It sets `needs_facing` for a mesh's
 * first mirrored instance. */
static wn_result write_moves(wn_scene *scene, const wn_instance_id *ids, wn_poses poses,
                             uint32_t count, bool *needs_facing)
{
    wn_inbox *inbox = &scene->edits.moves;
    for (uint32_t first = 0; first < count;) {
        const wn_inbox_rows rows = wn_inbox_take(inbox, WN_MIN(count - first, WN_RUN));
        wn_pose_tally tally = WN_NO_POSES;
        uint32_t targets[WN_RUN];
        for (uint32_t row = 0; row < rows.count; row++) {
            wn_tally_pose(&tally, poses, first + row);
            targets[row] = wn_instance_index(ids[first + row]);
        }
        wn_write_poses(inbox, &rows, poses, first);
        const bool ordinary = wn_are_ordinary(scene, tally);
        for (uint32_t i = first; !ordinary && i < first + rows.count; i++) {
            const wn_mesh *mesh = &scene->meshes[wn_mesh_of(scene, ids[i])];
            WN_REQUIRE(&scene->context->host, wn_is_within_limits(&poses.first[i], &mesh->bounds),
                       "transforms[%u] must be finite and within WN_MAX_COORDINATE", i);
            if (wn_is_mirrored(&poses.first[i])) {
                targets[i - first] |= WN_ENTRY_MIRRORED;
                *needs_facing |= !(mesh->facings >> WN_FACING_MIRRORED & 1U);
            }
        }
        memcpy(rows.columns[WN_INBOX_TARGETS], targets, rows.count * sizeof *targets);
        first += rows.count;
    }
    return WN_OK;
}

wn_result wn_scene_move_instances_to(wn_scene *scene, const wn_instance_id *ids,
                                     const wn_transform *transforms,
                                     const wn_world_position *positions, uint32_t count)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    wn_inbox *inbox = &scene->edits.moves;
    WN_REQUIRE(&scene->context->host, (ids && transforms) || count == 0,
               "ids and transforms must not be null");
    const wn_poses poses = {transforms, sizeof *transforms, positions};
    WN_TRY(wn_check_ids(scene, ids, count));
    WN_TRY(wn_check_positions(scene, poses, count));
    WN_TRY(wn_inbox_reserve(scene->context, inbox, count));

    const uint64_t before = inbox->count;
    bool needs_facing = false;
    const wn_result result = write_moves(scene, ids, poses, count, &needs_facing);
    wn_finish_poses(count);
    if (result != WN_OK) {
        wn_inbox_truncate(inbox, before);
        return result;
    }
    for (uint32_t i = 0; needs_facing && i < count; i++) {
        if (wn_is_mirrored(&transforms[i])) {
            wn_mesh_needs_facings(scene, wn_mesh_of(scene, ids[i]), 1U << WN_FACING_MIRRORED);
        }
    }
    return WN_OK;
}

wn_result wn_scene_move_instances(wn_scene *scene, const wn_instance_id *ids,
                                  const wn_transform *transforms, uint32_t count)
{
    return wn_scene_move_instances_to(scene, ids, transforms, NULL, count);
}

static wn_result check_source(const wn_scene *scene, const wn_transform_source *source)
{
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host, source && source->transforms, "source and its transforms must not be null");
    WN_REQUIRE(
        host,
        (source->transforms | source->stride) % 16 == 0 &&
            (source->stride == 0 || source->stride >= sizeof(wn_transform)),
        "source->stride must hold a transform, and like source->transforms be a multiple of 16");
    WN_REQUIRE(host, (source->remainders | source->remainder_stride) % 16 == 0,
               "source->remainders and remainder_stride must be multiples of 16");
    WN_CHECK(host, !source->remainders || scene->instance_arrays >> WN_INSTANCE_REMAINDERS & 1U,
             WN_ERROR_INVALID_OPERATION, "source->remainders need a scene with double_positions");
    WN_REQUIRE(host, (source->indices | source->stored_count) % 4 == 0,
               "source->indices and stored_count must be multiples of 4");
    WN_REQUIRE(host, !source->indices || source->first_index == 0,
               "source->first_index must be 0 with a list of indices");
    WN_CHECK(host, wn_fits(source->first_index, source->count, WN_MAX_INSTANCES), WN_ERROR_LIMIT,
             "source->first_index + count must not pass WN_MAX_INSTANCES");
    return WN_OK;
}

wn_result wn_scene_move_from_gpu(wn_scene *scene, const wn_transform_source *source)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    wn_edits *edits = &scene->edits;
    WN_TRY(check_source(scene, source));
    WN_TRY(WN_RESERVE(&scene->context->host, edits->sources, edits->source_capacity,
                      edits->source_count + 1));
    wn_transform_source *kept = &edits->sources[edits->source_count++];
    *kept = *source;
    kept->stride = kept->stride > 0 ? kept->stride : sizeof(wn_transform);
    kept->remainder_stride = kept->remainder_stride > 0 ? kept->remainder_stride : sizeof(wn_vec4);
    if (!source->keeps_handedness && !scene->gpu_may_mirror) {
        scene->gpu_may_mirror = scene->meshes_changed = true;
    }
    return WN_OK;
}
