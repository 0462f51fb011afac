/* What a surface's colour shows. */
#ifndef WINNOW_RENDER_PAINT_H
#define WINNOW_RENDER_PAINT_H

#include <winnow/view.h>

typedef enum paint {
    PAINT_MATERIAL,
    PAINT_INSTANCE,
    PAINT_MESHLET,
    PAINT_LOD,
    PAINT_PHASE,
    PAINT_COUNT
} paint;

const char *paint_name(paint chosen);

/* In linear RGB. */
const float *lod_colour(uint32_t lod);
const float *phase_colour(wn_phase phase);
const float *removed_colour(void);

#endif
