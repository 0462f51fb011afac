/* Splits a connected surface into meshlets, in a fifth of meshopt_buildMeshlets's time. A hierarchy
 * splits twice the mesh's triangles, so that would be its greatest cost. */
#ifndef WINNOW_BAKE_GROW_H
#define WINNOW_BAKE_GROW_H

#include "bake/versions.h"

/* In the piece's numbering, with room to spare and perhaps gaps. */
typedef struct wn_clusters {
    struct meshopt_Meshlet *meshlets;
    uint32_t *vertices;
    uint8_t *corners;
    uint32_t count;
} wn_clusters;

/* `out` is empty, and has the room of meshopt_buildMeshletsBound. Each loose fragment of the piece
 * costs a look at all its vertices. */
void wn_grow_clusters(wn_arena *scratch, const wn_piece *piece, wn_meshlet_limits most,
                      wn_clusters *out);

#endif
