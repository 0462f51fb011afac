#version 460
// Builds a depth pyramid from a multisampled image. A pixel is its farthest sample.

#include "internal/reduce.glsl"

layout(binding = 0) uniform sampler2DMS depth;

float fetch(uvec2 texel)
{
    ivec2 pixel = clamp(ivec2(texel) + ivec2(push.left, push.top), ivec2(0), textureSize(depth) - 1);
    float least = 3e38;
    for (int i = 0; i < textureSamples(depth); i++) {
        least = min(least, push.sign * texelFetch(depth, pixel, i).x);
    }
    return least;
}

vec4 read_depth(uvec2 first, uvec2 last)
{
    return vec4(fetch(first), fetch(uvec2(last.x, first.y)), fetch(uvec2(first.x, last.y)), fetch(last));
}

void main()
{
    reduce();
}
