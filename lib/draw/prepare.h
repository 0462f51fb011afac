/* The GPU work that makes a queue's calls safe, and drawable on this device. */
#ifndef WINNOW_DRAW_PREPARE_H
#define WINNOW_DRAW_PREPARE_H

#include "draw/call.h"
#include "internal/prepare.h"

typedef struct wn_preparation {
    WnPrepareJob *jobs;
    size_t job_count, job_capacity;
    uint32_t words; /* Of scratch, that the jobs write. */
    bool rewrites;  /* Some of them write indices. */
    wn_buffer *scratch;
} wn_preparation;

bool wn_needs_preparation(const wn_context *context, const wn_call *call,
                          const wn_vertices *vertices);

/* Adds the call's jobs, and changes it to draw their results. */
wn_result wn_preparation_add(wn_context *context, wn_preparation *preparation, wn_call *call,
                             const wn_vertices *vertices);

/* If this replaces the scratch buffer, every call must be pointed at the new one. */
wn_result wn_cmd_run_preparation(VkCommandBuffer cmd, wn_context *context,
                                 wn_preparation *preparation);
void wn_preparation_point(const wn_preparation *preparation, wn_call *call);

void wn_preparation_clear(wn_preparation *preparation);
void wn_preparation_destroy(wn_context *context, const wn_preparation *preparation);

#endif
