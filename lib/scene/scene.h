/* A scene as the rest of the library sees it. */
#ifndef WINNOW_SCENE_SCENE_H
#define WINNOW_SCENE_SCENE_H

#include "gpu/sort.h"
#include "scene/storage.h"

#include <winnow/view.h>

typedef struct wn_scene_part {
    wn_part draw; /* Without its detail. */
    uint32_t first_bundle, meshlet_count;
    uint32_t grains; /* A bit for each finer wn_grain that it can be culled at. */
    bool double_sided;
    uint32_t first_twin; /* Of a part of a hierarchy: the bundle with its first groups. */

    /* Of a part that a hierarchy stands in for: that one's part, and how much of it can be in a
     * cut once the error of this one's LOD is tolerated. */
    uint32_t stand_in, stand_in_meshlets;
    float tolerated;
} wn_scene_part;

typedef struct wn_mesh {
    WnMeshBounds bounds;
    WnMeshBounds lod_bounds[WN_MAX_LODS];
    float errors[WN_MAX_LODS];            /* In radii. */
    uint32_t first_part[WN_MAX_LODS + 1]; /* Of each LOD, and the end of the last. */
    uint32_t lod_count;
    bool occludes;
    uint32_t facings; /* A bit for each wn_facing that an instance has ever needed. */

    /* An instance counts until the update that removes it. Sorted batches reserve `instance_room`
     * for the mesh, which stays ahead of the count. */
    uint32_t instance_count, instance_room;

    /* As of the last update. */
    uint32_t published_facings;
    uint32_t first_bucket;
} wn_mesh;

/* What the CPU keeps of an instance. Its transform and its slot live on the GPU alone. */
typedef struct wn_instance {
    uint32_t generation; /* Odd while it is live. */
    uint32_t mesh;
    uint32_t pending_move; /* Its position in the edits, plus one. */
} wn_instance;

/* What the next update applies, in this order. */
typedef struct wn_edits {
    WnAddition *additions;
    size_t addition_capacity;
    uint32_t addition_count;

    uint32_t *moved; /* See WnEditPush.targets. */
    wn_transform *moved_to;
    size_t moved_capacity, moved_to_capacity;
    uint32_t move_count;

    uint32_t *removed;
    size_t removed_capacity;
    uint32_t removal_count;
} wn_edits;

/* What the next update appends to the meshlet tables. */
typedef struct wn_new_bundles {
    char *arrays[WN_MESHLET_ARRAYS];
    size_t capacities[WN_MESHLET_ARRAYS];
    uint32_t count;
    uint32_t most_triangles; /* In a meshlet. */
    bool has_hierarchy;
} wn_new_bundles;

/* How far the slots have strayed from spatial order since they were last sorted. */
typedef struct wn_disorder {
    uint64_t turnover; /* Additions and removals. */
    uint64_t moves;
    uint64_t updates;
} wn_disorder;

/* The scene as of the last update: all that culling may read. */
typedef struct wn_published {
    wn_mesh_tables meshes;
    wn_meshlet_tables meshlets;
    wn_instance_arrays instances;
    wn_tree tree;
    WnOrigin origin;
    uint32_t mesh_count, bucket_count, instance_count;
    uint32_t bundle_count, most_meshlet_triangles;
    bool has_hierarchy;
    uint32_t slot_count;    /* Holes included. */
    uint64_t mesh_version;  /* Changes with the buckets. 0 until the first update. */
    uint64_t order_version; /* Changes when instances change slots. */
    uint64_t version;       /* Changes with anything. */
    wn_disorder disorder;
} wn_published;

/* What sorting the slots needs. A scene keeps it only if its instances move. */
typedef struct wn_reorder {
    wn_sorter sorter;
    wn_span job;
    wn_tree tree;
} wn_reorder;

struct wn_scene {
    wn_context *context;
    wn_buffer *header; /* A WnScene. */
    uint32_t expected_instances, least_expanded_triangles;
    WnOrigin origin;

    wn_mesh *meshes;
    wn_scene_part *parts;
    size_t mesh_capacity, part_capacity;
    uint32_t mesh_count, part_count;
    bool meshes_changed;
    uint64_t room_version; /* Changes with any mesh's instance_room. */
    wn_new_bundles new_bundles;

    wn_instance *instances; /* By index. */
    uint32_t *free_indices;
    size_t instance_capacity, free_capacity;
    uint32_t index_count, free_count;

    wn_edits edits;
    wn_reorder reorder;
    wn_published published;
};

/* ---- meshes.c ---- */

/* Not below the scene's mesh count, for an id that names no mesh. */
static inline uint64_t wn_mesh_index(wn_mesh_id id)
{
    return id - 1;
}

float wn_rounded_up(double value);

void wn_mesh_needs_facing(wn_scene *scene, uint32_t mesh, wn_facing facing);

/* The bucket of a published mesh that holds one LOD and facing. */
uint32_t wn_bucket_of(const wn_mesh *mesh, uint32_t lod, wn_facing facing);

/* Numbers the buckets, fills the GPU's tables and returns how many buckets there are. */
uint32_t wn_publish_meshes(wn_scene *scene, WnMeshLods *lods, WnMeshBounds *bounds);

/* ---- meshlets.c ---- */

void wn_forget_new_bundles(wn_scene *scene);

WnMeshletTables wn_meshlet_addresses(const wn_published *state);

/* ---- instances.c ---- */

/* Forgets the edits once they are recorded, and frees the removed indices for reuse. */
void wn_finish_edits(wn_scene *scene);

/* ---- reorder.c ---- */

bool wn_reorder_is_due(const wn_published *state);
wn_result wn_reorder_prepare(wn_context *context, const wn_published *state, wn_reorder *reorder);
void wn_reorder_release(wn_reorder *reorder);

/* Replaces the state's tree, which must have been refitted. */
void wn_cmd_reorder(VkCommandBuffer cmd, wn_context *context, wn_reorder *reorder,
                    wn_published *state);

/* ---- refit.c ---- */

WnInstances wn_instance_addresses(const wn_published *state);

/* Recomputes the stale nodes, or all of them, from the leaves up. It starts with a barrier. */
void wn_cmd_refit(VkCommandBuffer cmd, const wn_context *context, const wn_published *state,
                  bool everything);

#endif
