/* One run of the benchmark: what is to be measured, and then what came of it. */
#ifndef WINNOW_BENCH_SESSION_H
#define WINNOW_BENCH_SESSION_H

#include "bench/request.h"
#include "bench/subject.h"

#include <jansson.h>

enum { SMALLER_SIZES = 3 };

/* A nanosecond: no timestamp counts less. */
#define LEAST_US 1e-3

/* One time, beside what it was in the file given to --compare. */
typedef struct change {
    double before_us; /* 0 if it is not compared. */
    double before_spread_us;
    double share, allowed_share; /* Of before_us. */
} change;

typedef struct trial {
    char name[64]; /* NAME@INSTANCES for a stand-in that nobody asked for by size. */
    bench_case spec;
    bool resized;      /* The case has another size of its own. */
    char skipped[128]; /* Why; empty for a trial that runs. */

    bench_result result;
    bench_result smaller[SMALLER_SIZES]; /* Each a quarter of the one before. */
    uint32_t smaller_count;
    change gpu_change, cpu_change;
} trial;

typedef struct session {
    const bench_request *request;
    VkPhysicalDeviceProperties device;
    double gigabytes_a_second;
    uint32_t frames;
    subject subject;       /* Without an INPUT, its model is NULL. */
    const trial *baseline; /* Of an INPUT: the weakest level that ran. */
    trial trials[2 * MOST_CASES];
    uint32_t trial_count;
    uint32_t begun, due; /* Of the trials that the plan did not skip. */
} session;

static inline bool is_skipped(const trial *t)
{
    return t->skipped[0] != '\0';
}

/* plan.c: lists the request's trials, and skips those that do not fit. `input` may be NULL. */
void plan_session(const gpu *g, const model *input, session *s);
void skip_trial(trial *t, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* measure.c: runs them, and skips those that would pass the time limit. */
bool measure_session(const gpu *g, session *s);

/* results.c: NULL if memory ran out. */
json_t *session_settings(const session *s);
json_t *session_to_json(const session *s);

#endif
