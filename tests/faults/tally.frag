#version 460
// Under additive blending, a pixel counts the triangles drawn over it.

layout(binding = 0) uniform sampler2D step_size;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texelFetch(step_size, ivec2(0), 0);
}
