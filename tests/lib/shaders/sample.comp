#version 460
// Writes a colour, and whether depths 0.25 and 0.75 pass a comparison, at the place in words[0].

#include "echo.h"

layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D colour;
layout(binding = 7) uniform sampler2DShadow depth;
layout(push_constant) uniform Push { Echo values; };

void main()
{
    uint at = 3 * values.words[0];
    values.heard.at[at] = packUnorm4x8(textureLod(colour, vec2(0.5), 0));
    values.heard.at[at + 1] = uint(textureLod(depth, vec3(0.5, 0.5, 0.25), 0));
    values.heard.at[at + 2] = uint(textureLod(depth, vec3(0.5, 0.5, 0.75), 0));
}
