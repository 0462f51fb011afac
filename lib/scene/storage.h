/* A scene's GPU memory: sets of arrays that grow together. */
#ifndef WINNOW_SCENE_STORAGE_H
#define WINNOW_SCENE_STORAGE_H

#include "gpu/gpu.h"
#include "internal/tree.h"

/* Kernels take the last two for one array. */
enum { WN_MESH_LODS, WN_MESH_BOUNDS, WN_MESH_LOD_BOUNDS, WN_MESH_ARRAYS };

typedef struct wn_mesh_tables {
    wn_buffer *buffer;
    uint32_t capacity;
    wn_span arrays[WN_MESH_ARRAYS];
} wn_mesh_tables;

/* What a mesh takes of one of those arrays. */
size_t wn_mesh_bytes(int array);

enum {
    WN_MESHLET_SPHERES,
    WN_MESHLET_CONES,
    WN_MESHLET_RECORDS,
    WN_BUNDLE_SPHERES,
    WN_BUNDLE_CONES,
    WN_BUNDLE_SOURCES,
    WN_MESHLET_ARRAYS
};

typedef struct wn_meshlet_tables {
    wn_buffer *buffer;
    uint32_t capacity; /* Bundles. */
    wn_span arrays[WN_MESHLET_ARRAYS];
} wn_meshlet_tables;

/* What a bundle takes of one of those arrays. */
size_t wn_bundle_bytes(int array);

enum {
    WN_INSTANCE_TRANSFORMS,
    WN_INSTANCE_DETAILS,
    WN_INSTANCE_REMAINDERS, /* A scene has these three only if it uses them. */
    WN_INSTANCE_PREVIOUS,
    WN_INSTANCE_OWN_BOUNDS,
    WN_INSTANCE_ARRAYS
};

/* By instance index. Each has a buffer, since the transforms alone can fill an allocation. */
typedef struct wn_instance_arrays {
    wn_buffer *buffers[WN_INSTANCE_ARRAYS];
    uint32_t capacity;
} wn_instance_arrays;

enum {
    WN_TREE_NODES,                             /* A level each, from the leaves up. */
    WN_TREE_STALE = WN_TREE_NODES + WN_LEVELS, /* Likewise; a bit for each node. */
    WN_TREE_TAGS = WN_TREE_STALE + WN_LEVELS,
    WN_TREE_SPHERES,
    WN_TREE_ARRAYS
};

typedef struct wn_tree {
    wn_buffer *buffer;
    uint32_t capacity; /* Slots; a whole number of branches. */
    wn_span arrays[WN_TREE_ARRAYS];
} wn_tree;

/* Nodes at `level` over that many slots. Level 0 is the leaves. */
uint32_t wn_node_count(uint32_t slots, uint32_t level);

wn_result wn_mesh_tables_create(wn_context *context, uint32_t meshes, wn_mesh_tables *out);
wn_result wn_meshlet_tables_create(wn_context *context, uint32_t bundles, wn_meshlet_tables *out);
wn_result wn_instance_array_create(wn_context *context, int array, uint32_t capacity,
                                   wn_buffer **out);
wn_result wn_tree_create(wn_context *context, uint32_t slots, wn_tree *out);

/* Starts `tree` as a copy of a smaller one, or of a zeroed struct, with the rest empty. */
void wn_cmd_init_tree(VkCommandBuffer cmd, const wn_context *context, const wn_tree *tree,
                      const wn_tree *from);

#endif
