/* What a batch draws, an instance's part at a time, and what sorting on the CPU says it should. */
#ifndef WINNOW_TESTS_SORTING_SEQUENCE_H
#define WINNOW_TESTS_SORTING_SEQUENCE_H

#include "support/random.h"
#include "support/stage.h"

/* Of a lattice. Each part has its own `first`, which grows through a LOD. */
enum { BLENDED, OPAQUE, UNSORTED, LATTICE_BATCHES };

/* Positions are whole numbers, so floats compare their distances exactly, and many are equal. The
 * meshes are off-centre, with three LODs of up to five parts, and a third of the instances are
 * mirrored. They can be culled, but not drawn. */
stage *lattice_create(fixture *f, rng *r, uint32_t meshes, uint32_t instances);
void lattice_add(world *w, rng *r, uint32_t instances);
void lattice_add_mesh(stage *s, rng *r, uint32_t *next_first);

/* Two shots that differ only in that the first sorts BLENDED and OPAQUE, and may have a finer
 * grain. They draw nothing, and their depth images hold a fog. */
typedef struct twins {
    shot shots[2];
    camera_desc camera;
} twins;

twins twins_create(stage *s, wn_view_desc desc);

/* The eye stays at the scene's origin. */
void twins_aim(twins *t, camera_desc camera, double fog_distance);

/* In the open frame, once both are culled. Checks every batch in every phase, the statistics and
 * the gathered survivors, and gives the sorted view's statistics. */
wn_view_stats assert_sorted(const twins *t);

#endif
