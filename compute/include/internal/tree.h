/* The scene's tree. Read as both C and GLSL.
 *
 * The tree is implicit: a leaf bounds 64 consecutive slots, a branch 64 leaves and a trunk 64
 * branches. Zeroed memory is an empty slot or node, and every level is padded to a whole parent. */
#ifndef WINNOW_INTERNAL_TREE_H
#define WINNOW_INTERNAL_TREE_H

#include "winnow/layout.h"

#define WN_FANOUT 64U
#define WN_FANOUT_BITS 6U
#define WN_LEVELS 3U
#define WN_SLOTS_PER_BRANCH (1U << 12)
#define WN_SLOTS_PER_TRUNK (1U << 18)
#define WN_MAX_TRUNKS 512U
#define WN_MAX_SLOTS (WN_MAX_TRUNKS * WN_SLOTS_PER_TRUNK)

/* A radius is rounded up to 16 bits of mantissa, and its low byte holds the LOD bias. */
#define WN_BIAS_MASK 0xFFU
#define WN_BIAS_ZERO 128
#define WN_BIAS_STEPS 16

WN_STRUCT(WnNode)
{
    WN_VEC3(centre);
    float largest_radius; /* Of any instance below. */
    WN_VEC3(extent);
    wn_uint layers; /* A bit for each layer below; none when the node is empty. */
};

/* All that choosing a LOD and a bucket reads. A bucket is one mesh, LOD and facing. */
WN_STRUCT(WnMeshLods)
{
    wn_vec4 errors_1_to_4; /* In radii. Infinite for LODs that the mesh lacks. */
    WN_VEC3(errors_5_to_7);
    wn_uint buckets; /* Its first bucket, a flag, and how many facings a LOD has. */
};
#define WN_FACINGS_SHIFT 30U
#define WN_MESH_OCCLUDES 0x20000000U /* Some part of it writes depth. */
#define WN_FIRST_BUCKET_MASK 0x1FFFFFFFU

/* The table has each mesh's own, and then for each mesh those of its eight LODs. */
WN_STRUCT(WnMeshBounds)
{
    WN_VEC3(centre);
    float radius;
    WN_VEC3(extent);
    float unused;
};

WN_ARRAY(WnSpheres, wn_vec4, 16)
WN_ARRAY(WnNodes, WnNode, 16)
WN_ARRAY(WnMeshLodsArray, WnMeshLods, 16)
WN_ARRAY(WnMeshBoundsArray, WnMeshBounds, 16)

WN_STRUCT(WnInstances)
{
    WN_POINTER(WnSpheres) spheres;
    WN_POINTER(WnTags) tags;
    WN_POINTER(WnTransforms) transforms;
    WN_POINTER(WnDetails) details;
    WN_POINTER(WnMeshBoundsArray) bounds;
};

WN_STRUCT(WnRefitPush)
{
    WnInstances instances;
    WN_POINTER(WnNodes) children; /* Unused for leaves. */
    WN_POINTER(WnNodes) nodes;
    WN_POINTER(WnWords) stale;
    WN_POINTER(WnWords) stale_parents;
    wn_uint level;
    wn_uint child_count;
};

#endif
