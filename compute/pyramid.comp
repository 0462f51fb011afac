#version 460
// Builds a depth pyramid from an image with one sample a pixel.

#include "internal/reduce.glsl"

layout(binding = 0) uniform sampler2D depth;

vec4 read_depth(uvec2 first, uvec2 last)
{
    vec2 corner = vec2(ivec2(first) + ivec2(push.left, push.top) + 1);
    vec4 quad = push.sign * textureGather(depth, corner / textureSize(depth, 0)).wzxy;
    quad = last.x > first.x ? quad : quad.xxzz;
    return last.y > first.y ? quad : quad.xyxy;
}

void main()
{
    reduce();
}
