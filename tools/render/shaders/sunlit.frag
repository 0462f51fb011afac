#version 460

#include "surface.glsl"

void main()
{
    colour = shade(shading_normal(face_normal()), 1.0);
}
