#version 460
// The cull that engines usually write: a thread for each instance, and an atomic and a command for
// each survivor. It takes every short cut that is fair: uniform scales, a symmetric frustum, and
// loading no more of a mesh than it needs.

#include "flat_layout.h"

layout(local_size_x = FLAT_WORKGROUP) in;
layout(push_constant) uniform Push { FlatPush push; };

vec3 rotate(vec4 q, vec3 v)
{
    return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main()
{
    uint i = gl_WorkGroupID.y * gl_NumWorkGroups.x * FLAT_WORKGROUP + gl_GlobalInvocationID.x;
    if (i >= push.instance_count) {
        return;
    }
    uint mesh = push.instances.at[i].mesh;
    float scale = push.instances.at[i].scale;
    vec3 world = rotate(push.instances.at[i].rotation, push.meshes.at[mesh].centre) * scale +
                 push.instances.at[i].position;
    vec3 centre = vec4(world, 1) * mat3x4(push.view[0], push.view[1], push.view[2]);
    float radius = push.meshes.at[mesh].radius * scale;

    bool visible = centre.z * push.sides.y - abs(centre.x) * push.sides.x > -radius &&
                   centre.z * push.sides.w - abs(centre.y) * push.sides.z > -radius &&
                   centre.z + radius > push.z_near && centre.z - radius < push.z_far;
    if (!visible) {
        return;
    }

    float tolerance = max(length(centre) - radius, 0) * push.pixel / scale;
    uint chosen = 0;
    for (uint lod = 1; lod < push.meshes.at[mesh].lod_count; lod++) {
        chosen = push.meshes.at[mesh].lods[lod].error < tolerance ? lod : chosen;
    }
    FlatLod lod = push.meshes.at[mesh].lods[chosen];
    push.commands.at[atomicAdd(push.count.at[0], 1)] =
        FlatCommand(i, lod.index_count, 1, lod.first_index, lod.base_vertex, 0);
}
