/* Where pieces of a surface meet. Each can be simplified apart, as long as it leaves that alone. */
#ifndef WINNOW_BAKE_RIMS_H
#define WINNOW_BAKE_RIMS_H

#include "bake/points.h"
#include "bake/reduce.h"

/* What a place becomes when a second piece claims it. A pinned one stays, but two pieces may then
 * join the same two of them, and that edge has four triangles. A guarded one keeps its triangles
 * too, which rules that out. */
#define WN_PINNED (WN_UNSET - 1)
#define WN_GUARDED (WN_UNSET - 2)

typedef struct wn_rims {
    const wn_points *points;
    uint32_t *owners; /* For each place: WN_UNSET, its piece, or one of the above. May be NULL. */
} wn_rims;

static inline uint32_t *wn_owner_of(const wn_rims *rims, uint32_t vertex)
{
    return &rims->owners[rims->points->place_of[vertex]];
}

static inline bool wn_is_on_rim(const wn_rims *rims, uint32_t vertex)
{
    return *wn_owner_of(rims, vertex) >= WN_GUARDED;
}

/* All pieces may claim at once. */
static inline void wn_claim(const wn_rims *rims, uint32_t vertex, uint32_t piece, uint32_t if_taken)
{
    uint32_t *owner = wn_owner_of(rims, vertex);
    if (wn_atomic_load(owner) != piece && !wn_atomic_replace(owner, WN_UNSET, piece)) {
        wn_atomic_store(owner, if_taken);
    }
}

/* wn_reduce for one piece's triangles, which are of points. Those that replace them are in
 * `arena`, and in the same order. */
wn_reduced wn_reduce_within_rim(wn_arena *arena, const wn_rims *rims, wn_reduction goal,
                                wn_triangles *triangles);

#endif
