// Every kernel's workgroup, and sums across it.
//
// A small cull runs most of its code once, and sixty instructions in a row take about as long as a load
// from memory. So the kernels are written to be short.
#ifndef WINNOW_INTERNAL_WORKGROUP_GLSL
#define WINNOW_INTERNAL_WORKGROUP_GLSL

#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#include "internal/limits.h"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LANES = 32;
layout(constant_id = 2) const uint VARIANT = 0;
const uint THREADS = gl_WorkGroupSize.x;
const uint SUBGROUPS = THREADS / LANES;

// Numbered by subgroup, since Vulkan does not promise that gl_LocalInvocationIndex is.
#define LANE gl_SubgroupInvocationID
#define THREAD (gl_SubgroupID * LANES + LANE)

#define FOR_EACH_ITEM(i, count)                                                                    \
    for (uint i = gl_WorkGroupID.x * THREADS + THREAD; i < (count); i += gl_NumWorkGroups.x * THREADS)

#define LARGER(a, b) ((a) > (b) ? (a) : (b)) // For constants.

uint divide_up(uint value, uint divisor)
{
    return (value + divisor - 1) / divisor;
}

uvec2 add_wide(uvec2 a, uvec2 b)
{
    uint carry;
    uint low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

uvec2 multiply_wide(uint a, uint b)
{
    uvec2 product;
    umulExtended(a, b, product.y, product.x);
    return product;
}

// The built-in ballot counts work through all 128 bits, however few lanes there are.
uint count_lanes(uvec4 ballot)
{
    return LANES <= 32 ? bitCount(ballot.x) : subgroupBallotBitCount(ballot);
}

uint count_earlier_lanes(uvec4 ballot)
{
    return count_lanes(ballot & gl_SubgroupLtMask);
}

// For items that threads take in order: the subgroup's votes, each at bit `item % 32`.
uint ballot_word(bool vote, uint item)
{
    return subgroupBallot(vote)[LANES > 32 ? LANE / 32 : 0] << (item - LANE) % 32;
}

shared uint subgroup_prefixes[SUBGROUPS + 1];

// Given each subgroup's total, the sum over earlier subgroups and over all.
uint earlier_subgroups(uint own_total, out uint total)
{
    barrier();
    if (THREAD <= SUBGROUPS) {
        subgroup_prefixes[THREAD] = 0;
    }
    barrier();
    [[unroll]] for (uint first = 1; first <= SUBGROUPS; first += LANES) {
        uint later = gl_SubgroupID + first + LANE;
        if (later <= SUBGROUPS) {
            atomicAdd(subgroup_prefixes[later], own_total);
        }
    }
    barrier();
    total = subgroup_prefixes[SUBGROUPS];
    return subgroup_prefixes[gl_SubgroupID];
}

// The sum of `value` over earlier threads, and over all. Every thread must call it, and it also
// serves as a barrier.
uint workgroup_prefix(uint value, out uint total)
{
    uint up_to = subgroupInclusiveAdd(value);
    return earlier_subgroups(subgroupBroadcast(up_to, LANES - 1), total) + up_to - value;
}

uvec2 workgroup_prefix(uvec2 value, out uvec2 total)
{
    return uvec2(workgroup_prefix(value.x, total.x), workgroup_prefix(value.y, total.y));
}

// Of 64-bit values. The low word goes in halves, so that no sum overflows.
uvec2 workgroup_wide_sum(uvec2 value)
{
    uvec2 halves;
    uint high;
    workgroup_prefix(uvec2(value.x & 0xFFFF, value.x >> 16), halves);
    workgroup_prefix(value.y, high);
    return add_wide(uvec2(halves.x, high), multiply_wide(halves.y, 1 << 16));
}

// A prefix that counts the threads for which `kept` holds.
uint workgroup_rank(bool kept, out uint total)
{
    uvec4 ballot = subgroupBallot(kept);
    return earlier_subgroups(count_lanes(ballot), total) + count_earlier_lanes(ballot);
}

#endif
