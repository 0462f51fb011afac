#version 460
// Reports instances' transforms as a vertex shader would get them, a workgroup for each.

#include "winnow/instance.glsl"

#include "whereabouts.h"

layout(local_size_x = 2) in;
layout(push_constant) uniform Push { Whereabouts values; };

void main()
{
    WnInstance now = wn_scene_instance(values.scene, values.indices.at[gl_WorkGroupID.x]);
    mat3x4 rows = gl_LocalInvocationID.x == 0 ? now.transform : wn_previous(values.scene, now).transform;
    values.found.at[gl_GlobalInvocationID.x] = WnTransform(vec4[](rows[0], rows[1], rows[2]));
}
