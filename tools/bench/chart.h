/* Charts as inline SVG, coloured by the page's classes c0 to c7. */
#ifndef WINNOW_BENCH_CHART_H
#define WINNOW_BENCH_CHART_H

#include "bench/case.h"

#include <stdio.h>

enum { MOST_POINTS = 8 };

typedef struct curve {
    const char *name;
    double instances[MOST_POINTS], us[MOST_POINTS];
    uint32_t count;
} curve;

/* Writes text that can be nothing else, in an element or an attribute. */
void write_escaped(FILE *page, const char *text);

/* Time against size, with both axes logarithmic. */
void write_curves(FILE *page, const char *title, const curve *curves, uint32_t count);

/* A bar for each pass, up to the first without a name. */
void write_bars(FILE *page, const char *title, const pass_time *passes);

#endif
