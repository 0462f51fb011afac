#version 460

#include "winnow/draw.glsl"

#include "values.h"

layout(location = 0) out vec2 corner;
layout(location = 1) flat out uint lod;

void main()
{
    Values values = wn_properties(Values);
    WnInstance instance = wn_decode_entry(values.scene, values.survivors.at[gl_InstanceIndex]);
    corner = 2 * vec2(gl_VertexIndex / 2, gl_VertexIndex % 2) - 1;
    lod = instance.lod;
    vec2 on_the_ground = wn_position(instance, vec3(corner.x, 0, corner.y) / 2).xz;
    gl_Position = vec4(2 * on_the_ground / vec2(COLUMNS, ROWS) - 1, 0, 1);
}
