/* A benchmark case, and what running one yields. */
#ifndef WINNOW_BENCH_CASE_H
#define WINNOW_BENCH_CASE_H

#include "bench/race.h"

typedef struct bench_result {
    uint32_t instances, drawn, commands;
    uint32_t pixel_owners; /* Of those drawn; 0 where it is not counted. */
    double gpu_us, cpu_us;
    double baseline_us;
    double baseline_cpu_us;   /* For the cases that are about CPU time; otherwise 0. */
    double cull_us, group_us; /* From a separate view that times its passes; 0 without a cull. */
} bench_result;

typedef struct bench_case bench_case;
typedef bool case_runner(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out);

struct bench_case {
    const char *name;
    const char *description;
    case_runner *run;
    uint32_t instances;
    uint32_t meshes;
    bool no_far_plane;
};

case_runner run_cloud, run_cloud_frame, run_pyramid;
case_runner run_views, run_street, run_cuts;
case_runner run_append;
case_runner run_workgroup_append;
case_runner run_multi_draw;
case_runner run_queued_draws;

#endif
