/* Times several ways of doing one job, side by side, by the method of docs/performance.md. */
#ifndef WINNOW_BENCH_RACE_H
#define WINNOW_BENCH_RACE_H

#include "cli/gpu.h"

#include <winnow/view.h>

enum { LEAST_FRAMES = 21 };

typedef struct race_rules {
    uint32_t frames;
    bool keep_caches; /* Skips the 256 MB read before each sample. */
    bool skip_warm_up;
    const char *label; /* Optional: for showing progress. */

    /* Optional. A race that would pass the limit fails early and in silence, and leaves here the
     * time that it would have taken. */
    double *seconds_needed;
    double seconds_allowed;
} race_rules;

typedef struct contender {
    /* Records one frame's work. */
    bool (*record)(VkCommandBuffer cmd, void *user);
    /* Optional: called when each timed frame has completed, which the race then waits for. */
    bool (*inspect)(void *user);
    void *user;
    bool warm; /* Leaves the caches as the contender's own last run did. */
    uint32_t
        extra_reads;  /* Before it, to keep the GPU busy through frames that the CPU is slow at. */
    double *frame_us; /* Optional: receives the GPU time of each frame. */
    uint32_t frame;   /* The one being recorded. The warm-up repeats frame 0. */

    /* The results: medians over the frames. */
    double gpu_us;
    double cpu_us;                       /* Spent in `record`. */
    double gpu_spread_us, cpu_spread_us; /* Interquartile ranges. */
    double worst_gpu_us, worst_cpu_us;
} contender;

/* Warms the GPU up, then runs every contender once a frame, by default on a cold cache. Returns
 * with the GPU idle. */
bool race(const gpu *g, race_rules rules, contender *contenders, uint32_t count);

/* Runs a contender's first frame until its view has room for all that it expands, as it would have
 * a few frames into a game. */
bool let_room_grow(const gpu *g, const wn_view *view, contender *c);

/* Runs empty frames until Winnow has given back all memory that is not in use. */
bool let_memory_settle(const gpu *g);

/* Sorts the values. */
double median(double *values, uint32_t count);

/* Of values that are sorted. */
double interquartile_range(const double *sorted, uint32_t count);

#endif
