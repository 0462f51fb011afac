/* A benchmark case, and what running one yields. */
#ifndef WINNOW_BENCH_CASE_H
#define WINNOW_BENCH_CASE_H

#include "bench/race.h"
#include "import/model.h"

enum { MOST_PASSES = 16, MOST_FIGURES = 8 };

typedef struct pass_time {
    const char *name;
    double us;
} pass_time;

/* Something else that a case measures. Its name ends in its unit. */
typedef struct figure {
    const char *name;
    double value;
} figure;

typedef struct bench_result {
    uint32_t instances, drawn, commands;
    uint32_t pixel_owners; /* Of those drawn; 0 where it is not counted. */
    uint64_t triangles;    /* Drawn; 0 where they are not counted. */
    uint64_t fallbacks;    /* Over all frames. */
    double gpu_us, spread_us;
    double cpu_us, cpu_spread_us;
    bool is_one_frame;  /* gpu_us is no median, so all of the spread is noise in it. */
    double baseline_us; /* 0 for a case that has none. */
    double cull_spread_us, baseline_cull_us; /* For whole frames. */
    uint64_t baseline_triangles;
    double baseline_cpu_us;        /* For the cases that are about CPU time; otherwise 0. */
    double cull_us, group_us;      /* From a view that times its passes; 0 without one. */
    pass_time passes[MOST_PASSES]; /* Up to the first without a name. */
    figure figures[MOST_FIGURES];  /* Likewise. */
} bench_result;

/* The times of a race. The counts are left for the case to fill in. */
static inline bench_result result_of(const contender *ours, const contender *baseline)
{
    return (bench_result){.gpu_us = ours->gpu_us,
                          .spread_us = ours->gpu_spread_us,
                          .cpu_us = ours->cpu_us,
                          .cpu_spread_us = ours->cpu_spread_us,
                          .baseline_us = baseline->gpu_us};
}

typedef struct bench_case bench_case;
typedef bool case_runner(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out);

struct bench_case {
    const char *name;
    const char *description;
    case_runner *run;
    uint32_t instances;
    uint32_t bytes_each;  /* Of GPU memory for an instance, roughly, the baseline's included. */
    uint32_t in_software; /* The instances of a default run there; 0 leaves the case out. */
    bool charted;         /* A default run's report shows its time against its size. */

    uint32_t meshes;
    bool no_far_plane;
    bool weighed;                  /* It reports its GPU memory. */
    bool (*reshape)(model *cloud); /* Optional. */
    const struct subject *subject; /* For the cull levels of an INPUT. */
    uint32_t level;
};

enum { MOST_CASES = 64 };
extern const bench_case cases[];
extern const size_t case_count;

case_runner run_cloud, run_cloud_frame, run_pyramid;
bool make_all_visible(model *m), make_one_point(model *m);
bool make_a_few_huge(model *m), make_a_batch_a_mesh(model *m);
case_runner run_views, run_street, run_cuts;
case_runner run_meshlets, run_triangles, run_statues, run_dense_statues, run_terrain;
case_runner run_sorted;
case_runner run_cpu_moves, run_gpu_moves, run_churn, run_load;
case_runner run_append;
case_runner run_workgroup_append;
case_runner run_multi_draw;
case_runner run_queued_draws;
case_runner run_level;

#endif
