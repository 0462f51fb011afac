#version 460

#include "winnow/draw.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) flat out uvec2 ids; // The instance, and the draw's first triangle.
invariant gl_Position;

void main()
{
    WnInstance instance = wn_drawn_instance();
    gl_Position = wn_clip_position(wn_position(instance, position));
    ids = uvec2(instance.index, wn_first_triangle(wn_draw.view, wn_draw_id()));
}
