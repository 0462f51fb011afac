#version 460
// Culling inside meshes as engines usually write it: a thread for each meshlet or triangle of each
// instance, and an atomic for each survivor. It takes the short cuts of flat.comp.

#include "flat_layout.h"

layout(local_size_x = FLAT_WORKGROUP) in;
layout(push_constant) uniform Push { FlatPush push; };

layout(constant_id = 0) const bool TRIANGLES = false;

#include "flat.glsl"

vec3 seen(FlatInstance instance, vec3 point)
{
    return to_view(rotate(instance.rotation, point) * instance.scale + instance.position);
}

void cull_meshlet(FlatPieces pieces, FlatInstance instance, uint i, uint meshlet)
{
    vec4 sphere = pieces.spheres.at[meshlet];
    vec4 cone = pieces.cones.at[meshlet];
    vec3 centre = seen(instance, sphere.xyz);
    vec3 axis = vec4(rotate(instance.rotation, cone.xyz), 0) * mat3x4(push.view[0], push.view[1], push.view[2]);
    float radius = sphere.w * instance.scale;
    if (in_frustum(centre, radius) && dot(centre, axis) <= cone.w * length(centre) + radius) {
        uint first = pieces.indices.at[meshlet];
        uint count = pieces.indices.at[meshlet + 1] - first;
        push.commands.at[atomicAdd(push.count.at[0], 1)] = FlatCommand(i, count, 1, first, 0, 0);
    }
}

void cull_triangle(FlatPieces pieces, FlatInstance instance, uint i, uint triangle)
{
    uvec3 corners;
    mat3x2 pixels;
    for (uint c = 0; c < 3; c++) {
        corners[c] = pieces.indices.at[3 * triangle + c];
        uint at = corners[c] * pieces.vertex_words;
        WnWords words = pieces.vertices;
        vec3 view = seen(instance, uintBitsToFloat(uvec3(words.at[at], words.at[at + 1], words.at[at + 2])));
        pixels[c] = view.xy / (view.z * push.pixel) + vec2(FLAT_WIDTH, FLAT_HEIGHT) / 2 - 0.5;
    }
    vec2 u = pixels[1] - pixels[0];
    vec2 v = pixels[2] - pixels[0];
    vec2 first = max(ceil(min(pixels[0], min(pixels[1], pixels[2])) - 1.0 / 256), 0);
    vec2 last = min(floor(max(pixels[0], max(pixels[1], pixels[2])) + 1.0 / 256), vec2(FLAT_WIDTH, FLAT_HEIGHT) - 1);
    if (u.x * v.y > u.y * v.x && all(lessThanEqual(first, last))) {
        FlatTriangles(push.commands).at[atomicAdd(push.count.at[0], 1)] = uvec4(corners, i);
    }
}

// Each instance has a whole number of workgroups.
void main()
{
    FlatPieces pieces = FlatPieces(push.meshes);
    uint workgroup = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint i = workgroup >> pieces.workgroup_bits;
    uint piece = (workgroup - (i << pieces.workgroup_bits)) * FLAT_WORKGROUP + gl_LocalInvocationIndex;
    if (i < push.instance_count && TRIANGLES) {
        cull_triangle(pieces, push.instances.at[i], i, piece);
    } else if (i < push.instance_count) {
        cull_meshlet(pieces, push.instances.at[i], i, piece);
    }
}
