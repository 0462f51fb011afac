/* How two depth images differ. Read as both C and GLSL. */
#ifndef WINNOW_TESTS_SUPPORT_DIFFERENCE_H
#define WINNOW_TESTS_SUPPORT_DIFFERENCE_H

#include "winnow/shared.h"

WN_BLOCK(Difference)
{
    wn_uint samples_compared;
    wn_uint samples_differing;

    /* One of those that differ. */
    wn_uint x, y, sample_index;
    float found, expected;
    wn_uint unused;
};

WN_BLOCK(Comparison)
{
    WN_POINTER(Difference) difference; /* Starts zeroed. */
    wn_uint width, samples;
};

#endif
