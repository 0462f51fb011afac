/* What whereabouts.comp and its test agree on. Read as both C and GLSL. */
#ifndef WINNOW_TESTS_WHEREABOUTS_H
#define WINNOW_TESTS_WHEREABOUTS_H

#include "winnow/layout.h"

WN_BLOCK(Whereabouts)
{
    WN_POINTER(WnScene) scene;
    WN_POINTER(WnWords) indices;
    WN_POINTER(WnTransforms) found; /* For each index, where it is and where it was. */
};

#endif
