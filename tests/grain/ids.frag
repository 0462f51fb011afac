#version 460

#include "winnow/draw.glsl"

layout(location = 0) flat in uvec2 ids;
layout(location = 0) out vec4 colour;

void main()
{
    uint triangle = wn_source_triangle(wn_draw.view, ids.y + gl_PrimitiveID);
    colour = unpackUnorm4x8(ids.x + 1 << 16 | triangle);
}
