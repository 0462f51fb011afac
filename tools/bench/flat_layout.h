/* What the flat baseline reads and writes. Read as both C and GLSL. */
#ifndef WINNOW_BENCH_FLAT_LAYOUT_H
#define WINNOW_BENCH_FLAT_LAYOUT_H

#include "winnow/layout.h"

#define FLAT_WORKGROUP 128U

#define FLAT_WIDTH 1920U
#define FLAT_HEIGHT 1080U

/* The cull's variants. */
#define FLAT_FRUSTUM 0U
#define FLAT_EARLY 1U
#define FLAT_LATE 2U
#define FLAT_PHASES 3U

/* Level 0 is half the image each way. Each level's rows follow those of the one before. */
#define FLAT_LEVELS 11U
#define FLAT_PITCH (FLAT_WIDTH / 2U)
#define FLAT_FIRST_ROW(level) (2048U - (2048U >> (level)))
#define FLAT_LAST(size, level) (((size)-1U) >> ((level) + 1U))

WN_STRUCT(FlatInstance)
{
    WN_VEC3(position);
    float scale;
    wn_vec4 rotation;
    wn_uint mesh;
    wn_uint unused[3];
};

WN_STRUCT(FlatLod)
{
    float error;
    wn_uint index_count;
    wn_uint first_index;
    wn_int base_vertex;
};

WN_STRUCT(FlatMesh)
{
    WN_VEC3(centre);
    float radius;
    wn_uint lod_count;
    wn_uint unused[3];
    FlatLod lods[8];
};

/* The instance, then a VkDrawIndexedIndirectCommand. */
WN_STRUCT(FlatCommand)
{
    wn_uint instance;
    wn_uint index_count;
    wn_uint instance_count;
    wn_uint first_index;
    wn_int base_vertex;
    wn_uint first_instance;
};

WN_ARRAY(FlatInstances, FlatInstance, 16)
WN_ARRAY(FlatMeshes, FlatMesh, 16)
WN_ARRAY(FlatCommands, FlatCommand, 8)

WN_ARRAY(FlatTriangles, uvec4, 16) /* Three corners and the instance. */

/* For the baseline inside meshes, in place of the meshes. */
WN_BLOCK(FlatPieces)
{
    WN_POINTER(WnVectors) spheres;
    WN_POINTER(WnVectors) cones;
    WN_POINTER(WnWords) indices; /* With meshlets, where the indices of each start. */
    WN_POINTER(WnWords) vertices;
    wn_uint vertex_words;
    wn_uint workgroup_bits; /* An instance has 2^this workgroups. */
    wn_uint unused[2];
};

WN_STRUCT(FlatPush)
{
    wn_vec4 view[3]; /* Rows, with +Z forward. */
    wn_vec4 sides;   /* The right plane's normal in x and z, and the top one's in y and z. */
    WN_POINTER(FlatInstances) instances;
    WN_POINTER(FlatMeshes) meshes;
    WN_POINTER(FlatCommands) commands;
    WN_POINTER(WnWords) count;
    WN_POINTER(WnWords) visibility;
    WN_POINTER(WnWords) pyramid;
    float z_near;
    float z_far;
    float pixel; /* Its height at unit distance. */
    wn_uint instance_count;
};

WN_STRUCT(FlatPyramidPush)
{
    WN_POINTER(WnWords) pyramid;
    wn_uint level;
};

#endif
