#version 460

layout(location = 0) in vec3 position;
layout(location = 1) flat in uint paint;
layout(location = 0) out vec4 colour;

void main()
{
    vec3 normal = normalize(cross(dFdy(position), dFdx(position)));
    float sun = max(dot(normal, vec3(0.48, 0.6, 0.64)), 0);
    colour = vec4(unpackUnorm4x8(paint).rgb * (0.2 + 0.8 * sun), 1);
}
