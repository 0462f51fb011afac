/* The threads of one bake, and what they share: memory, progress and the first failure.
 *
 * All parallel work is a loop over ranges whose ends do not depend on the number of threads, and
 * each range writes to a place of its own. That is why any number of threads gives the same bytes.
 * A failure sticks: later loops do nothing and later allocations give NULL. */
#ifndef WINNOW_BAKE_CREW_H
#define WINNOW_BAKE_CREW_H

#include "bake/threads.h"
#include "gpu/host.h"

#include <winnow/bake.h>

/* Cheap items to a range: enough to dwarf the cost of handing it out. */
#define WN_GRAIN 16384U

typedef struct wn_crew {
    wn_host host;
    wn_thread helpers[WN_MAX_BAKE_THREADS - 1];
    uint32_t helper_count;

    wn_lock lock;
    wn_signal changed;
    struct wn_loop *open_loops; /* Those with ranges left to hand out, newest first. */
    struct wn_loop *outermost;  /* The one that all others run within. */
    uint64_t loops_opened;
    bool dismissed;
    uint32_t result; /* A wn_result. Atomic. */
    char complaint[256];

    wn_lock progress_lock;
    wn_progress progress;
    uint64_t work_done, work_in_all;
} wn_crew;

void wn_crew_start(wn_crew *crew, const wn_bake_desc *desc);

/* Ends the threads, and logs and returns the failure if there was one. */
wn_result wn_crew_finish(wn_crew *crew);

/* Returns false. */
bool wn_crew_fail(wn_crew *crew, wn_result result, const char *format, ...) WN_PRINTF(3);

static inline bool wn_crew_ok(const wn_crew *crew)
{
    return wn_atomic_load(&crew->result) == WN_OK;
}

/* Reports up to `work` more as done, and takes that much from the budget `left`. */
void wn_crew_advance(wn_crew *crew, uint64_t *left, uint64_t work);

/* Calls `task` for each `grain` items of [0, count), and returns wn_crew_ok when all are done. A
 * task may run loops of its own, and idle threads join those too. */
typedef void wn_range_task(void *context, uint32_t first, uint32_t end);
bool wn_for_ranges(wn_crew *crew, uint32_t count, uint32_t grain, wn_range_task *task,
                   void *context);

/* The same, for items that are each worth a thread. */
typedef void wn_item_task(void *context, uint32_t item);
bool wn_for_each(wn_crew *crew, uint32_t count, wn_item_task *task, void *context);

/* Allocations that are freed together. For one thread at a time. */
typedef struct wn_arena {
    wn_crew *crew;
    union wn_allocation *newest;
} wn_arena;

/* Not cleared, so that its pages are first touched by the many threads that fill it. */
void *wn_take(wn_arena *arena, size_t count, size_t size);
void *wn_take_zeroed(wn_arena *arena, size_t count, size_t size);

/* Words that are all WN_UNSET. */
#define WN_UNSET UINT32_MAX
uint32_t *wn_take_unset(wn_arena *arena, uint32_t count);

void wn_release(wn_arena *arena);

#endif
