#version 460
// Wants an image without a sampler.
#extension GL_EXT_samplerless_texture_functions : require

#include "echo.h"

layout(local_size_x = 1) in;
layout(binding = 0) uniform utexture2D texels;
layout(push_constant) uniform Push { Echo values; };

void main()
{
    values.heard.at[0] = texelFetch(texels, ivec2(0), 0).x;
}
