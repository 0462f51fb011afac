#version 460
// The first levels of a depth pyramid, from an image with one sample a pixel.

#include "internal/reduce.glsl"

layout(binding = 0) uniform sampler2D depth;

float fetch(uvec2 texel)
{
    ivec2 pixel = ivec2(texel) + ivec2(push.left, push.top);
    return push.sign * texelFetch(depth, clamp(pixel, ivec2(0), textureSize(depth, 0) - 1), 0).x;
}

void main()
{
    reduce(true);
}
