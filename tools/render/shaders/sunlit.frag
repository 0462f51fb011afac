#version 460

#include "surface.glsl"

layout(location = 2) flat in vec3 albedo;

void main()
{
    colour = shade(albedo, shading_normal(face_normal()), 1.0);
}
