#version 460

#include "winnow/draw.glsl"

#include "values.h"

layout(location = 0) out vec3 tint;

void main()
{
    const vec2 corners[] = {{0.1, 0.1}, {0.1, 0.9}, {0.9, 0.9}, {0.9, 0.1}};
    vec4 tile = wn_properties(Values).tiles.elements.at[gl_InstanceIndex];
    vec2 place = (tile.xy + corners[gl_VertexIndex]) / vec2(COLUMNS, ROWS);
    gl_Position = vec4(2 * place - 1, 0, 1);
    tint = 0.55 + 0.45 * cos(radians(360 * tile.z + vec3(0, 120, 240)));
}
