/* One step down a LOD chain. */
#ifndef WINNOW_BAKE_THIN_H
#define WINNOW_BAKE_THIN_H

#include "bake/points.h"
#include "bake/reduce.h"

/* Replaces `surface`, whose triangles are of points, with fewer in `arena` for the mesh's next LOD,
 * or with none after a failure. Returns the measured error of this step alone. */
float wn_thin(wn_arena *arena, wn_mesh_bake *mesh, const wn_points *points, wn_reduction goal,
              wn_triangles *surface);

#endif
