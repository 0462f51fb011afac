#include "gpu/kernels.h"
#include "scene/scene.h"

VkDeviceAddress wn_instance_array(const wn_published *state, int array)
{
    wn_buffer *const *buffers = state->instances.buffers;
    return wn_buffer_span(buffers[array] ? buffers[array] : buffers[WN_INSTANCE_TRANSFORMS])
        .address;
}

WnInstances wn_instance_addresses(const wn_published *state)
{
    return (WnInstances){.spheres = state->tree.arrays[WN_TREE_SPHERES].address,
                         .tags = state->tree.arrays[WN_TREE_TAGS].address,
                         .transforms = wn_instance_array(state, WN_INSTANCE_TRANSFORMS),
                         .details = wn_instance_array(state, WN_INSTANCE_DETAILS),
                         .bounds = state->meshes.arrays[WN_MESH_BOUNDS].address};
}

WnPlacements wn_placements(const wn_published *state)
{
    return (WnPlacements){.transforms = wn_instance_array(state, WN_INSTANCE_TRANSFORMS),
                          .remainders = wn_instance_array(state, WN_INSTANCE_REMAINDERS),
                          .has_remainders =
                              state->instances.buffers[WN_INSTANCE_REMAINDERS] != NULL};
}

WnSlots wn_slots(const wn_published *state)
{
    return (WnSlots){.spheres = state->tree.arrays[WN_TREE_SPHERES].address,
                     .tags = state->tree.arrays[WN_TREE_TAGS].address,
                     .details = wn_instance_array(state, WN_INSTANCE_DETAILS),
                     .stale_leaves = state->tree.arrays[WN_TREE_STALE].address,
                     .count = state->slot_count};
}

void wn_cmd_refit(VkCommandBuffer cmd, const wn_context *context, const wn_published *state)
{
    const wn_span *nodes = &state->tree.arrays[WN_TREE_NODES];
    const wn_span *stale = &state->tree.arrays[WN_TREE_STALE];
    uint32_t child_count = state->slot_count;
    for (uint32_t level = 0; level < WN_LEVELS; level++) {
        const WnRefitPush push = {.instances = wn_instance_addresses(state),
                                  .children = nodes[level > 0 ? level - 1 : 0].address,
                                  .nodes = nodes[level].address,
                                  .stale = stale[level].address,
                                  .stale_parents = stale[WN_MIN(level + 1, WN_LEVELS - 1)].address,
                                  .level = level,
                                  .child_count = child_count};
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        wn_cmd_kernel(cmd, context, WN_KERNEL_REFIT, &push, sizeof push,
                      wn_node_count(state->slot_count, level + 1), 1);
        child_count = wn_node_count(state->slot_count, level);
    }
}
