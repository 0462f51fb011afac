/* Sorts the slots into spatial order on the GPU, closing their holes. */
#include "gpu/kernels.h"
#include "scene/scene.h"

#include <string.h>

enum {
    /* With fewer slots than this, a cull is over too soon for their order to matter. */
    SMALLEST_WORTH_SORTING = 1024,
    /* Roughly what a sort costs, in culls that test every instance. */
    CULLS_PER_SORT = 64,
};

/* A slot out of place can make its whole leaf reach across the scene. Sort once the culls since the
 * last sort may have wasted what a sort costs, or once an eighth of the slots are new or empty.
 * Only counts decide, so the same calls always give the same order. */
bool wn_reorder_is_due(const wn_published *state)
{
    const wn_disorder *disorder = &state->disorder;
    const uint64_t slots = state->slot_count;
    const uint64_t wasted = WN_MIN(disorder->turnover + disorder->moves * WN_FANOUT, slots);
    return slots >= SMALLEST_WORTH_SORTING &&
           (disorder->turnover * 8 >= slots ||
            wasted * disorder->updates >= slots * CULLS_PER_SORT);
}

void wn_reorder_release(wn_reorder *reorder)
{
    wn_buffer_destroy(reorder->sorter.buffer);
    wn_buffer_destroy(reorder->tree.buffer);
    *reorder = (wn_reorder){0};
}

wn_result wn_reorder_prepare(wn_context *context, const wn_published *state, wn_reorder *reorder)
{
    if (reorder->sorter.capacity != state->tree.capacity) {
        wn_reorder_release(reorder);
        WN_TRY(wn_tree_create(context, state->tree.capacity, &reorder->tree));
        WN_TRY(wn_sorter_create(context, state->tree.capacity, true, &reorder->sorter));
    }
    const WnSort job = reorder->sorter.job;
    wn_transient parameters;
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_PARAMETERS, sizeof job, &parameters));
    memcpy(parameters.mapped, &job, sizeof job);
    reorder->job = parameters.span;
    return WN_OK;
}

void wn_cmd_reorder(VkCommandBuffer cmd, wn_context *context, wn_reorder *reorder,
                    wn_published *state)
{
    const WnSort *job = &reorder->sorter.job;
    wn_cmd_clear(cmd, context, reorder->sorter.state);
    wn_cmd_init_tree(cmd, context, &reorder->tree, &(wn_tree){0});
    wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);

    WnOrderPush push = {.instances = wn_instance_addresses(state),
                        .trunks = state->tree.arrays[WN_TREE_NODES + WN_LEVELS - 1].address,
                        .items = job->front,
                        .state = job->state,
                        .ordered_spheres = reorder->tree.arrays[WN_TREE_SPHERES].address,
                        .ordered_tags = reorder->tree.arrays[WN_TREE_TAGS].address,
                        .trunk_count = wn_node_count(state->slot_count, WN_LEVELS - 1),
                        .count = state->slot_count};
    for (push.high_half = 0; push.high_half < 2; push.high_half++) {
        wn_cmd_kernel(cmd, context, WN_KERNEL_ORDER_KEYS, &push, sizeof push,
                      wn_workgroups_for(context, push.count), 1);
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        const uint32_t bits = push.high_half ? WN_ORDER_HIGH_BITS : WN_ORDER_LOW_BITS;
        WnSortPass pass = wn_first_sort_pass(context, reorder->job.address, 1, push.count, bits);
        pass.flags = push.items == job->back ? WN_SORT_FROM_BACK : 0;
        wn_cmd_sort(cmd, context, &pass, bits, false);
        push.items = pass.flags & WN_SORT_FROM_BACK ? job->back : job->front;
    }
    push.count = state->instance_count;
    wn_cmd_kernel(cmd, context, WN_KERNEL_ORDER_APPLY, &push, sizeof push,
                  wn_workgroups_for(context, push.count), 1);

    const wn_tree ordered = reorder->tree;
    reorder->tree = state->tree;
    state->tree = ordered;
    if (state->disorder.moves == 0) {
        wn_reorder_release(reorder);
    }
    state->slot_count = state->instance_count;
    state->disorder = (wn_disorder){0};
    state->order_version++;
    wn_cmd_refit(cmd, context, state, true);
}
