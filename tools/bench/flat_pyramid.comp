#version 460
// The depth pyramid that engines usually write: a dispatch for each level.

#extension GL_EXT_samplerless_texture_functions : require

#include "flat_layout.h"

layout(local_size_x = FLAT_WORKGROUP) in;
layout(constant_id = 0) const bool FROM_IMAGE = false;
layout(push_constant) uniform Push { FlatPyramidPush push; };
layout(binding = 0) uniform texture2D depth;

// Depths are not negative, so their bits are in the same order.
uint fetch(uvec2 texel)
{
    if (FROM_IMAGE) {
        return floatBitsToUint(texelFetch(depth, ivec2(texel), 0).x);
    }
    uint below = push.level - 1;
    texel = min(texel, FLAT_LAST(uvec2(FLAT_WIDTH, FLAT_HEIGHT), below));
    return push.pyramid.at[(FLAT_FIRST_ROW(below) + texel.y) * FLAT_PITCH + texel.x];
}

void main()
{
    uvec2 size = FLAT_LAST(uvec2(FLAT_WIDTH, FLAT_HEIGHT), push.level) + 1;
    uvec2 texel = uvec2(gl_GlobalInvocationID.x % size.x, gl_GlobalInvocationID.x / size.x);
    if (texel.y < size.y) {
        push.pyramid.at[(FLAT_FIRST_ROW(push.level) + texel.y) * FLAT_PITCH + texel.x] =
            min(min(fetch(2 * texel), fetch(2 * texel + uvec2(1, 0))),
                min(fetch(2 * texel + uvec2(0, 1)), fetch(2 * texel + 1)));
    }
}
