/* What the shaders read. Read as both C and GLSL. */
#ifndef WINNOW_EXAMPLES_APPEND_AND_DRAW_VALUES_H
#define WINNOW_EXAMPLES_APPEND_AND_DRAW_VALUES_H

#include "winnow/counter.h"

#define COLUMNS 96U
#define ROWS 64U
#define WORKGROUP_SIDE 8U
#define HAS_TILE(column, row) (((column) ^ (row)) % 9U == 0U)

/* Each is a column and a row, and a hue. */
WN_COUNTED(Tiles, wn_vec4, 16)

WN_BLOCK(Values)
{
    Tiles tiles;
};

#endif
