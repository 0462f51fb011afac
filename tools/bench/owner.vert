#version 460

#include "winnow/draw.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) flat out uint owner;

void main()
{
    WnInstance instance = wn_drawn_instance();
    gl_Position = wn_clip_position(wn_position(instance, position));
    owner = instance.index + 1;
}
