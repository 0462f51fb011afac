#version 460

#include "values.h"
#include "winnow/draw.glsl"

layout(location = 0) flat out vec4 tint;

void main()
{
    uint end = gl_VertexIndex & 1;
    uint corner = gl_VertexIndex >> 1 & 3;
    uint ring = gl_VertexIndex >> 3;
    float along = end; // Past the last ring come the edges.
    if (ring < FRUSTUM_RINGS) {
        along = ring == 0 ? 0.0 : exp2(1.0 - ring);
        corner = (corner + end) & 3;
    }
    FrustumValues frustum = wn_properties(FrustumValues);
    gl_Position = wn_clip_position(mix(frustum.corners[0][corner], frustum.corners[1][corner], along).xyz);
    tint = frustum.colour;
}
