/* What `winnow bench` was asked for. */
#ifndef WINNOW_BENCH_REQUEST_H
#define WINNOW_BENCH_REQUEST_H

#include "bench/case.h"

typedef struct bench_request {
    const char *input, *report, *compare;       /* Each may be NULL. */
    bool cases[MOST_CASES], levels[MOST_CASES]; /* Those that --case named. */
    bool by_name, list, warm, json;
    uint32_t frames, instances, meshes, size[2]; /* 0: the default. */
    float seconds;                               /* For each case; 0 for no limit. */
    float lod_error;                             /* Pixels. */
    float tolerance;                             /* Per cent. */
    gpu_options gpu;
} bench_request;

status parse_bench_request(int argc, char **argv, bench_request *out);

#endif
