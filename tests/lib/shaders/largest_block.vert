#version 460
// A dot that holds 1 if the largest property block is all zeros, and otherwise 2.

#include "winnow/draw.glsl"

layout(location = 0) flat out uint answer;

void main()
{
    uint bits = 0;
    for (uint i = 0; i < 65536 / 4; i++) {
        bits |= wn_properties(WnWords).at[i];
    }
    answer = bits == 0 ? 1 : 2;
    gl_Position = vec4(0.01, 0.01, 0, 1);
    gl_PointSize = 1;
}
