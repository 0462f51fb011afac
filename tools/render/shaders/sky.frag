#version 460

#include "daylight.glsl"

layout(location = 0) in vec3 ray;

layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(sky(normalize(ray)), 1.0);
}
