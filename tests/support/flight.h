/* Flies a seeded camera through a stage with frames in flight, and has every picture refereed.
 * A flight's legs take it through each kind of image, viewport and projection in turn.
 *
 * WINNOW_TEST_LAPS=N, up to 100, flies that many laps of the legs. Z changes direction with each.
 */
#ifndef WINNOW_TESTS_SUPPORT_FLIGHT_H
#define WINNOW_TESTS_SUPPORT_FLIGHT_H

#include "support/random.h"
#include "support/referee.h"

typedef struct flight_plan {
    const char *name;
    uint64_t seed;
    stage *stage;
    wn_grain grain;

    vec3 centre, half_size; /* Of the box in the world that the camera jumps about in. */
    double range;           /* About how far there is anything to see. */
    bool level;             /* Whether the camera keeps roughly upright. */
    bool inward;            /* Whether it turns roughly to the centre at each cut. */
    uint32_t frames_a_leg;

    /* Optional: changes the scene before each frame. */
    void (*edit)(void *user, rng *r);
    void *user;
} flight_plan;

typedef struct flight_log {
    uint32_t faults; /* Pictures that culling changed. */

    /* Of the instances in the frustum and a few pixels across, the share that was not drawn. */
    double occluded;

    /* Of what the next coarser grain draws if it knows the depth, the mean share not drawn. */
    double refined;
} flight_log;

/* The images, which flights share. Lasts until fixture_release. */
typedef struct airfield airfield;
airfield *airfield_create(fixture *f);

flight_log fly(airfield *a, const flight_plan *plan);

#endif
