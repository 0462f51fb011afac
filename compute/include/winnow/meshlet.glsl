// For mesh shaders that draw a range of WN_GRAIN_MESH_TASKS. Each workgroup has one meshlet:
//
//     WnDrawnMeshlet meshlet = wn_drawn_meshlet(view);
//     SetMeshOutputsEXT(meshlet.vertex_count, meshlet.triangle_count);
//     for (uint i = gl_LocalInvocationIndex; i < meshlet.vertex_count; i += gl_WorkGroupSize.x) {
//         vec3 position = ...; // Of vertex wn_meshlet_vertex(meshlet, i).
//         gl_MeshVerticesEXT[i].gl_Position = wn_project(m, wn_position(meshlet.instance, position));
//     }
//     for (uint i = gl_LocalInvocationIndex; i < meshlet.triangle_count; i += gl_WorkGroupSize.x) {
//         gl_PrimitiveTriangleIndicesEXT[i] = wn_meshlet_triangle(meshlet, i);
//     }
//
// `view` is the range's address, which a material finds in wn_draw.view.
#ifndef WINNOW_MESHLET_GLSL
#define WINNOW_MESHLET_GLSL

#extension GL_EXT_mesh_shader : require

#include "winnow/instance.glsl"

// A mesh shader may read gl_ViewIndex only on a device with multiviewMeshShader. To draw both eyes
// at once there, define WN_MESH_MULTIVIEW.
#ifndef WN_MESH_MULTIVIEW
#undef WN_VIEW_INDEX
#define WN_VIEW_INDEX 0
#endif

struct WnDrawnMeshlet {
    WnInstance instance;
    uint number;         // Among all of the scene's meshlets.
    uint first_triangle; // Among its part's.
    uint vertex_count;   // Both counts are 0 for the few workgroups that round a grid up.
    uint triangle_count;
    WnMeshlet record;
    WnPartSource source;
};

WnDrawnMeshlet wn_drawn_meshlet(WnView view)
{
    uint n = gl_DrawID * WN_TASKS_A_COMMAND + gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    WnTask task = wn_load_task(WnTasks(view.records), min(n, view.count - 1));
    WnMeshletTables tables = view.scene.meshlets;
    WnMeshlet record = wn_load_meshlet(tables.meshlets, task.meshlet);
    uint is_real = uint(n < view.count);
    return WnDrawnMeshlet(wn_instance(view, task.position & WN_ENTRY_INDEX_MASK), task.meshlet,
                          record.first_triangle, is_real * record.vertex_count,
                          is_real * record.triangle_count, record, wn_source_of(tables, task.meshlet));
}

// What gl_VertexIndex would be: the part's base vertex is added.
uint wn_meshlet_vertex(WnDrawnMeshlet meshlet, uint vertex)
{
    return meshlet.source.meshlet_vertices.at[meshlet.record.first_vertex + vertex] + meshlet.source.base_vertex;
}

// Its corners, among the meshlet's vertices.
uvec3 wn_meshlet_triangle(WnDrawnMeshlet meshlet, uint triangle)
{
    uvec3 at = 3 * (meshlet.record.first_packed_triangle + triangle) + uvec3(0, 1, 2);
    WnWords bytes = meshlet.source.meshlet_triangles;
    return uvec3(bytes.at[at.x / 4], bytes.at[at.y / 4], bytes.at[at.z / 4]) >> at % 4 * 8 & 0xFF;
}

#endif
