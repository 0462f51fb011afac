// For vertex shaders that draw a view's output:
//
//     layout(push_constant) uniform Push { mat4 view_projection; WnView view; };
//     invariant gl_Position;
//
//     WnInstance instance = wn_instance(view, gl_InstanceIndex);
//     gl_Position = wn_project(view_projection, wn_position(instance, vertex));
//
// `view` is wn_view_address(). Positions are relative to the scene's origin.
#ifndef WINNOW_INSTANCE_GLSL
#define WINNOW_INSTANCE_GLSL

#include "winnow/layout.h"

struct WnInstance {
    uint index; // wn_instance_index() of its id.
    uint lod;
    uint user;
    bool mirrored;
    bool receives_shadows;
    mat3x4 transform; // Each column is a row of the 3x4: vec4(p, 1) * transform.
};

vec3 wn_relative(WnOrigin origin, vec3 world)
{
    precise vec3 relative = (world - origin.high.xyz) - origin.low.xyz;
    return relative;
}

mat3x4 wn_relative(WnOrigin origin, WnTransform world, vec3 remainder, bool has_remainder)
{
    precise vec3 at = wn_relative(origin, vec3(world.rows[0].w, world.rows[1].w, world.rows[2].w));
    if (has_remainder) {
        at += remainder;
    }
    return mat3x4(vec4(world.rows[0].xyz, at.x), vec4(world.rows[1].xyz, at.y),
                  vec4(world.rows[2].xyz, at.z));
}

// Every cull and every draw gets an instance's transform here, so all agree to the bit.
mat3x4 wn_relative_transform(WnOrigin origin, WnPlacements placements, uint index)
{
    vec3 remainder = vec3(0);
    if (placements.has_remainders != 0) {
        remainder = placements.remainders.at[index].translation.xyz;
    }
    return wn_relative(origin, placements.transforms.at[index], remainder, placements.has_remainders != 0);
}

WnInstance wn_decode_entry(WnScene scene, uint entry)
{
    WnInstance instance;
    instance.index = entry & WN_ENTRY_INDEX_MASK;
    instance.lod = (entry >> WN_ENTRY_LOD_SHIFT) & WN_ENTRY_LOD_MASK;
    instance.user = wn_load_detail(scene.details, instance.index).user;
    instance.mirrored = (entry & WN_ENTRY_MIRRORED) != 0;
    instance.receives_shadows = (entry & WN_ENTRY_RECEIVES_SHADOWS) != 0;
    instance.transform = wn_relative_transform(scene.origin, scene.placements, instance.index);
    return instance;
}

// The instance being drawn.
WnInstance wn_instance(WnView view, uint instance_index)
{
    return wn_decode_entry(view.scene, view.list.at[instance_index]);
}

// For a sorted range: the batch that the part has before the view's map. Materials that are mapped
// to one batch are sorted together, and this tells them apart.
uint wn_source_batch(WnView range, uint instance_index)
{
    return range.records.at[instance_index];
}

// Any live instance, by its index, at LOD 0. `scene` is wn_scene_address().
WnInstance wn_scene_instance(WnScene scene, uint index)
{
    return wn_decode_entry(scene, wn_load_tag(scene.tags, wn_load_detail(scene.details, index).slot).entry);
}

// For motion vectors: the instance with the transform that it had one update earlier, relative to the
// origin of that time, so last frame's camera applies to it. One that is new has not moved, and nor
// has any in a scene without `previous_transforms`.
WnInstance wn_previous(WnScene scene, WnInstance instance)
{
    instance.transform = wn_relative_transform(scene.previous_origin, scene.placements, instance.index);
    if (scene.has_previous != 0 && scene.previous.at[instance.index].serial == scene.serial) {
        WnPrevious was = scene.previous.at[instance.index];
        instance.transform = wn_relative(scene.previous_origin, was.transform, was.remainder, true);
    }
    return instance;
}

// Which triangle of its part a fragment belongs to, at any grain. The vertex shader hands
// wn_first_triangle(view, gl_DrawID) on as a flat output, and the fragment shader calls
// wn_source_triangle(view, first_triangle + gl_PrimitiveID).
uint wn_first_triangle(WnView view, uint draw_id)
{
    uint command = view.grain == WN_GRAIN_OF_INSTANCES ? 0 : draw_id;
    return view.records.at[(command + 1) * WN_COMMAND_WORDS - 1] * uint(view.grain != WN_GRAIN_OF_INSTANCES);
}

uint wn_source_triangle(WnView view, uint drawn_triangle)
{
    bool compacted = view.grain == WN_GRAIN_OF_TRIANGLES;
    uint source = view.source_triangles.at[compacted ? drawn_triangle : 0];
    return compacted ? source : drawn_triangle;
}

// These two are `precise`, so every shader and stage that uses them gets the same bits.
vec3 wn_position(WnInstance instance, vec3 position)
{
    mat4x3 m = transpose(instance.transform);
    precise vec3 placed = m[0] * position.x + m[1] * position.y + m[2] * position.z + m[3];
    return placed;
}

vec4 wn_project(mat4 m, vec3 position)
{
    precise vec4 clip = m[0] * position.x + m[1] * position.y + m[2] * position.z + m[3];
    return clip;
}

// Not normalised. The cofactor matrix needs no inverse, so it also serves flattened instances.
vec3 wn_normal(WnInstance instance, vec3 normal)
{
    mat4x3 m = transpose(instance.transform);
    vec3 turned = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal;
    return instance.mirrored ? -turned : turned;
}

#endif
