/* A hierarchy of meshlets while it grows, and the steps that grow it. */
#ifndef WINNOW_BAKE_HIERARCHY_H
#define WINNOW_BAKE_HIERARCHY_H

#include "bake/points.h"

/* A meshlet, where it lies in its patch. */
typedef struct wn_node {
    const wn_meshlet *meshlet;
    const uint32_t *vertices;
    const uint8_t *corners;
    const struct wn_family *maker; /* NULL for one of the finest LOD. */
    uint32_t source;
} wn_node;

typedef struct wn_nodes {
    wn_node *at;
    uint32_t count;
} wn_nodes;

/* Neighbouring meshlets, which may be of several sources. It becomes a group of the asset if it can
 * be simplified. Otherwise its members try again in the next level, with other neighbours. */
typedef struct wn_family {
    wn_arena memory;
    wn_nodes members; /* In order of source. */

    bool replaced;
    wn_nodes heirs;
    wn_meshlet_group group;
    float estimate; /* The greatest of the simplifier's own errors, here or in any ancestor. */
    uint32_t number;
} wn_family;

typedef struct wn_level {
    wn_family *families; /* Neighbours here are mostly neighbours in space. */
    uint32_t count;
} wn_level;

static inline wn_node wn_node_of(const wn_patch *patch, uint32_t meshlet, uint32_t source,
                                 const wn_family *maker)
{
    const wn_meshlet *m = &patch->meshlets[meshlet];
    return (wn_node){m, &patch->vertices[m->first_vertex],
                     &patch->corners[3 * (size_t)m->first_triangle], maker, source};
}

static inline uint32_t wn_triangles_in(wn_nodes nodes)
{
    uint32_t count = 0;
    for (uint32_t n = 0; n < nodes.count; n++) {
        count += nodes.at[n].meshlet->triangle_count;
    }
    return count;
}

/* Deals copies of the nodes into families, along other lines for each `turn`. None after a failure.
 */
wn_level wn_gather_families(wn_arena *arena, const wn_points *points, wn_nodes nodes,
                            uint32_t turn);

/* Replaces each family that it can. Together they are the mesh's whole surface. */
bool wn_coarsen(wn_mesh_bake *mesh, const wn_points *points, wn_level level);

/* Copies everything into mesh->hierarchy, whose group_count is set. */
bool wn_flatten(wn_mesh_bake *mesh, const wn_level *levels, uint32_t level_count, wn_nodes roots);

#endif
