/* A random stage that is hard on occlusion culling: walls with surfaces on and just off them, and
 * clutter that is stretched, sheared, mirrored, flat, thin or tiny. */
#ifndef WINNOW_TESTS_SUPPORT_MAZE_H
#define WINNOW_TESTS_SUPPORT_MAZE_H

#include "support/flight.h"
#include "support/shapes.h"

enum { MAZE_HALF_SIZE = 40 };

typedef struct maze {
    stage *stage;
    vec3 centre;
} maze;

/* The stage has a mesh for each shape. Lasts until fixture_release. */
maze *maze_create(stage *s, rng *r, vec3 centre, uint32_t instances);

/* Adds, moves and removes a few instances or, now and then, enough to bring on a reordering. */
void maze_edit(const maze *m, rng *r);

/* Through the maze, editing it before each frame. */
flight_plan maze_flight(maze *m, uint64_t seed, uint32_t frames_a_leg);

#endif
