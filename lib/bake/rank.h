#ifndef WINNOW_BAKE_RANK_H
#define WINNOW_BAKE_RANK_H

#include <stdint.h>
#include <stdlib.h>

static inline int wn_compare_floats(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* The value that has `rank` others before it. Sorts them. */
static inline float wn_rank(float *values, uint32_t count, uint32_t rank)
{
    qsort(values, count, sizeof *values, wn_compare_floats);
    return values[rank];
}

#endif
