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

// ---- Keys. In order of significance: range, depth, instance and part. ----

const uint INDEX_BITS = WN_ENTRY_LOD_SHIFT;

// The entry is rotated, so that its index counts before its LOD and flags.
uvec4 make_key(uint range, uint depth, uint entry, uint part)
{
    return uvec4(range, depth, entry << 32 - INDEX_BITS | entry >> INDEX_BITS, part);
}

uint range_of(uvec4 key)
{
    return key.x;
}

uint entry_of(uvec4 key)
{
    return key.z >> 32 - INDEX_BITS | key.z << INDEX_BITS;
}

uint part_of(uvec4 key)
{
    return key.w;
}

bool precedes(uvec4 a, uvec4 b)
{
    bvec4 less = lessThan(a, b);
    bvec4 same = equal(a, b);
    return less.x || same.x && (less.y || same.y && (less.z || same.z && less.w));
}

// ---- The two arrays, which each merge swaps ----

uint start_of_keys(uint merges)
{
    return merges % 2 * push.room;
}

uint merges_for(uint count)
{
    return divide_up(findMSB((max(count, 1) - 1) / THREADS) + 1, WN_MERGE_BITS);
}

uvec4 sorted_key(uint i, uint count)
{
    return push.keys.at[start_of_keys(merges_for(count)) + i];
}

// ---- Runs of neighbours that draw the same part ----

bool starts_run(uint i, uint count)
{
    uint earlier = part_of(sorted_key(max(i, 1) - 1, count));
    return part_of(sorted_key(i, count)) != earlier || i == 0;
}

uint runs_before(uint key)
{
    return sum_before(open_ledger(push.run_ledger), key).x;
}

#endif
