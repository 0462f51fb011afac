#version 460
// A unit square of film. Its `user` is its colour.

#include "winnow/draw.glsl"

layout(constant_id = 0) const bool SHOWS_BATCH = false;

layout(location = 0) flat out vec4 tint;
layout(location = 1) flat out uint mirrored;

const vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

void main()
{
    WnInstance instance = wn_drawn_instance();
    vec3 position = wn_position(instance, vec3(corners[gl_VertexIndex % 6] - 0.5, 0));
    gl_Position = wn_project(wn_view_projection(), position);
    tint = unpackUnorm4x8(SHOWS_BATCH ? wn_drawn_batch() : instance.user);
    mirrored = uint(instance.mirrored);
}
