#include "render/paint.h"

#include "render/shaders/paint.h"

enum { RED = 0, GREEN = 3 };

static const float palette[PALETTE_SIZE][3] = PALETTE;

const char *paint_name(paint chosen)
{
    static const char *const names[PAINT_COUNT] = {"material", "instance", "meshlet", "lod",
                                                   "phase"};
    return names[chosen];
}

const float *lod_colour(uint32_t lod)
{
    return palette[lod];
}

const float *phase_colour(wn_phase phase)
{
    return palette[phase == WN_PHASE_LATE ? RED : GREEN];
}

const float *removed_colour(void)
{
    static const float plum[3] = {0.11F, 0.03F, 0.07F};
    return plum;
}
