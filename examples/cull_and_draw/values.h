/* What the shaders read. Read as both C and GLSL. */
#ifndef WINNOW_EXAMPLES_CULL_AND_DRAW_VALUES_H
#define WINNOW_EXAMPLES_CULL_AND_DRAW_VALUES_H

#include "winnow/layout.h"

/* The field has an instance in each unit square, and the map shows all of it. */
#define COLUMNS 96U
#define ROWS 64U

WN_BLOCK(Values)
{
    WN_POINTER(WnScene) scene;
    WN_POINTER(WnWords) survivors;
};

#endif
