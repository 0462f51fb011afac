#include "bench/race.h"

#include "bench/ballast.h"
#include "bench/hardware.h"
#include "bench/progress.h"
#include "cli/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* An idle card clocks down, and then times vary fivefold. */
static const double WARM_UP_US = 500e3;

/* A frame that takes longer may have left the card idle, as when it frees what loading took. */
static const double BUSY_FRAME_US = 20e3;

typedef struct track {
    const gpu *gpu;
    contender *contenders;
    uint32_t count;
    race_rules rules;
    ballast ballast;
    VkQueryPool stamps; /* Two for each sample. */
    double *samples;    /* By contender, then frame. */
    uint64_t (*ticks)[2];
} track;

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, uint32_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double interquartile_range(const double *sorted, uint32_t count)
{
    return sorted[count - 1 - count / 4] - sorted[count / 4];
}

static bool prepare(track *t)
{
    const wn_device_handles *handles = t->gpu->handles;
    const uint32_t samples = t->count * t->rules.frames;
    if (!handles->properties.limits.timestampComputeAndGraphics) {
        complain("%s has no timestamps", handles->properties.deviceName);
        return false;
    }
    t->samples = calloc(samples, sizeof *t->samples);
    t->ticks = calloc(samples, sizeof *t->ticks);
    if (!t->samples || !t->ticks) {
        complain("out of memory");
        return false;
    }
    const VkQueryPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = 2 * samples};
    return vulkan_ok(vkCreateQueryPool(handles->device, &pool, NULL, &t->stamps),
                     "vkCreateQueryPool") &&
           ballast_create(t->gpu, t->rules.keep_caches ? 16 : BALLAST_BYTES, is_software(t->gpu),
                          &t->ballast);
}

static bool run_frame(track *t, uint32_t frame)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(t->gpu->device, &cmd));
    for (uint32_t i = 0; i < t->count; i++) {
        const uint32_t sample = i * t->rules.frames + frame;
        vkCmdResetQueryPool(cmd, t->stamps, 2 * sample, 2);
        memory_barrier(cmd, all, all);
        contender *c = &t->contenders[i];
        c->frame = frame;
        for (uint32_t read = 0; read < c->extra_reads && !is_software(t->gpu); read++) {
            if (!ballast_record_read(cmd, &t->ballast)) {
                return false;
            }
        }
        if (!(c->warm ? c->record(cmd, c->user) : ballast_record_read(cmd, &t->ballast))) {
            return false;
        }
        memory_barrier(cmd, all, all);

        vkCmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, t->stamps, 2 * sample);
        if (is_software(t->gpu)) {
            memory_barrier(cmd, all, all); /* Lavapipe takes a timestamp only at the next one. */
        }
        const double start = now_us();
        if (!c->record(cmd, c->user)) {
            return false;
        }
        t->samples[sample] = now_us() - start;
        vkCmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, t->stamps, 2 * sample + 1);
    }
    TRY(wn_device_submit(t->gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    return true;
}

static bool run_first_frame_alone(track *t)
{
    return run_frame(t, 0) && wn_device_wait(t->gpu->device) == WN_OK;
}

static bool warm_up(track *t)
{
    /* The first run loads the scene and does not count. The second shows the pace. */
    bool ok = run_first_frame_alone(t);
    const double start = now_us();
    ok = ok && run_first_frame_alone(t);
    const double seconds = (now_us() - start) / 1e6 * t->rules.frames;
    if (ok && t->rules.seconds_needed && seconds > t->rules.seconds_allowed) {
        *t->rules.seconds_needed = seconds;
        return false;
    }
    const double most_a_frame = is_software(t->gpu) ? WARM_UP_US : BUSY_FRAME_US;
    double busy = fmin(now_us() - start, most_a_frame);
    while (ok && !t->rules.skip_warm_up && busy < WARM_UP_US) {
        const double before = now_us();
        ok = run_frame(t, 0);
        busy += fmin(now_us() - before, most_a_frame);
    }
    return ok;
}

static bool run_frames(track *t)
{
    bool ok = true;
    for (uint32_t frame = 0; ok && frame < t->rules.frames; frame++) {
        progress_show(t->rules.label, frame, t->rules.frames);
        ok = run_frame(t, frame);
        for (const contender *c = t->contenders; ok && c < t->contenders + t->count; c++) {
            ok = !c->inspect || (wn_device_wait(t->gpu->device) == WN_OK && c->inspect(c->user));
        }
    }
    return ok;
}

static bool collect(track *t)
{
    const wn_device_handles *handles = t->gpu->handles;
    const uint32_t samples = t->count * t->rules.frames;
    if (!vulkan_ok(vkGetQueryPoolResults(handles->device, t->stamps, 0, 2 * samples,
                                         samples * sizeof *t->ticks, t->ticks, sizeof(uint64_t),
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                   "vkGetQueryPoolResults")) {
        return false;
    }
    for (uint32_t i = 0; i < t->count; i++) {
        const size_t first = (size_t)i * t->rules.frames;
        double *own = &t->samples[first];
        t->contenders[i].cpu_us = median(own, t->rules.frames);
        t->contenders[i].cpu_spread_us = interquartile_range(own, t->rules.frames);
        t->contenders[i].worst_cpu_us = own[t->rules.frames - 1];
        for (uint32_t frame = 0; frame < t->rules.frames; frame++) {
            const uint64_t *ticks = t->ticks[first + frame];
            /* A timestamp may wrap after as few as 36 bits. */
            const uint64_t elapsed = (ticks[1] - ticks[0]) & ((1ULL << 36) - 1);
            own[frame] = (double)elapsed * handles->properties.limits.timestampPeriod / 1e3;
        }
        if (t->contenders[i].frame_us) {
            memcpy(t->contenders[i].frame_us, own, t->rules.frames * sizeof *own);
        }
        t->contenders[i].gpu_us = median(own, t->rules.frames);
        t->contenders[i].gpu_spread_us = interquartile_range(own, t->rules.frames);
        t->contenders[i].worst_gpu_us = own[t->rules.frames - 1];
    }
    return true;
}

bool race(const gpu *g, race_rules rules, contender *contenders, uint32_t count)
{
    track t = {.gpu = g, .contenders = contenders, .count = count, .rules = rules};
    bool ok = prepare(&t) && warm_up(&t) && run_frames(&t);
    ok = wn_device_wait(g->device) == WN_OK && ok && collect(&t);
    ballast_destroy(&t.ballast);
    vkDestroyQueryPool(g->handles->device, t.stamps, NULL);
    free(t.samples);
    free(t.ticks);
    return ok;
}

bool let_memory_settle(const gpu *g)
{
    enum { IDLE_FRAMES = 32 };
    for (int frame = 0; frame < IDLE_FRAMES; frame++) {
        VkCommandBuffer cmd;
        TRY(wn_device_begin_frame(g->device, &cmd));
        TRY(wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    }
    return wn_device_wait(g->device) == WN_OK;
}

bool let_room_grow(const gpu *g, const wn_view *view, contender *c)
{
    enum { MOST_STEPS = 8 }; /* Each kind of room is known once the one before suffices. */
    wn_view_stats stats = {.fallbacks = 1};
    for (int step = 0; step < MOST_STEPS && stats.fallbacks > 0; step++) {
        VkCommandBuffer cmd;
        TRY(wn_device_begin_frame(g->device, &cmd));
        if (!c->record(cmd, c->user)) {
            return false;
        }
        TRY(wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
        TRY(wn_device_wait(g->device));
        TRY(wn_view_get_stats(view, &stats));
    }
    return true;
}
