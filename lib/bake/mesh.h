/* A mesh on its way through the bake, and the stages that it passes. */
#ifndef WINNOW_BAKE_MESH_H
#define WINNOW_BAKE_MESH_H

#include "bake/crew.h"
#include "bake/layout.h"

#include <float.h>

typedef struct wn_triangle {
    uint32_t corners[3];
} wn_triangle;

typedef struct wn_triangles {
    wn_triangle *at;
    uint32_t count;
} wn_triangles;

/* Vertices are numbered across the mesh, but each belongs to one source. */
typedef struct wn_vertex {
    const uint8_t *bytes; /* The host's. */
    float position[3];    /* Never -0, so that equal positions have equal bytes. */
    uint32_t source;
} wn_vertex;

/* One of the host's parts. */
typedef struct wn_source {
    const wn_bake_part *part;
    uint32_t lod, number; /* Where the host has it. */

    uint32_t lowest_index, highest_index;
    uint32_t hash;
    wn_box bounds;

    uint32_t first_vertex, vertex_count;
    uint32_t first_triangle;

    uint32_t kept_vertex_count; /* After welding, and without the unused. */
    uint32_t base_vertex;       /* In the asset. */
} wn_source;

/* The meshlets of one piece of a run. Their offsets count from the start of the piece. */
typedef struct wn_patch {
    wn_arena memory;
    wn_meshlet *meshlets;
    uint32_t *vertices;
    uint8_t *corners;
    uint32_t meshlet_count, vertex_count, triangle_count;
    wn_box bounds;

    uint32_t first_triangle;              /* In the run. */
    uint32_t first_meshlet, first_vertex; /* In the asset. */
} wn_patch;

/* A source's triangles in one LOD: a part of the asset. */
typedef struct wn_run {
    wn_arena memory;
    uint32_t source, lod;
    wn_triangles triangles;
    wn_patch *patches;
    uint32_t patch_count;

    uint32_t part, first_meshlet_triangle; /* In the asset. */
} wn_run;

/* A surface of fewer triangles is cheaper to draw whole than to cut. */
#define WN_HIERARCHY_TRIANGLES 2048U

typedef struct wn_hierarchy {
    wn_arena memory;
    wn_run *runs; /* One for each source, or none. Only their patches hold triangles. */
    wn_meshlet_link *links;
    wn_meshlet_group *groups;
    float *estimates; /* Each group's error as other builders state it, to compare with them. */
    uint32_t run_count, link_count, group_count;
    uint32_t lod_count; /* That it stands in for. With 0, it is left out of the asset. */

    uint32_t first_link, first_group; /* In the asset. */
} wn_hierarchy;

typedef struct wn_points wn_points;

typedef struct wn_mesh_bake {
    wn_crew *crew;
    const wn_layout *layout;
    const wn_bake_options *options;
    const wn_bake_mesh *input;
    uint32_t number;
    uint32_t material_count;
    wn_arena memory;
    uint64_t work_left;

    /* NULL, or an earlier mesh that differs in its materials at most. Only that one is baked. */
    const struct wn_mesh_bake *twin;

    wn_source *sources;
    uint32_t source_count;
    wn_triangles triangles; /* Of all sources. */
    wn_vertex *vertices;
    uint32_t vertex_count;

    wn_run *runs; /* In order of LOD, so the sources' own come first. */
    uint32_t run_count;
    float errors[WN_MAX_LODS];
    uint32_t lod_count;

    /* Of its own, since vertices are ordered while LODs are being added. */
    wn_arena fetch_memory;
    uint32_t *fetch_order; /* Each vertex's index in its part of the asset, or WN_UNSET. */
    wn_box bounds;
    float radius;

    wn_hierarchy hierarchy;
} wn_mesh_bake;

/* The stages, in order. Each returns wn_crew_ok. */

/* Checks the input, and lists and measures the sources. */
bool wn_survey(wn_mesh_bake *mesh);

/* For each surveyed mesh, the first that is identical to it. Also sets their twins. NULL after a
 * failure. */
uint32_t *wn_find_originals(wn_arena *arena, wn_mesh_bake *meshes, uint32_t count);

/* Makes the vertices, and a run for each source. */
bool wn_weld(wn_mesh_bake *mesh);

/* Adds the runs of coarser LODs. */
bool wn_simplify(wn_mesh_bake *mesh, const wn_points *points);

/* Makes a run's patches. */
bool wn_build_meshlets(wn_mesh_bake *mesh, wn_run *run);

/* Numbers vertices in the order that meshlets first use them, and measures the mesh. */
bool wn_order_vertices(wn_mesh_bake *mesh);

/* Grows a hierarchy from the finest LOD's meshlets, unless no group of them can be simplified. */
bool wn_build_hierarchy(wn_mesh_bake *mesh, const wn_points *points);

/* Settles how many LODs the hierarchy stands in for, once both are made. This cannot fail. */
void wn_fit_hierarchy(wn_mesh_bake *mesh);

/* In place of all stages since the survey, once the mesh's twin is finished. The mesh is left with
 * no vertices of its own. */
bool wn_borrow_from_twin(wn_mesh_bake *mesh);

/* Lays out finished meshes, in their order, as the geometry of `contents`. */
bool wn_assemble(wn_arena *arena, wn_mesh_bake *const *meshes, uint32_t count,
                 wn_asset_contents *contents);

/* Frees what any of them took. */
void wn_release_mesh(wn_mesh_bake *mesh);

static inline bool wn_wants_lods(const wn_mesh_bake *mesh)
{
    return mesh->input->lod_count == 1 && mesh->options->max_lods > 1;
}

static inline bool wn_wants_hierarchy(const wn_mesh_bake *mesh)
{
    return wn_wants_lods(mesh) && !mesh->options->no_hierarchy &&
           mesh->triangles.count >= WN_HIERARCHY_TRIANGLES;
}

/* Where `error` is tolerated everywhere. */
uint32_t wn_triangles_in_cut(const wn_hierarchy *hierarchy, float error);

static inline uint32_t wn_part_index(const wn_bake_part *part, uint32_t corner)
{
    if (!part->indices) {
        return corner;
    }
    return part->index_size == 2 ? ((const uint16_t *)part->indices)[corner]
                                 : ((const uint32_t *)part->indices)[corner];
}

static inline const uint8_t *wn_part_vertex(const wn_mesh_bake *mesh, const wn_bake_part *part,
                                            uint32_t index)
{
    return (const uint8_t *)part->vertices + (size_t)index * mesh->layout->stride;
}

#define WN_EMPTY_BOX ((wn_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline void wn_box_add(wn_box *box, const float min[3], const float max[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = WN_MIN(box->min[axis], min[axis]);
        box->max[axis] = WN_MAX(box->max[axis], max[axis]);
    }
}

static inline int wn_longest_axis(const wn_box *box)
{
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box->max[axis] - box->min[axis] > box->max[longest] - box->min[longest]) {
            longest = axis;
        }
    }
    return longest;
}

static inline float wn_longest_side(const wn_box *box)
{
    const int axis = wn_longest_axis(box);
    return box->max[axis] - box->min[axis];
}

#endif
