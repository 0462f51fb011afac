#version 460

#include "placement.glsl"

// See render/meshlet_marks.h.
layout(location = 2) flat out uint candidates;
layout(location = 3) out vec4 membership[PALETTE_SIZE / 4];

void main()
{
    SurfaceValues values = wn_properties(SurfaceValues);
    uint lod = place_vertex(values).lod;
    uint mark = values.meshlet_marks.at[lod * values.vertex_count + gl_VertexIndex];
    candidates = mark >> PALETTE_SIZE;
    for (uint i = 0; i < membership.length(); i++) {
        membership[i] = vec4(uvec4(mark >> 4 * i) >> uvec4(0, 1, 2, 3) & 1);
    }
}
