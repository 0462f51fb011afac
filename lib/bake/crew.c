#include "bake/crew.h"

#include <stdarg.h>
#include <stdio.h>

#ifndef _WIN32
#include <sched.h>
#include <unistd.h>
#endif

enum { PROGRESS_STEPS = 1000 };

typedef struct wn_loop {
    wn_range_task *task;
    void *context;
    uint32_t count, grain;
    uint32_t handed_out, running;
    uint64_t number;
    struct wn_loop *older;
} wn_loop;

static uint32_t core_count(void)
{
#ifdef _WIN32
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
#else
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
#endif
}

static bool is_open(const wn_loop *loop)
{
    return loop && loop->handed_out < loop->count;
}

static void close_loop(wn_crew *crew, const wn_loop *loop)
{
    wn_loop **link = &crew->open_loops;
    while (*link != loop) {
        link = &(*link)->older;
    }
    *link = loop->older;
}

/* The lock is held before and after, but not meanwhile. */
static void run_a_range(wn_crew *crew, wn_loop *loop)
{
    const uint32_t first = loop->handed_out;
    const uint32_t end = first + WN_MIN(loop->grain, loop->count - first);
    loop->handed_out = end;
    loop->running++;
    if (end == loop->count) {
        close_loop(crew, loop);
    }

    wn_lock_release(&crew->lock);
    if (wn_crew_ok(crew)) {
        loop->task(loop->context, first, end);
    }
    wn_lock_acquire(&crew->lock);

    if (--loop->running == 0 && !is_open(loop)) {
        wn_signal_all(&crew->changed);
    }
}

static WN_THREAD_RESULT help(void *argument)
{
    wn_crew *crew = argument;
    wn_lock_acquire(&crew->lock);
    while (!crew->dismissed) {
        /* A mesh of its own costs a thread no waiting, so it joins another's only when none is
         * left. */
        wn_loop *loop = is_open(crew->outermost) ? crew->outermost : crew->open_loops;
        if (loop) {
            run_a_range(crew, loop);
        } else {
            wn_signal_wait(&crew->changed, &crew->lock);
        }
    }
    wn_lock_release(&crew->lock);
    return 0;
}

bool wn_for_ranges(wn_crew *crew, uint32_t count, uint32_t grain, wn_range_task *task,
                   void *context)
{
    if (count <= grain) {
        if (count > 0 && wn_crew_ok(crew)) {
            task(context, 0, count);
        }
        return wn_crew_ok(crew);
    }
    wn_loop loop = {.task = task, .context = context, .count = count, .grain = grain};
    wn_lock_acquire(&crew->lock);
    loop.number = crew->loops_opened++;
    loop.older = crew->open_loops;
    crew->open_loops = &loop;
    crew->outermost = crew->outermost ? crew->outermost : &loop;
    wn_signal_all(&crew->changed);

    /* Older loops are left to others: starting another mesh here would hold up this one. */
    while (is_open(&loop) || loop.running > 0) {
        wn_loop *next = is_open(&loop) ? &loop : crew->open_loops;
        if (next && next->number >= loop.number) {
            run_a_range(crew, next);
        } else {
            wn_signal_wait(&crew->changed, &crew->lock);
        }
    }
    crew->outermost = crew->outermost == &loop ? NULL : crew->outermost;
    wn_lock_release(&crew->lock);
    return wn_crew_ok(crew);
}

typedef struct item_loop {
    wn_item_task *task;
    void *context;
} item_loop;

static void run_item(void *context, uint32_t first, uint32_t end)
{
    (void)end;
    const item_loop *loop = context;
    loop->task(loop->context, first);
}

bool wn_for_each(wn_crew *crew, uint32_t count, wn_item_task *task, void *context)
{
    return wn_for_ranges(crew, count, 1, run_item, &(item_loop){task, context});
}

void wn_crew_start(wn_crew *crew, const wn_bake_desc *desc)
{
    *crew =
        (wn_crew){.host = wn_host_with(desc->logger, desc->allocator), .progress = desc->progress};
    wn_lock_create(&crew->lock);
    wn_lock_create(&crew->progress_lock);
    wn_signal_create(&crew->changed);

    /* A thread that the system refuses costs only time. */
    const uint32_t wanted = desc->options.threads ? desc->options.threads : core_count();
    while (crew->helper_count + 1 < WN_MIN(wanted, WN_MAX_BAKE_THREADS) &&
           wn_thread_start(&crew->helpers[crew->helper_count], help, crew)) {
        crew->helper_count++;
    }
}

wn_result wn_crew_finish(wn_crew *crew)
{
    wn_lock_acquire(&crew->lock);
    crew->dismissed = true;
    wn_signal_all(&crew->changed);
    wn_lock_release(&crew->lock);
    for (uint32_t i = 0; i < crew->helper_count; i++) {
        wn_thread_join(crew->helpers[i]);
    }
    wn_signal_destroy(&crew->changed);
    wn_lock_destroy(&crew->progress_lock);
    wn_lock_destroy(&crew->lock);

    WN_CHECK(&crew->host, wn_crew_ok(crew), (wn_result)crew->result, "%s", crew->complaint);
    return WN_OK;
}

bool wn_crew_fail(wn_crew *crew, wn_result result, const char *format, ...)
{
    if (wn_atomic_replace(&crew->result, WN_OK, (uint32_t)result)) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(crew->complaint, sizeof crew->complaint, format, arguments);
        va_end(arguments);
    }
    return false;
}

void wn_crew_advance(wn_crew *crew, uint64_t *left, uint64_t work)
{
    if (!crew->progress.report || crew->work_in_all == 0) {
        return;
    }
    wn_lock_acquire(&crew->progress_lock);
    work = WN_MIN(work, *left);
    *left -= work;
    const uint64_t before = crew->work_done * PROGRESS_STEPS / crew->work_in_all;
    crew->work_done += work;
    const uint64_t after = crew->work_done * PROGRESS_STEPS / crew->work_in_all;
    if (after > before) {
        crew->progress.report(crew->progress.user, (float)after / PROGRESS_STEPS);
    }
    wn_lock_release(&crew->progress_lock);
}
