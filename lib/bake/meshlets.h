/* Patches of meshlets. */
#ifndef WINNOW_BAKE_MESHLETS_H
#define WINNOW_BAKE_MESHLETS_H

#include "bake/mesh.h"

/* Splits a piece's worth of triangles, all of one source. Empty after a failure. */
wn_patch wn_make_patch(wn_arena *arena, const wn_mesh_bake *mesh, wn_triangles triangles);

/* Makes room in an empty patch for all that will be added. */
bool wn_reserve_patch(wn_arena *arena, wn_patch *patch, size_t meshlets, size_t vertices,
                      size_t triangles);

/* Copies a meshlet whose counts and bounds are set. */
void wn_add_to_patch(wn_patch *patch, wn_meshlet meshlet, const uint32_t *vertices,
                     const uint8_t *corners);

#endif
