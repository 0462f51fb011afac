/* Random meshes, instances and cameras, as awkward as the API allows. Positions are drawn from a
 * cube about the world's origin. */
#ifndef WINNOW_TESTS_SUPPORT_SCATTER_H
#define WINNOW_TESTS_SUPPORT_SCATTER_H

#include "support/camera.h"
#include "support/random.h"
#include "support/world.h"

enum { SCATTER_BATCHES = 5 };

/* Cubes, rods and plates, some off-centre, with up to 8 LODs of up to 3 parts. Their draw arguments
 * are arbitrary: cull them, but do not draw them. */
void scatter_meshes(world *w, rng *r, uint32_t count);

/* Turned, and often stretched, sheared, mirrored or flat. */
wn_transform random_transform(const world *w, rng *r, double half_size);

wn_instance_desc random_instance(const world *w, rng *r, double half_size);
void scatter_instances(world *w, rng *r, uint32_t count, double half_size);

/* A new world with the above in it. */
world *scatter_world(fixture *f, rng *r, uint32_t meshes, uint32_t instances, double half_size);

/* Any pose and any kind of projection, with the options at their defaults. */
wn_camera random_camera(rng *r, double half_size);

#endif
