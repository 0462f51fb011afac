#version 460

layout(location = 0) flat in vec3 normal;
layout(location = 0) out vec4 colour;

void main()
{
    float sun = max(dot(normalize(normal), vec3(0.8, 0.6, 0)), 0);
    colour = vec4(vec3(0.9, 0.6, 0.3) * (0.2 + 0.8 * sun), 1);
}
