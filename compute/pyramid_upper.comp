#version 460
// Five more levels of a depth pyramid.

#include "internal/reduce.glsl"

float fetch(uvec2 texel)
{
    return uintBitsToFloat(push.texels.at[index_of(push.level, texel)]);
}

void main()
{
    reduce(false);
}
