#version 460

layout(location = 0) flat in uint owner;
layout(location = 0) out vec4 colour;

void main()
{
    colour = unpackUnorm4x8(owner);
}
