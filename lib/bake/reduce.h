/* Simplifies one piece, and holds the simplifier to what is measured. */
#ifndef WINNOW_BAKE_REDUCE_H
#define WINNOW_BAKE_REDUCE_H

#include "bake/pieces.h"

/* Errors are in mesh units. */
typedef struct wn_reduction {
    double share;           /* Of the triangles, to keep. */
    float largest_estimate; /* The simplifier stops there, by its own reckoning. */
    float harmless_error;   /* No triangle is kept only to get below it. */
    bool quick;             /* See wn_make_gauge. */
} wn_reduction;

typedef struct wn_reduced {
    float error;    /* As wn_measure finds it. */
    float estimate; /* The simplifier's. */
} wn_reduced;

/* Gives the piece fewer indices, in `arena`, or leaves it be at no error. A vertex whose byte in
 * `pinned` is 1 stays, and more may be pinned. */
wn_reduced wn_reduce(wn_arena *arena, const wn_mesh_bake *mesh, wn_piece *piece, uint8_t *pinned,
                     wn_reduction goal);

#endif
