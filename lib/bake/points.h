/* The mesh as the simplifier sees it.
 *
 * Vertices that differ only in normals and tangents are one point, so such splits neither open nor
 * pin a flat-shaded mesh. What is left split is a seam between parts, UVs or colours, and the
 * simplifier moves both sides of a seam together. A point goes by the number of its first vertex.
 */
#ifndef WINNOW_BAKE_POINTS_H
#define WINNOW_BAKE_POINTS_H

#include "bake/mesh.h"

struct wn_points {
    const wn_mesh_bake *mesh;
    uint32_t *point_of; /* For each vertex. */
    uint32_t *place_of; /* For each vertex, the first at the same position. */

    /* A list for each point, in no fixed order, of its vertices that are in use. */
    uint32_t *first_member;
    uint32_t *next_member;

    wn_triangles finest;
};

bool wn_find_points(wn_arena *arena, const wn_mesh_bake *mesh, wn_points *out);

/* Turns triangles of points into triangles of vertices, in place. */
bool wn_choose_vertices(const wn_points *points, wn_triangles triangles);

#endif
