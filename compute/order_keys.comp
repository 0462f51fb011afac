#version 460
// Makes the sort keys that put slots along a Hilbert curve, with empty ones last. Unlike Morton's,
// the curve never jumps, so any run of 64 slots makes a compact leaf.

#include "internal/workgroup.glsl"

#include "internal/bounds.glsl"
#include "internal/order.h"

layout(push_constant) uniform Push { WnOrderPush push; };

// Fine enough that one stray instance, far from the rest, does not blur their order.
const int AXIS_BITS = 19;

// From bits ...cba to ...c00b00a, for ten bits.
uvec3 spread(uvec3 v)
{
    v = (v | v << 16) & 0x030000FFu;
    v = (v | v << 8) & 0x0300F00Fu;
    v = (v | v << 4) & 0x030C30C3u;
    return (v | v << 2) & 0x09249249u;
}

// The position along the curve, with its bits dealt out among the three axes. The method is in
// J. Skilling, "Programming the Hilbert curve" (2004).
uvec3 hilbert(uvec3 cell)
{
    for (uint bit = 1u << (AXIS_BITS - 1); bit > 1; bit >>= 1) {
        [[unroll]] for (int axis = 0; axis < 3; axis++) {
            bool reflect = (cell[axis] & bit) != 0;
            uint exchanged = reflect ? 0 : (cell.x ^ cell[axis]) & (bit - 1);
            cell.x ^= reflect ? bit - 1 : exchanged;
            cell[axis] ^= exchanged;
        }
    }
    cell.y ^= cell.x;
    cell.z ^= cell.y;
    uint parity = cell.z >> 1;
    [[unroll]] for (uint span = 1; span < 32; span *= 2) {
        parity ^= parity >> span;
    }
    return cell ^ parity;
}

// The low half and the high one.
uvec2 key_of(uint slot, vec3 low, float cells_per_unit)
{
    if (wn_load_tag(push.slots.tags, slot).traits == 0) {
        return uvec2(0, 1u << (WN_ORDER_HIGH_BITS - 1));
    }
    vec3 cell = (push.slots.spheres.at[slot].xyz - low) * cells_per_unit;
    uvec3 position = hilbert(uvec3(clamp(cell, 0, (1 << AXIS_BITS) - 1)));
    const uvec3 weights = uvec3(4, 2, 1);
    uvec3 low_bits = spread(position & 1023) * weights;
    uvec3 high_bits = spread(position >> 10) * weights;
    return uvec2(low_bits.x | low_bits.y | low_bits.z, high_bits.x | high_bits.y | high_bits.z);
}

void make_keys(WnWords high_halves)
{
    vec3 low = vec3(3e38);
    vec3 high = vec3(-3e38);
    for (uint i = LANE; i < push.trunk_count; i += LANES) {
        WnNode trunk = push.trunks.at[i];
        if (trunk.layers != 0) {
            low = min(low, trunk.centre - trunk.extent);
            high = max(high, trunk.centre + trunk.extent);
        }
    }
    low = subgroupMin(low);
    float side = largest_of(subgroupMax(high) - low);
    float cells_per_unit = (1 << AXIS_BITS) / max(side, 1e-20);

    FOR_EACH_ITEM(i, push.count) {
        uint slot = push.first + i;
        uvec2 key = key_of(slot, low, cells_per_unit);
        wn_store_item(push.items, slot, WnItem(key.x, slot));
        high_halves.at[slot] = key.y;
        if (slot == 0) {
            push.state.at[WN_SORT_ITEM_COUNT] = push.keyed;
        }
    }
}

void main()
{
    WnWords high_halves = WnWords(push.draft.spheres);
    if (push.high_half == 0) {
        make_keys(high_halves);
        return;
    }
    FOR_EACH_ITEM(i, push.count) {
        uint slot = wn_load_item(push.items, push.first + i).value;
        wn_store_item(push.items, push.first + i, WnItem(high_halves.at[slot], slot));
    }
}
