/* A small scene that takes a cull through all of its steps. It lasts until fixture_release. */
#ifndef WINNOW_TESTS_DEVICE_YARD_H
#define WINNOW_TESTS_DEVICE_YARD_H

#include "support/random.h"
#include "support/referee.h"

enum { YARD_INSTANCES = 40, YARD_VIEWS = 3 };

/* Shapes with meshlets, on both sides of a wall. */
stage *yard_create(fixture *f, rng *r);

/* Moves some instances, and replaces one. */
void yard_stir(stage *s, rng *r);

/* With occlusion. Each of the YARD_VIEWS kinds has its own grain, and the first sorts. */
shot yard_shot(stage *s, uint32_t kind);

/* That its last cull, now complete, drew some of the yard and not all. */
void assert_culled(const shot *s);

#endif
