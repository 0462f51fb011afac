#version 460

layout(location = 0) flat in vec3 hue;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(hue, 1);
}
