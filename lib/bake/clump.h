/* The tail of a LOD chain that topology holds up. Collapsing edges keeps every handle and every
 * loose piece, so a carved or leafy mesh stalls at hundreds of triangles however far away it is. */
#ifndef WINNOW_BAKE_CLUMP_H
#define WINNOW_BAKE_CLUMP_H

#include "bake/pieces.h"
#include "bake/points.h"

/* Merges the points of each part on a grid of cells at most `cell` wide. Gives
 * none if two parts touch, as a crack would open between them, or after a failure. */
wn_triangles wn_clump(wn_arena *arena, const wn_points *points, const wn_groups *parts, float cell);

#endif
