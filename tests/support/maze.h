/* A random stage that is hard on occlusion culling: walls with surfaces on and just off them, and
 * clutter that is stretched, sheared, mirrored, flat, thin or tiny. */
#ifndef WINNOW_TESTS_SUPPORT_MAZE_H
#define WINNOW_TESTS_SUPPORT_MAZE_H

#include "support/random.h"
#include "support/shapes.h"

enum { MAZE_HALF_SIZE = 40 };

typedef struct maze {
    stage *stage;
    vec3 centre;
} maze;

/* Lasts until fixture_release. */
maze *maze_create(fixture *f, rng *r, vec3 centre, uint32_t instances);

/* Adds, moves and removes a few instances or, now and then, enough to bring on a reordering. */
void maze_edit(const maze *m, rng *r);

#endif
