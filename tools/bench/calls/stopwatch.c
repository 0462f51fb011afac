#include "stopwatch.h"

#include "clocks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct row {
    const char *label;
    uint32_t calls, count;
    double samples[ROUNDS];
    double copying, driving; /* The floor is their sum. */
} row;

static row rows[64], *latest;
static size_t row_count;
static double bytes_a_second;

double seconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void must(wn_result result)
{
    if (result != WN_OK) {
        (void)fprintf(stderr, "a call gave %s\n", wn_result_name(result));
        exit(1);
    }
}

/* Filled, so that no timed call pays for the first touch of its input or output. */
void *must_allocate(size_t count, size_t size)
{
    void *memory = malloc(count * size);
    must(memory ? WN_OK : WN_ERROR_OUT_OF_MEMORY);
    return memset(memory, 1, count * size);
}

void add_sample(const char *label, double time, uint32_t calls, size_t bytes)
{
    if (label == FLOOR) {
        latest->driving = latest->driving > 0 ? fmin(latest->driving, time) : time;
        return;
    }
    latest = rows;
    while (latest < rows + row_count && strcmp(latest->label, label) != 0) {
        latest++;
    }
    if (latest == rows + row_count) {
        must(++row_count <= sizeof rows / sizeof *rows ? WN_OK : WN_ERROR_LIMIT);
        *latest = (row){label, calls, .copying = (double)bytes / bytes_a_second};
    }
    if (latest->count < ROUNDS) {
        latest->samples[latest->count++] = time;
    }
}

void print_heading(void)
{
    enum { SIZE = 64 << 20 };
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    char *memory = must_allocate(2, SIZE);
    for (int round = 0; round < ROUNDS; round++) {
        const double start = seconds();
        copy(memory, memory + SIZE, SIZE);
        bytes_a_second = fmax(bytes_a_second, SIZE / (seconds() - start));
    }
    free(memory);
    printf("Microseconds a call. memcpy moves %.1f GB/s.\n%-50s %8s %11s %11s %11s %7s\n",
           bytes_a_second / 1e9, "", "Calls", "First", "Median", "Floor", "Ratio");
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void print_rows(uint32_t size, const char *unit)
{
    printf("\n%u %s\n", size, unit);
    for (row *r = rows; r < rows + row_count; r++) {
        printf("  %-48s %8u %11.3f", r->label, r->calls, r->samples[0] * 1e6);
        qsort(r->samples, r->count, sizeof *r->samples, by_value);
        const double median = r->samples[(r->count - 1) / 2];
        printf(" %11.3f", median * 1e6);
        const double least = r->copying + r->driving;
        if (least > 0) {
            printf(" %11.3f %7.1f", least * 1e6, median / least);
        }
        printf("\n");
    }
    (void)fflush(stdout);
    row_count = 0;
}
