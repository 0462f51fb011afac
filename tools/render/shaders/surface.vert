#version 460

#include "push.h"
#include "winnow/instance.glsl"

// Direct draws pass the instance's own index as firstInstance; culled ones, a place in the list.
layout(constant_id = 0) const bool DIRECT = false;

layout(push_constant) uniform Push { SurfacePush push; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec3 from_eye; // The scene's origin is at the eye.
layout(location = 1) out vec3 world_normal;
invariant gl_Position;

void main()
{
    WnInstance instance = DIRECT ? wn_scene_instance(push.scene, gl_InstanceIndex)
                                 : wn_instance(push.view, gl_InstanceIndex);
    mat4 view_projection = mat4(push.view_projection[0], push.view_projection[1],
                                push.view_projection[2], push.view_projection[3]);
    vec3 placed = wn_position(instance, position);
    gl_Position = wn_project(view_projection, placed);
    from_eye = placed;

    vec3 turned = wn_normal(instance, normal);
    world_normal = dot(turned, turned) > 0.0 ? normalize(turned) : vec3(0.0);
}
