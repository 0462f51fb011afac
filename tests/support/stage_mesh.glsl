// The body of a stage's mesh shader, for meshlets within the baker's default limits.
#include "winnow/draw.glsl"
#include "winnow/meshlet.glsl"

#include "stage_vertices.h"

layout(local_size_x = 32) in;
layout(triangles, max_vertices = 64, max_primitives = 124) out;

out gl_MeshPerVertexEXT { invariant vec4 gl_Position; } gl_MeshVerticesEXT[];

#define FOR_EACH_OUTPUT(i, count) for (uint i = gl_LocalInvocationIndex; i < (count); i += gl_WorkGroupSize.x)

WnDrawnMeshlet emit_meshlet()
{
    WnDrawnMeshlet meshlet = wn_drawn_meshlet(wn_draw.view);
    SetMeshOutputsEXT(meshlet.vertex_count, meshlet.triangle_count);
    WnWords words = wn_properties(StageVertices).words;
    FOR_EACH_OUTPUT(i, meshlet.vertex_count) {
        uint at = wn_meshlet_vertex(meshlet, i) * wn_properties(StageVertices).size / 4;
        vec3 position = uintBitsToFloat(uvec3(words.at[at], words.at[at + 1], words.at[at + 2]));
        gl_MeshVerticesEXT[i].gl_Position = wn_clip_position(wn_position(meshlet.instance, position));
    }
    FOR_EACH_OUTPUT(i, meshlet.triangle_count) {
        gl_PrimitiveTriangleIndicesEXT[i] = wn_meshlet_triangle(meshlet, i);
    }
    return meshlet;
}
