// What the kernels that add, move and remove instances share.
#ifndef WINNOW_INTERNAL_EDIT_GLSL
#define WINNOW_INTERNAL_EDIT_GLSL

#include "internal/workgroup.glsl"

#include "internal/bounds.glsl"

layout(push_constant) uniform Push { WnEditPush push; };

void mark_stale(uint slot)
{
    uint leaf = slot / WN_FANOUT;
    uint bit = 1u << (leaf % 32);
    // Neighbouring edits mostly share a leaf, and a load is far cheaper than a contended atomic.
    if ((push.stale_leaves.at[leaf / 32] & bit) == 0) {
        atomicOr(push.stale_leaves.at[leaf / 32], bit);
    }
}

void place(uint slot, WnTag tag, WnTransform transform, uint bias)
{
    WnMeshBounds mesh = push.instances.bounds.at[tag.traits & WN_TRAIT_MESH_MASK];
    mat3x4 rows = rows_of(transform);
    Box box = transform_box(rows, mesh);
    float radius = mesh.radius * largest_stretch(mat3(rows)) + sum_of(box.error);
    radius = pack_radius(radius * (1 + 16 * EPSILON), bias);

    // By volume. A cube's figure is 0.19.
    bool slender = abs(determinant(box.axes / radius)) < 0.125;
    tag.traits = (tag.traits & ~WN_TRAIT_SLENDER) | (slender ? WN_TRAIT_SLENDER : 0);

    push.instances.transforms.at[tag.entry & WN_ENTRY_INDEX_MASK] = transform;
    push.instances.spheres.at[slot] = vec4(box.centre, radius);
    wn_store_tag(push.instances.tags, slot, tag);
    mark_stale(slot);
}

#endif
