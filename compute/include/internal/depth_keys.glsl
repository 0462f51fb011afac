// What the kernels of a depth sort share: its segments and its keys.
#ifndef WINNOW_INTERNAL_DEPTH_KEYS_GLSL
#define WINNOW_INTERNAL_DEPTH_KEYS_GLSL

#include "internal/ledger.glsl"

#include "internal/depth_sort.h"

layout(push_constant) uniform Push { WnDepthSortPush push; };

// ---- Segments. A draw has two, the first phase's and then the late one's. ----

bool takes(uint set, uint late_only)
{
    return (push.taken & WN_SEGMENTS_OF(set, late_only)) != 0;
}

uint instances_in(uint segment)
{
    WnSegment found = push.segments.at[segment];
    return takes(segment % 2, push.draws.at[segment / 2].late_only) ? found.end - found.first : 0;
}

uint keys_before(uint draw)
{
    return sum_before(open_ledger(push.segment_ledger), 2 * draw).x;
}

uint count_keys()
{
    return total_of(open_ledger(push.segment_ledger)).x;
}

WnRun span_of(uint range)
{
    uint first_draw = push.ranges.at[range].first_draw;
    return WnRun(keys_before(first_draw), keys_before(first_draw + push.ranges.at[range].draw_count));
}

// ---- Keys. The first two words are a 64-bit number to sort by: depth, and then instance. ----

const uint INDEX_BITS = WN_ENTRY_LOD_SHIFT;

// The entry is rotated, so that its index counts before its LOD and flags.
uvec4 make_key(uint depth, uint entry, uint part, uint range)
{
    return uvec4(entry << 32 - INDEX_BITS | entry >> INDEX_BITS, depth, part, range);
}

// An array has all the first halves and then all the second, as a search reads only the first.
uvec4 load_key(WnDepthKeys keys, uint i)
{
    return uvec4(keys.at[i], keys.at[push.room + i]);
}

void store_key(WnDepthKeys keys, uint i, uvec4 key)
{
    keys.at[i] = key.xy;
    keys.at[push.room + i] = key.zw;
}

uvec2 order_of(uvec4 key)
{
    return key.xy;
}

uint entry_of(uvec4 key)
{
    return key.x >> 32 - INDEX_BITS | key.x << INDEX_BITS;
}

uint part_of(uvec4 key)
{
    return key.z;
}

uint range_of(uvec4 key)
{
    return key.w;
}

#endif
