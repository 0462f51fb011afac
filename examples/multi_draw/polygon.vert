#version 460
// A row for each draw, and a column for each of its instances.

#include "winnow/draw.glsl"

layout(location = 0) in vec2 corner;
layout(location = 0) flat out vec3 hue;

void main()
{
    vec2 cell = vec2(gl_InstanceIndex, wn_draw_id()) + 0.5 + 0.45 * corner;
    gl_Position = vec4(cell / vec2(9, 6) * 2 - 1, 0, 1);
    hue = 0.5 + 0.45 * cos(wn_draw_id() + 0.15 * gl_InstanceIndex + vec3(0, 2, 4));
}
