/* Bounds that hold for every vertex, even after it has moved by `tolerance`. */
#ifndef WINNOW_BAKE_BOUNDS_H
#define WINNOW_BAKE_BOUNDS_H

#include "bake/pieces.h"

/* Sets the sphere and cone of a meshlet of `piece`, whose counts are set. */
void wn_bound_meshlet(wn_meshlet *meshlet, const wn_piece *piece, const uint32_t *vertices,
                      const uint8_t *corners, float tolerance);

wn_box wn_bound_piece(const wn_piece *piece);

/* Around the patches of some runs; all zero if there are none. */
wn_box wn_bound_runs(const wn_run *runs, uint32_t count, float tolerance);

#endif
