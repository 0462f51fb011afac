/* The counters of append and counter buffers. */
#ifndef WINNOW_GPU_COUNTER_H
#define WINNOW_GPU_COUNTER_H

#include "gpu/gpu.h"
#include "winnow/counter.h"

#define WN_COUNTED_USAGES (WN_BUFFER_APPEND | WN_BUFFER_COUNTER)

enum { WN_COUNTER_REPORTS = 16 };

typedef struct wn_counter {
    wn_buffer *state; /* A WnCounterState. */
    bool has_value;

    /* Mapped copies of the state, one for each recent frame that copied the count. Report n is at
     * n % WN_COUNTER_REPORTS. */
    wn_buffer *reports;
    uint64_t report_frames[WN_COUNTER_REPORTS];
    uint64_t report_count;
} wn_counter;

/* On failure too, the counter is freed with the buffer. */
wn_result wn_counter_attach(wn_buffer *buffer);

WnCounted wn_counted(const wn_buffer *buffer);

#endif
