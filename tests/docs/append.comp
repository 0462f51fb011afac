#version 460
#include "winnow/counter.glsl"
#include "values.h"

layout(local_size_x = 256) in;
layout(push_constant) uniform Push { Values values; };

void main()
{
    if (values.heights.at[gl_GlobalInvocationID.x] > 0) {
        wn_append(values.points, vec4(gl_GlobalInvocationID, 1));
    }
}
