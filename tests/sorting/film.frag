#version 460
// From behind, film shows the opposite colour.

#include "winnow/draw.glsl"

layout(location = 0) flat in vec4 tint;
layout(location = 1) flat in uint mirrored;

layout(location = 0) out vec4 colour;

void main()
{
    if (wn_face_is_culled(mirrored != 0)) {
        discard;
    }
    colour = wn_front_facing(mirrored != 0) ? tint : vec4(1 - tint.rgb, tint.a);
}
