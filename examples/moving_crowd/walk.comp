#version 460

#include "values.h"

layout(local_size_x = WALKERS_A_RING) in;
layout(push_constant) uniform Push { Values values; };

void main()
{
    uint ring = gl_WorkGroupID.x;
    float radius = RADIUS_OF(ring);
    float angle = radians(360) * gl_LocalInvocationID.x / WALKERS_A_RING + values.time * SPEED_OF(ring) / radius;
    vec2 place = radius * vec2(cos(angle), sin(angle));
    vec2 ahead = sign(SPEED_OF(ring)) * vec2(-sin(angle), cos(angle));
    values.transforms.at[gl_GlobalInvocationID.x] = WnTransform(
        vec4[](vec4(ahead.x, -ahead.y, 0, place.x), vec4(ahead.y, ahead.x, 0, place.y), vec4(0, 0, 1, 0)));
}
