#version 460

#include "values.h"
#include "winnow/draw.glsl"

layout(location = 0) in vec3 corner;
layout(location = 0) out vec3 position;

void main()
{
    Box box = wn_properties(Values).box;
    position = box.centre + corner * box.half_size;
    gl_Position = wn_clip_position(position);
}
