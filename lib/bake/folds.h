/* The simplifier does not mind topology, so now and then it leaves an edge with four triangles. */
#ifndef WINNOW_BAKE_FOLDS_H
#define WINNOW_BAKE_FOLDS_H

#include "bake/pieces.h"

/* What all attempts at one piece share. Edges are between places, so that seams do not hide them.
 */
typedef struct wn_folds {
    const wn_piece *fine;
    uint32_t *place_of; /* For each vertex. */
    bool *spared;       /* For each place. Few pieces need it, so it is filled on demand. */
    bool knows_spared;
} wn_folds;

bool wn_prepare_folds(wn_arena *arena, const wn_piece *fine, wn_folds *out);

/* Drops the fins from `coarse`: pairs of triangles, back to back, on such an edge. Any such edge
 * that is left is a pinch; for those it returns true, and pins enough of `fine` that simplifying it
 * again cannot repeat them. Where `fine` has such edges itself, as a double-sided sheet does, it
 * leaves them be. */
bool wn_undo_folds(wn_crew *crew, wn_folds *folds, wn_piece *coarse, uint8_t *pinned);

#endif
