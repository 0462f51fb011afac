#version 460
#include "winnow/draw.glsl"

layout(location = 0) flat out vec3 normal;
invariant gl_Position;

void main()
{
    const vec3 base[] = {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}};
    int face = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    vec3 position = corner == 2 ? vec3(0, 1, 0) : base[(face + corner) % 4];

    WnInstance instance = wn_drawn_instance();
    normal = wn_normal(instance, base[face] + base[(face + 1) % 4] + vec3(0, 1, 0));
    gl_Position = wn_clip_position(wn_position(instance, position));
}
