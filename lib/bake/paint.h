/* What colours a surface, and how far off, as a distance, a coarser triangle's paint is. */
#ifndef WINNOW_BAKE_PAINT_H
#define WINNOW_BAKE_PAINT_H

#include "bake/pieces.h"
#include "bake/vectors.h"

enum { WN_PAINT_UV = 0, WN_PAINT_COLOUR = 2, WN_PAINT_CHANNELS = 6 };

typedef struct wn_paint {
    float channels[WN_PAINT_CHANNELS]; /* Interpolated over a triangle. */
    uint32_t source;
    float island_radius; /* Of all that is joined to it without crossing a seam. */
} wn_paint;

/* For each of the piece's vertices. NULL if the mesh is all alike, or after a failure. */
wn_paint *wn_read_paints(wn_arena *arena, const wn_mesh_bake *mesh, const wn_piece *piece);

/* A place on a triangle: its first corner, plus `u` and `v` of the sides that leave it. */
typedef struct wn_weights {
    double u, v;
} wn_weights;

wn_paint wn_paint_at(const wn_paint *paints, wn_triangle triangle, wn_weights at);

/* How a triangle lies about a position. */
typedef struct wn_projection {
    wn_vector sides[2]; /* From the first corner to the others. */
    wn_vector offset;   /* From the first corner to the position. */
    wn_weights nearest;
} wn_projection;

/* Squared, of showing `triangle` where `wanted` was. */
double wn_paint_error(const wn_paint *paints, wn_triangle triangle, const wn_projection *projection,
                      const wn_paint *wanted);

#endif
