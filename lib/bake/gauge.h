/* Measures how far a simplified piece is from the piece it was made of, in mesh units.
 *
 * The simplifier's own figure is a mean distance from planes. It is blind to a thin or detached
 * shape that vanishes, to a hole that closes, and to paint. This is the Hausdorff distance between
 * the two surfaces, at sampled spots, or the error of their paint where that is greater. */
#ifndef WINNOW_BAKE_GAUGE_H
#define WINNOW_BAKE_GAUGE_H

#include "bake/nearest.h"
#include "bake/paint.h"

typedef struct wn_gauge {
    wn_crew *crew;
    wn_box_tree fine;       /* A quick gauge has its piece alone. */
    const wn_paint *paints; /* Or NULL. */
    bool quick;
    float size;
} wn_gauge;

/* Borrows the piece's arrays. False if it has no area, or on a failure. A quick gauge measures only
 * from the vertices that are lost, where a small step's worst errors are, in a fifth of the time.
 */
bool wn_make_gauge(wn_arena *arena, const wn_mesh_bake *mesh, const wn_piece *fine, bool quick,
                   wn_gauge *out);

/* `coarse` has the fine piece's vertices and indices of its own. Returns the error, which is
 * infinite if nothing is left. `blame` receives, for each fine triangle, the worst error on or
 * beside it if that is above `harmless`, and otherwise something no greater than `harmless`. */
float wn_measure(const wn_gauge *gauge, const wn_piece *coarse, float harmless, float *blame);

/* The same error, between two surfaces of the mesh's vertices. Infinite after a failure. */
float wn_measure_surfaces(const wn_mesh_bake *mesh, wn_triangles fine, wn_triangles coarse);

#endif
