/* Records the edits that have waited for an update. */
#include "gpu/kernels.h"
#include "scene/scene.h"

#include <string.h>

_Static_assert(sizeof(WnEditPush) <= WN_MAX_PUSH_BYTES, "every device takes the push constants");

typedef struct recorder {
    VkCommandBuffer cmd;
    const wn_context *context;
    WnEditPush common;
} recorder;

uint64_t wn_move_count(const wn_edits *edits)
{
    uint64_t count = edits->moves.count;
    for (uint32_t i = 0; i < edits->source_count; i++) {
        count += edits->sources[i].count;
    }
    return count;
}

bool wn_has_edits(const wn_edits *edits)
{
    return edits->additions.count > 0 || edits->change_count > 0 || edits->moves.count > 0 ||
           edits->source_count > 0 || edits->removal_count > 0;
}

wn_result wn_stage_edits(wn_scene *scene, wn_staged_edits *out)
{
    wn_context *context = scene->context;
    const wn_edits *edits = &scene->edits;
    WN_TRY(
        wn_stage(context, edits->changes, edits->change_count * sizeof(WnChange), &out->changes));
    WN_TRY(
        wn_stage(context, edits->removed, edits->removal_count * sizeof(uint32_t), &out->removed));
    return wn_transient_allocate(context, WN_MEMORY_PARAMETERS, sizeof(WnEditExtras), &out->extras);
}

/* Each edit may touch what the one before did, hence a barrier before each. */
static void run(const recorder *r, wn_kernel kernel, const WnEditPush *push)
{
    if (push->count > 0) {
        wn_cmd_barrier(r->cmd, r->context, WN_BARRIER_INTERNAL);
        const uint32_t items = push->flags & WN_EDIT_BY_SLOT ? push->slots.count : push->count;
        wn_cmd_kernel(r->cmd, r->context, kernel, push, sizeof *push,
                      wn_workgroups_for(r->context, items), 1);
    }
}

static void record_list(const recorder *r, wn_kernel kernel, wn_span targets, uint32_t count)
{
    WnEditPush push = r->common;
    push.targets = targets.address;
    push.count = count;
    push.flags |= WN_EDIT_LISTED;
    run(r, kernel, &push);
}

static void record_moves(const recorder *r, const WnEditPush *push)
{
    if (push->flags & WN_EDIT_LISTED) {
        run(r, WN_KERNEL_CLAIM, push);
    }
    run(r, WN_KERNEL_MOVE, push);
}

static WnEditPush push_for_parcel(const recorder *r, const wn_inbox *inbox, size_t index)
{
    const wn_parcel *parcel = &inbox->parcels[index];
    WnEditPush push = r->common;
    push.new_rows = wn_parcel_address(inbox, parcel, WN_INBOX_TRANSFORMS);
    push.new_remainders = wn_parcel_address(inbox, parcel, WN_INBOX_REMAINDERS);
    push.targets = wn_parcel_address(inbox, parcel, WN_INBOX_TARGETS);
    push.row_stride = sizeof(WnTransform) / sizeof(wn_vec4);
    push.remainder_stride = inbox->sizes[WN_INBOX_REMAINDERS] > 0;
    push.count = parcel->count;
    push.flags |= WN_EDIT_LISTED | WN_EDIT_TOLD_MIRRORING |
                  (push.remainder_stride > 0 ? WN_EDIT_READS_REMAINDERS : 0);
    return push;
}

static void record_source(const recorder *r, const wn_transform_source *source)
{
    WnEditPush push = r->common;
    push.row_stride = source->stride / sizeof(wn_vec4);
    push.flags |= source->keeps_handedness ? 0 : WN_EDIT_FINDS_MIRRORING;
    if (source->stored_count) {
        push.stored_count = source->stored_count;
        push.flags |= WN_EDIT_COUNTED;
    }
    /* By slot, another thread could overwrite a transform before it has been kept. */
    if (!source->indices && source->count > push.slots.count / 2 && push.slots.count > 0 &&
        !(push.flags & WN_EDIT_KEEPS_PREVIOUS)) {
        push.flags |= WN_EDIT_BY_SLOT;
    }
    const uint32_t most = source->indices ? WN_MOST_CLAIMS : source->count;
    for (; push.earlier < source->count; push.earlier += most) {
        const VkDeviceSize earlier = push.earlier;
        push.count = WN_MIN(source->count - push.earlier, most);
        push.first = source->first_index;
        push.new_rows = source->transforms + earlier * source->stride;
        if (source->indices) {
            push.targets = source->indices + earlier * sizeof(uint32_t);
            push.flags |= WN_EDIT_LISTED;
        }
        if (source->remainders) {
            push.new_remainders = source->remainders + earlier * source->remainder_stride;
            push.remainder_stride = source->remainder_stride / sizeof(wn_vec4);
            push.flags |= WN_EDIT_READS_REMAINDERS;
        }
        record_moves(r, &push);
    }
}

static WnEditPush common_push(const wn_scene *scene, const wn_published *next,
                              const wn_transient *room)
{
    const WnEditExtras extras = {.draft = wn_draft_slots(&scene->reorder, next),
                                 .remainders = wn_instance_array(next, WN_INSTANCE_REMAINDERS),
                                 .previous = wn_instance_array(next, WN_INSTANCE_PREVIOUS),
                                 .own_bounds = wn_instance_array(next, WN_INSTANCE_OWN_BOUNDS),
                                 .serial = wn_serial(next)};
    memcpy(room->mapped, &extras, sizeof extras);

    /* Some drivers load from an address that a shader only mentions. */
    const VkDeviceAddress transforms = wn_instance_array(next, WN_INSTANCE_TRANSFORMS);
    wn_buffer *const *arrays = next->instances.buffers;
    return (WnEditPush){.slots = wn_slots(next),
                        .transforms = transforms,
                        .bounds = next->meshes.arrays[WN_MESH_BOUNDS].address,
                        .extras = room->span.address,
                        .targets = transforms,
                        .new_remainders = transforms,
                        .stored_count = transforms,
                        .index_count = scene->index_count,
                        .flags = (arrays[WN_INSTANCE_REMAINDERS] ? WN_EDIT_KEEPS_REMAINDERS : 0) |
                                 (arrays[WN_INSTANCE_PREVIOUS] ? WN_EDIT_KEEPS_PREVIOUS : 0) |
                                 (extras.draft.count > 0 ? WN_EDIT_KEEPS_DRAFT : 0)};
}

void wn_cmd_apply_edits(VkCommandBuffer cmd, const wn_scene *scene, const wn_published *next,
                        const wn_staged_edits *staged)
{
    const wn_edits *edits = &scene->edits;
    const recorder r = {cmd, scene->context, common_push(scene, next, &staged->extras)};
    uint32_t slot = scene->published.slot_count;
    for (size_t i = 0; i < edits->additions.parcel_count; i++) {
        WnEditPush push = push_for_parcel(&r, &edits->additions, i);
        push.first = slot;
        slot += push.count;
        run(&r, WN_KERNEL_ADD, &push);
    }
    record_list(&r, WN_KERNEL_CHANGE, staged->changes, edits->change_count);
    for (size_t i = 0; i < edits->moves.parcel_count; i++) {
        const WnEditPush push = push_for_parcel(&r, &edits->moves, i);
        record_moves(&r, &push);
    }
    for (uint32_t i = 0; i < edits->source_count; i++) {
        record_source(&r, &edits->sources[i]);
    }
    record_list(&r, WN_KERNEL_REMOVE, staged->removed, edits->removal_count);
}

void wn_finish_edits(wn_scene *scene)
{
    wn_edits *edits = &scene->edits;
    if (edits->freed_count > 0) {
        memcpy(&scene->free_ids[scene->free_count], edits->freed,
               edits->freed_count * sizeof *edits->freed);
    }
    scene->free_count += edits->freed_count;
    edits->earlier_changes += edits->change_count;
    wn_inbox_empty(&edits->additions);
    wn_inbox_empty(&edits->moves);
    edits->change_count = edits->source_count = edits->removal_count = edits->freed_count = 0;
}
