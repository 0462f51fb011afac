/* What the simulation reads. Read as both C and GLSL. */
#ifndef WINNOW_EXAMPLES_MOVING_CROWD_VALUES_H
#define WINNOW_EXAMPLES_MOVING_CROWD_VALUES_H

#include "winnow/layout.h"

/* The crowd walks in rings, each the other way from its neighbours. */
#define RINGS 512U
#define WALKERS_A_RING 64U
#define RADIUS_OF(ring) (20.0F + 2.0F * (ring))
#define SPEED_OF(ring) ((ring) % 2U == 0U ? 0.25F : -0.25F)

WN_BLOCK(Values)
{
    WN_POINTER(WnTransforms) transforms;
    float time; /* In frames. */
};

#endif
