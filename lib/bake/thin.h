/* One step down a LOD chain. */
#ifndef WINNOW_BAKE_THIN_H
#define WINNOW_BAKE_THIN_H

#include "bake/points.h"

typedef struct wn_thinning {
    uint32_t lod;        /* The one being made. */
    double share;        /* Of the triangles, to keep. */
    float largest_error; /* In mesh units. */
} wn_thinning;

/* Replaces `surface`, whose triangles are of points, with fewer in `arena`, or with none after a
 * failure. Returns the error of this step alone. */
float wn_thin(wn_arena *arena, wn_mesh_bake *mesh, const wn_points *points, wn_thinning goal,
              wn_triangles *surface);

#endif
