#version 460
#include "winnow/instance.glsl"

layout(push_constant) uniform Push {
    mat4 view_projection;
    WnView view;
};

layout(location = 0) in vec3 corner;
layout(location = 0) out vec3 position;
layout(location = 1) flat out uint paint;

void main()
{
    WnInstance instance = wn_instance(view, gl_InstanceIndex);
    position = wn_position(instance, corner);
    paint = instance.user;
    gl_Position = view_projection * vec4(position, 1);
}
