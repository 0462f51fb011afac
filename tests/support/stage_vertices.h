/* Where a stage's mesh shader finds its vertices. Read as both C and GLSL. */
#ifndef WINNOW_TESTS_SUPPORT_STAGE_VERTICES_H
#define WINNOW_TESTS_SUPPORT_STAGE_VERTICES_H

#include "winnow/layout.h"

WN_BLOCK(StageVertices)
{
    WN_POINTER(WnWords) words;
    wn_uint size; /* Of one, in bytes. */
    wn_uint unused;
};

#endif
