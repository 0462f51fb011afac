#version 460

layout(binding = 2) uniform sampler2D image;
layout(location = 0) flat in uint answer;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texelFetch(image, ivec2(answer & 0xFFu, 0), 0);
}
