#ifndef WINNOW_BENCH_BAKE_CLOCKS_H
#define WINNOW_BENCH_BAKE_CLOCKS_H

#include <time.h>

/* In seconds. On a busy machine, only the processor's time means much. */
typedef struct duration {
    double wall, processor;
} duration;

static inline double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline duration time_since(duration start)
{
    return (duration){read_clock(CLOCK_MONOTONIC) - start.wall,
                      read_clock(CLOCK_PROCESS_CPUTIME_ID) - start.processor};
}

static inline duration time_now(void)
{
    return time_since((duration){0});
}

#endif
