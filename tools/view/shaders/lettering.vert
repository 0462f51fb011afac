#version 460

#include "values.h"
#include "winnow/draw.glsl"

layout(location = 0) in vec2 top_left;
layout(location = 1) in vec2 bottom_right;
layout(location = 2) in vec4 colour;

layout(location = 0) flat out vec4 tint;

void main()
{
    vec2 position = mix(top_left, bottom_right, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));
    LetteringValues values = wn_properties(LetteringValues);
    gl_Position = vec4(position * vec2(values.to_clip_x, values.to_clip_y) - 1.0, 0.0, 1.0);
    tint = colour;
}
