#version 460
// The cull that engines usually write: a thread for each instance, and an atomic and a command for
// each survivor. It takes every short cut that is fair: uniform scales, a symmetric frustum, and
// loading no more of a mesh than it needs. With occlusion it runs twice, around a depth pyramid.

#include "flat_layout.h"

layout(local_size_x = FLAT_WORKGROUP) in;
layout(push_constant) uniform Push { FlatPush push; };

layout(constant_id = 0) const uint PHASE = FLAT_FRUSTUM;

#include "flat.glsl"

// Against reversed Z, by the cube around the sphere and the four texels that hold it.
bool occluded(vec3 centre, float radius)
{
    float nearest = centre.z - radius;
    if (nearest < push.z_near) {
        return false;
    }
    vec2 scale = vec2(1, -1) / push.pixel;
    vec2 size = vec2(FLAT_WIDTH, FLAT_HEIGHT);
    vec4 corners = vec4(centre.xy * scale - radius / push.pixel, centre.xy * scale + radius / push.pixel);
    vec4 near_corners = corners / nearest;
    vec4 far_corners = corners / (centre.z + radius);
    uvec2 low = uvec2(clamp(min(near_corners.xy, far_corners.xy) + size / 2, vec2(0), size - 1));
    uvec2 high = uvec2(clamp(max(near_corners.zw, far_corners.zw) + size / 2, vec2(0), size - 1));

    uint level = max(findMSB(max(high.x - low.x, high.y - low.y)), 0);
    uvec4 texel = uvec4(low, high) >> (level + 1);
    uvec2 rows = (FLAT_FIRST_ROW(level) + texel.yw) * FLAT_PITCH;
    uint farthest = min(min(push.pyramid.at[rows.x + texel.x], push.pyramid.at[rows.x + texel.z]),
                        min(push.pyramid.at[rows.y + texel.x], push.pyramid.at[rows.y + texel.z]));
    float depth = (push.z_near / nearest - push.z_near / push.z_far) / (1 - push.z_near / push.z_far);
    return depth < uintBitsToFloat(farthest);
}

void main()
{
    uint i = gl_WorkGroupID.y * gl_NumWorkGroups.x * FLAT_WORKGROUP + gl_GlobalInvocationID.x;
    if (i >= push.instance_count) {
        return;
    }
    bool was_visible = PHASE != FLAT_FRUSTUM && push.visibility.at[i] != 0;
    if (PHASE == FLAT_EARLY && !was_visible) {
        return;
    }
    uint mesh = push.instances.at[i].mesh;
    float scale = push.instances.at[i].scale;
    vec3 world = rotate(push.instances.at[i].rotation, push.meshes.at[mesh].centre) * scale +
                 push.instances.at[i].position;
    vec3 centre = to_view(world);
    float radius = push.meshes.at[mesh].radius * scale;

    bool visible = in_frustum(centre, radius);
    if (PHASE == FLAT_LATE) {
        visible = visible && !occluded(centre, radius);
        push.visibility.at[i] = uint(visible);
    }
    if (!visible || (PHASE == FLAT_LATE && was_visible)) {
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
