#version 460
// Wants a texel buffer, which GLSL spells as a sampler.

#include "echo.h"

layout(local_size_x = 1) in;
layout(binding = 0) uniform usamplerBuffer texels;
layout(push_constant) uniform Push { Echo values; };

void main()
{
    values.heard.at[0] = texelFetch(texels, 0).x;
}
