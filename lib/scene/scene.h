/* A scene as the rest of the library sees it. */
#ifndef WINNOW_SCENE_SCENE_H
#define WINNOW_SCENE_SCENE_H

#include "gpu/sort.h"
#include "internal/order.h"
#include "scene/extents.h"
#include "scene/inbox.h"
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

#define WN_NO_MESH UINT32_MAX

/* A mesh as of the last update. It belongs to the index, and outlasts the mesh. */
typedef struct wn_published_mesh {
    uint32_t instance_room, first_bucket;
    uint32_t facings;       /* None, once it is removed. */
    uint64_t version;       /* The scene's mesh_version at its last change; 0 before any. */
    uint64_t draws_version; /* Likewise, at the last that was to more than its room. */
    uint32_t older, newer;  /* Its neighbours in order of `version`. */
} wn_published_mesh;

typedef struct wn_mesh {
    WnMeshBounds bounds;
    WnMeshBounds lod_bounds[WN_MAX_LODS];
    float errors[WN_MAX_LODS];            /* In radii. */
    uint32_t first_part[WN_MAX_LODS + 1]; /* Of each LOD, and the end of the last. */
    uint32_t lod_count;
    bool occludes;
    bool marked;   /* Only during a call. */
    bool changed;  /* It is among the scene's changed_meshes. */
    uint32_t next; /* The base's next guise; or the next mesh that is removed, or free. */
    wn_extent parts, bundles, buckets;

    /* What a call on instances reads lies together, from here to the published room. A guise has
     * its base's parts, and no id. A base is its own. */
    uint32_t base;
    uint32_t batch; /* Of all its parts, or WN_OWN_BATCHES. */
    bool whole;     /* Nothing inside its parts is culled. */
    bool has_id;
    uint32_t generation;
    uint32_t facings; /* A bit for each wn_facing that an instance has ever needed. */

    /* Sorted batches reserve `instance_room` for the mesh, which stays ahead of the count. */
    uint32_t instance_count, instance_room;
    wn_published_mesh published;
} wn_mesh;

/* What the CPU keeps of an instance. Its transform and its slot live on the GPU alone. */
typedef struct wn_instance {
    uint32_t generation; /* Odd while it is live. */
    uint32_t traits;     /* The WN_CHANGED_TRAITS. */
} wn_instance;

/* What the next update applies, in this order. */
typedef struct wn_edits {
    wn_inbox additions;

    WnChange *changes;
    uint32_t *places; /* By index: its place among the changes, if the one there is its own. */
    size_t change_capacity, place_capacity;
    uint32_t change_count;
    uint32_t earlier_changes; /* Added to each place, so that an old one shows without a look. */

    wn_inbox moves;

    wn_transform_source *sources;
    size_t source_capacity;
    uint32_t source_count;

    uint32_t *removed;
    wn_instance_id *freed; /* The ids that their indices will have next. */
    size_t removed_capacity, freed_capacity;
    uint32_t removal_count, freed_count;
} wn_edits;

/* What the next update writes to the meshlet tables. */
typedef struct wn_new_bundles {
    char *arrays[WN_MESHLET_ARRAYS];
    size_t capacities[WN_MESHLET_ARRAYS];
    uint32_t count;
    wn_extent *places; /* Where they go, in order. */
    size_t place_count, place_capacity;
    uint32_t most_triangles; /* In a meshlet. */
    bool has_hierarchy;
} wn_new_bundles;

/* How far the slots have strayed from spatial order since their last sort began. */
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
    WnOrigin origin, previous_origin;
    bool in_motion; /* Something differs from where it was an update before. */
    bool gpu_may_mirror;
    uint32_t newest_mesh;  /* The last to have changed. */
    uint32_t bucket_count; /* Gaps included. */
    uint32_t instance_count, index_count;
    uint32_t bundle_count, most_meshlet_triangles;
    bool has_hierarchy;
    uint32_t slot_count;    /* Holes included. */
    uint64_t mesh_version;  /* Changes with any mesh. 0 until the first update. */
    uint64_t order_version; /* Changes when instances change slots. */
    uint64_t version;       /* Changes with anything. */
    wn_disorder disorder;
} wn_published;

/* The memory that sorting the slots takes. A scene keeps it only while it changes. */
typedef struct wn_reorder_memory {
    wn_sorter sorter;
    wn_tree tree; /* With the details, the draft of the scene in its new order. */
    wn_buffer *details;
} wn_reorder_memory;

/* A sort of the slots, which can take several updates. */
typedef struct wn_reorder {
    wn_reorder_memory memory;
    uint32_t stage;         /* 0 between sorts. */
    uint32_t done;          /* Slots that the stage has dealt with. */
    uint32_t keyed, sorted; /* See WnOrderPush. */
    WnSortPass pass;
} wn_reorder;

/* What one update does about the order. */
typedef struct wn_reorder_plan {
    bool begins;
    uint64_t slots; /* It may do as much as sorting that many takes. */
    wn_reorder_memory fresh;
    wn_span job;
} wn_reorder_plan;

struct wn_scene {
    wn_context *context;
    wn_buffer *header;  /* A WnScene. */
    uint64_t signature; /* XORed into ids for the host, so another scene's are stale. */
    uint32_t expected_instances, least_expanded_triangles, sorted_per_update;
    uint32_t instance_arrays; /* A bit for each that it needs. */
    WnOrigin origin;

    wn_mesh *meshes;
    wn_scene_part *parts;
    size_t mesh_capacity, part_capacity;
    uint32_t mesh_count;              /* Guises and free ones included. */
    uint32_t removed_mesh, free_mesh; /* The first of each list. */
    wn_extents used_parts, used_bundles, used_buckets;
    uint32_t bucket_debt;     /* So many must be given back before gaps are closed again. */
    uint32_t *changed_meshes; /* Since the last update. It has room for all. */
    size_t changed_capacity;
    uint32_t changed_count;
    bool meshes_changed;
    bool gpu_may_mirror; /* So every mesh needs that facing. */
    float mesh_reach;    /* No mesh's bounds go further along an axis. */
    wn_new_bundles new_bundles;

    wn_instance *instances; /* By index. */
    uint8_t *vouched;       /* Likewise: 0, or a generation that is live. See ids.c. */
    wn_instance_id *free_ids;
    size_t instance_capacity, vouched_capacity, free_capacity;
    uint32_t index_count, free_count;

    wn_edits edits;
    wn_reorder reorder;
    wn_published published;
};

/* Of a mesh's id or an instance's. */
static inline uint32_t wn_generation_of(const wn_scene *scene, uint64_t id)
{
    return (uint32_t)((id ^ scene->signature) >> 32);
}

/* ---- guises.c ---- */

static inline uint32_t wn_mesh_index(wn_mesh_id id)
{
    return (uint32_t)id - 1;
}

static inline bool wn_is_mesh(const wn_scene *scene, wn_mesh_id id)
{
    const uint32_t index = wn_mesh_index(id);
    return index < scene->mesh_count && scene->meshes[index].has_id &&
           scene->meshes[index].generation == wn_generation_of(scene, id);
}

static inline uint32_t wn_batch_of(const wn_mesh *mesh, const wn_scene_part *part)
{
    return mesh->batch == WN_OWN_BATCHES ? part->draw.batch : mesh->batch;
}

/* Taking needs room reserved. The new mesh has the contents given, but for its generation and
 * what the updates keep. */
wn_result wn_reserve_mesh(wn_scene *scene);
wn_mesh *wn_take_mesh(wn_scene *scene, const wn_mesh *contents);

/* Makes it if need be, without facings and so without draws. */
wn_result wn_find_guise(wn_scene *scene, uint32_t base, uint32_t batch, bool whole, uint32_t *out);

/* That they are meshes, with no more than `leaving` instances among them. */
wn_result wn_check_unused_meshes(const wn_scene *scene, const wn_mesh_id *ids, uint32_t count,
                                 uint64_t leaving);

/* Undoes the last wn_scene_add_mesh, if nothing else has happened since. */
void wn_take_back_mesh(wn_scene *scene, wn_mesh_id id);

/* After an update, when no view can list their draws any more. */
void wn_free_removed_meshes(wn_scene *scene);

/* ---- meshes.c ---- */

float wn_rounded_up(double value);

/* A radius of 0 means half the diagonal. */
WnMeshBounds wn_bounds_of(const wn_box *box, float given_radius);

/* ---- buckets.c ---- */

/* Here and below, `facings` has a bit for each wn_facing. */
uint32_t wn_buckets_per_lod(uint32_t facings);

/* The bucket of a published mesh that holds one LOD and facing. */
uint32_t wn_bucket_of(const wn_mesh *mesh, uint32_t lod, wn_facing facing);

/* To the changed meshes, which may change others. Nothing shows until they are published. */
wn_result wn_assign_buckets(wn_scene *scene);

/* ---- publish.c ---- */

void wn_mesh_changed(wn_scene *scene, uint32_t mesh);
void wn_mesh_needs_facings(wn_scene *scene, uint32_t mesh, uint32_t facings);

/* Gives the mirrored facing to every mesh that lacks it. */
void wn_allow_mirroring(wn_scene *scene);

/* `staged` has room for the changed ones. */
void wn_cmd_publish_meshes(VkCommandBuffer cmd, wn_scene *scene,
                           const wn_transient staged[WN_MESH_ARRAYS], wn_published *next);

/* Of the meshes that the edits have given more instances than views have room for. */
void wn_publish_rooms(wn_scene *scene, wn_published *next);

/* The oldest that has changed since that mesh_version, or WN_NO_MESH. The rest are `newer`. */
uint32_t wn_first_mesh_after(const wn_scene *scene, uint64_t version);

/* ---- meshlets.c ---- */

void wn_forget_new_bundles(wn_scene *scene);

WnMeshletTables wn_meshlet_addresses(const wn_published *state);

/* ---- instances.c ---- */

static inline uint32_t wn_mesh_of(const wn_scene *scene, wn_instance_id id)
{
    return scene->instances[wn_instance_index(id)].traits & WN_TRAIT_MESH_MASK;
}

static inline bool wn_is_live(const wn_scene *scene, wn_instance_id id)
{
    const uint32_t index = wn_instance_index(id);
    const uint32_t generation = wn_generation_of(scene, id);
    return index < scene->index_count && generation % 2 == 1 &&
           scene->instances[index].generation == generation;
}

enum { WN_LOOKAHEAD = 64 };

/* The one to prefetch for, while ids[i] is dealt with. */
static inline wn_instance_id wn_id_ahead(const wn_instance_id *ids, uint32_t i, uint32_t count)
{
    wn_prefetch(&ids[i], sizeof *ids * 4 * WN_LOOKAHEAD);
    return ids[WN_MIN(i + WN_LOOKAHEAD, count - 1)];
}

/* The id need not be valid. */
static inline void wn_prefetch_instance(const wn_scene *scene, wn_instance_id id)
{
    wn_prefetch(scene->instances, wn_instance_index(id) * sizeof(wn_instance));
}

/* Likewise. */
static inline void wn_prefetch_mesh(const wn_scene *scene, uint32_t index)
{
    wn_prefetch(scene->meshes, index * sizeof(wn_mesh) + offsetof(wn_mesh, base));
    wn_prefetch(scene->meshes, index * sizeof(wn_mesh) + offsetof(wn_mesh, published));
}

void wn_count_instance(wn_mesh *mesh);

/* ---- ids.c ---- */

/* That all are live. */
wn_result wn_check_ids(wn_scene *scene, const wn_instance_id *ids, uint32_t count);

/* Its first step, for a call that reads another array of that length before it. */
wn_result wn_check_id_count(const wn_scene *scene, const wn_instance_id *ids, uint32_t count);

/* Logs that ids[i] is stale. */
wn_result wn_refuse_id(const wn_scene *scene, const wn_instance_id *ids, uint32_t i);

/* ---- edits.c ---- */

/* What recording the edits takes. */
typedef struct wn_staged_edits {
    wn_span changes, removed;
    wn_transient extras;
} wn_staged_edits;

bool wn_has_edits(const wn_edits *edits);
uint64_t wn_move_count(const wn_edits *edits);
wn_result wn_stage_edits(wn_scene *scene, wn_staged_edits *out);

/* `next` has room for them, and counts them already. */
void wn_cmd_apply_edits(VkCommandBuffer cmd, const wn_scene *scene, const wn_published *next,
                        const wn_staged_edits *staged);

/* Forgets the edits once they are recorded, and frees the removed indices for reuse. */
void wn_finish_edits(wn_scene *scene);

/* ---- reorder.c ---- */

bool wn_reorder_is_due(const wn_scene *scene, const wn_published *state);

/* On failure too, the plan's fresh memory is the caller's to release. */
wn_result wn_plan_reorder(const wn_scene *scene, const wn_published *next, wn_reorder_plan *out);
void wn_reorder_release(wn_reorder_memory *memory);

/* The slots that have been copied to the next tree so far, which edits must keep up to date. */
WnSlots wn_draft_slots(const wn_reorder *reorder, const wn_published *state);

/* Once the sort is complete, replaces the state's tree, which must have been refitted. */
void wn_cmd_reorder(VkCommandBuffer cmd, wn_scene *scene, const wn_reorder_plan *plan,
                    wn_published *state);

/* Counts an update, and gives back the memory of a scene that has come to rest. */
void wn_reorder_tick(wn_scene *scene);

/* ---- refit.c ---- */

/* For one that the scene lacks, an address that is harmless to load from. */
VkDeviceAddress wn_instance_array(const wn_published *state, int array);

WnInstances wn_instance_addresses(const wn_published *state);
WnPlacements wn_placements(const wn_published *state);
WnSlots wn_slots(const wn_published *state);

/* What tells a WnPrevious of the state's last update. */
static inline uint32_t wn_serial(const wn_published *state)
{
    return (uint32_t)state->version & ~WN_SERIAL_NEW;
}

/* Recomputes the stale nodes, from the leaves up. It starts with a barrier. */
void wn_cmd_refit(VkCommandBuffer cmd, const wn_context *context, const wn_published *state);

#endif
