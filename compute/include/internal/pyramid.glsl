// Where a depth pyramid's texels lie. All levels have one pitch: level 0 comes first, and the rest
// stand side by side in a strip below it, with two texels between them for rounding up. The summit's
// second copy is halfway down the strip.
#ifndef WINNOW_INTERNAL_PYRAMID_GLSL
#define WINNOW_INTERNAL_PYRAMID_GLSL

#include "internal/cull.h"

uint level_start(uint pitch, uint rows, uint summit, uint level)
{
    uint row = WN_PYRAMID_ROW(rows, summit, level);
    return level == 0 ? 0 : pitch * row + WN_PYRAMID_COLUMN(pitch - WN_PYRAMID_SPARE, level);
}

#endif
