#version 460

#include "surface.glsl"

layout(location = 2) flat in uint candidates;
layout(location = 3) in vec4 membership[PALETTE_SIZE / 4];

const vec3 palette[PALETTE_SIZE] = PALETTE;

// Membership stays at 1 across the triangle only for a meshlet that has all three corners.
void main()
{
    vec3 albedo = palette[0];
    float best = -1.0;
    for (uint i = 0; i < PALETTE_SIZE; i++) {
        float share = membership[i / 4][i % 4];
        if ((candidates >> i & 1) != 0 && share > best) {
            best = share + 1e-4; // So that rounding does not settle a tie, pixel by pixel.
            albedo = palette[i];
        }
    }
    colour = shade(albedo, shading_normal(face_normal()), 1.0);
}
