#version 460

#include "winnow/counter.glsl"

#include "values.h"

layout(local_size_x = WORKGROUP_SIDE, local_size_y = WORKGROUP_SIDE) in;
layout(push_constant) uniform Push { Values values; };

void main()
{
    uvec2 cell = gl_GlobalInvocationID.xy;
    if (HAS_TILE(cell.x, cell.y)) {
        wn_append(values.tiles, vec4(cell, float(cell.x ^ cell.y) / 128, 0));
    }
}
