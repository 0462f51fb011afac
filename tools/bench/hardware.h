/* What the benchmark needs to know of the device. */
#ifndef WINNOW_BENCH_HARDWARE_H
#define WINNOW_BENCH_HARDWARE_H

#include "cli/gpu.h"

bool is_software(const gpu *g);

/* Bytes of its own memory that this process can count on. */
uint64_t usable_memory(const gpu *g);

/* How fast a compute shader reads memory. */
bool measure_bandwidth(const gpu *g, double *gigabytes_a_second);

#endif
