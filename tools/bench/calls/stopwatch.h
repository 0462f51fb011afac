/* Times calls, and prints a row for each label. Any failure ends the program. */
#ifndef WINNOW_BENCH_CALLS_STOPWATCH_H
#define WINNOW_BENCH_CALLS_STOPWATCH_H

#include <winnow/base.h>

enum { ROUNDS = 7 };

/* A sample of `n` runs of the statement, which may use `i`. Its floor is a copy of `bytes`. */
#define TIME_EACH(label, n, bytes, ...)                                                            \
    do {                                                                                           \
        const double start_ = seconds();                                                           \
        for (uint32_t i = 0; i < (n); i++) {                                                       \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        add_sample(label, (seconds() - start_) / (n), n, bytes);                                   \
    } while (0)

/* Of one call that gives a wn_result. */
#define TIME(label, bytes, ...) TIME_EACH(label, 1, bytes, must(__VA_ARGS__))

/* The label for the Vulkan calls that add to the floor of the row before. */
#define FLOOR NULL

double seconds(void);
void add_sample(const char *label, double time, uint32_t calls, size_t bytes);

void must(wn_result result);
void *must_allocate(size_t count, size_t size);

/* Measures the speed of copying too. */
void print_heading(void);

/* And forgets them. */
void print_rows(uint32_t size, const char *unit);

#endif
