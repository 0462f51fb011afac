// Every kernel's workgroup, and sums across it.
#ifndef WINNOW_INTERNAL_WORKGROUP_GLSL
#define WINNOW_INTERNAL_WORKGROUP_GLSL

#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#include "internal/limits.h"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LANES = 32;
const uint THREADS = gl_WorkGroupSize.x;
const uint SUBGROUPS = THREADS / LANES;

// Numbered by subgroup, since Vulkan does not promise that gl_LocalInvocationIndex is.
#define LANE gl_SubgroupInvocationID
#define THREAD (gl_SubgroupID * LANES + LANE)

#define FOR_EACH_ITEM(i, count)                                                                    \
    for (uint i = gl_WorkGroupID.x * THREADS + THREAD; i < (count); i += gl_NumWorkGroups.x * THREADS)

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

shared uint subgroup_totals[WN_MAX_SUBGROUPS];

// The sum of `value` over earlier threads, and over all. Every thread must call it, and it also
// serves as a barrier.
uint workgroup_prefix(uint value, out uint total)
{
    uint inclusive = subgroupInclusiveAdd(value);
    barrier();
    if (LANE == LANES - 1) {
        subgroup_totals[gl_SubgroupID] = inclusive;
    }
    barrier();
    uint before = inclusive - value;
    total = 0;
    [[unroll]] for (uint s = 0; s < SUBGROUPS; s++) {
        before += s < gl_SubgroupID ? subgroup_totals[s] : 0;
        total += subgroup_totals[s];
    }
    return before;
}

#endif
