#version 460

#include "winnow/draw.glsl"

layout(location = 0) in vec3 position;
invariant gl_Position;

void main()
{
    gl_Position = wn_clip_position(wn_position(wn_drawn_instance(), position));
}
