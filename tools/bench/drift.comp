#version 460
// Moves each instance along a straight line of its own, which bounces off the walls of the world.

#include "drift_layout.h"

layout(local_size_x = DRIFT_THREADS) in;
layout(push_constant) uniform Push { DriftPush push; };

// From -1 to 1, by the PCG hash.
float scramble(uint seed)
{
    uint state = seed * 747796405u + 2891336453u;
    uint word = (state >> (state >> 28) + 4 ^ state) * 277803737u;
    return float(int(word >> 22 ^ word)) / 2147483648.0;
}

void main()
{
    uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * DRIFT_THREADS + gl_LocalInvocationID.x;
    if (i >= push.count) {
        return;
    }
    WnTransform transform = push.starts.at[i % push.start_count];
    for (uint axis = 0; axis < 3; axis++) {
        float unbounced = transform.rows[axis].w + scramble(3 * i + axis) * push.travelled;
        transform.rows[axis].w = abs(mod(unbounced - push.half_size, 4 * push.half_size) - 2 * push.half_size) - push.half_size;
    }
    push.transforms.at[i] = transform;
}
