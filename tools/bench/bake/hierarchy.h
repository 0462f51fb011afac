/* A hierarchy of meshlets by the yardsticks of meshoptimizer's own builder. */
#ifndef WINNOW_BENCH_BAKE_HIERARCHY_H
#define WINNOW_BENCH_BAKE_HIERARCHY_H

#include <stdbool.h>
#include <stdint.h>

/* Of the first part of a model, by its positions alone. Prints the figures, or else why not. */
bool bench_hierarchy(const char *input, uint32_t threads);

#endif
