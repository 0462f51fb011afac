/* The calls in which meshoptimizer 0.18 and 1.x differ. */
#ifndef WINNOW_BAKE_VERSIONS_H
#define WINNOW_BAKE_VERSIONS_H

#include "bake/paint.h"

/* The options' limits, or the nearest below that this version takes. */
typedef struct wn_meshlet_limits {
    size_t vertices, triangles;
} wn_meshlet_limits;

wn_meshlet_limits wn_usable_meshlet_limits(const wn_bake_options *options);

/* Simplifies the piece's indices in place, towards `index_count` of them. A vertex whose byte in
 * `pinned` is 1 stays. Errors are in mesh units; the one reached is returned. `paints` may be
 * NULL. From 1.0 the simplifier spares them, and counts them in its error. */
float wn_simplify_pinned(wn_arena *scratch, wn_piece *piece, const wn_paint *paints,
                         const uint8_t *pinned, uint32_t index_count, float largest_error);

/* Writes the piece's indices with its vertices merged on a grid of cells at most `cell` wide, and
 * returns their number. `out` has room for all of the piece's. */
size_t wn_simplify_sloppily(const wn_piece *piece, float cell, uint32_t *out);

/* Meshlets, each as the list of its places, one list after another. */
typedef struct wn_meshlet_places {
    wn_piece lists;
    const uint32_t *sizes;
    uint32_t count;
} wn_meshlet_places;

/* Gives each meshlet the number, below their count, of a family of about `size` that share many
 * places. There are more than `size`, and those that follow one another are near. So are the
 * families, mostly. */
void wn_partition_meshlets(wn_arena *scratch, const wn_meshlet_places *meshlets, uint32_t size,
                           uint32_t *families);

#endif
