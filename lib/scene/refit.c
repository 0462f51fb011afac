#include "gpu/kernels.h"
#include "scene/scene.h"

WnInstances wn_instance_addresses(const wn_published *state)
{
    return (WnInstances){.spheres = state->tree.arrays[WN_TREE_SPHERES].address,
                         .tags = state->tree.arrays[WN_TREE_TAGS].address,
                         .transforms = state->instances.transforms->span.address,
                         .details = state->instances.details->span.address,
                         .bounds = state->meshes.arrays[WN_MESH_BOUNDS].address};
}

void wn_cmd_refit(VkCommandBuffer cmd, const wn_context *context, const wn_published *state,
                  bool everything)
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
                                  .child_count = child_count,
                                  .everything = everything};
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        wn_cmd_kernel(cmd, context, WN_KERNEL_REFIT, &push, sizeof push,
                      wn_node_count(state->slot_count, level + 1), 1);
        child_count = wn_node_count(state->slot_count, level);
    }
}
