#version 460
// Recomputes the stale nodes of one level. A workgroup has 64 siblings, a subgroup one at a time.

#include "internal/workgroup.glsl"

#include "internal/bounds.glsl"

layout(push_constant) uniform Push { WnRefitPush push; };

WnNode node_of_slot(uint slot)
{
    uint traits = wn_load_tag(push.instances.tags, slot).traits;
    vec4 sphere = push.instances.spheres.at[slot];
    uint layer = 1u << (traits >> WN_TRAIT_LAYER_SHIFT & WN_TRAIT_LAYER_MASK);
    WnNode node = WnNode(sphere.xyz, sphere.w, vec3(sphere.w), (traits & WN_TRAIT_LIVE) != 0 ? layer : 0);
    if ((traits & WN_TRAIT_SLENDER) != 0) {
        uint index = wn_load_tag(push.instances.tags, slot).entry & WN_ENTRY_INDEX_MASK;
        Box box = transform_box(rows_of(push.instances.transforms.at[index]),
                                push.instances.bounds.at[traits & WN_TRAIT_MESH_MASK]);
        node.extent = min(node.extent, absolute(box.axes) * vec3(1) + box.error);
    }
    return node;
}

void refit(uint node)
{
    vec3 low = vec3(3e38);
    vec3 high = vec3(-3e38);
    float largest_radius = 0;
    uint layers = 0;
    uint end = min((node + 1) * WN_FANOUT, push.child_count);
    for (uint i = node * WN_FANOUT + LANE; i < end; i += LANES) {
        WnNode child;
        if (push.level == 0) {
            child = node_of_slot(i);
        } else {
            child = push.children.at[i];
        }
        if (child.layers != 0) {
            low = min(low, child.centre - child.extent);
            high = max(high, child.centre + child.extent);
            largest_radius = max(largest_radius, child.largest_radius);
            layers |= child.layers;
        }
    }
    low = subgroupMin(low);
    high = subgroupMax(high);
    largest_radius = subgroupMax(largest_radius);
    layers = subgroupOr(layers);

    WnNode fitted = WnNode(vec3(0), 0, vec3(0), 0);
    if (layers != 0) {
        vec3 extent = (high - low) / 2 + 4 * EPSILON * max(abs(low), abs(high));
        fitted = WnNode((low + high) / 2, largest_radius, extent, layers);
    }
    if (LANE == 0) {
        push.nodes.at[node] = fitted;
    }
}

void main()
{
    uint parent = gl_WorkGroupID.x;
    uvec2 stale = uvec2(push.stale.at[2 * parent], push.stale.at[2 * parent + 1]);
    if (stale == uvec2(0)) {
        return;
    }
    for (uint i = gl_SubgroupID; i < WN_FANOUT; i += SUBGROUPS) {
        if ((stale[i / 32] >> (i % 32) & 1) != 0) {
            refit(parent * WN_FANOUT + i);
        }
    }
    barrier();
    if (THREAD < 2) {
        push.stale.at[2 * parent + THREAD] = 0;
    }
    if (THREAD == 0 && push.level + 1 < WN_LEVELS) {
        atomicOr(push.stale_parents.at[parent / 32], 1u << (parent % 32));
    }
}
