#include "bench/race.h"

#include "bench/kernel.h"
#include "cli/print.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <winnow/buffer.h>

/* An idle card clocks down, and then times vary fivefold. */
static const double WARM_UP_US = 500e3;

enum { EVICTION_BYTES = 256 << 20, EVICTION_WORKGROUPS = 4096 };

static const uint32_t evict_code[] =
#include "evict.comp.inc"
    ;

typedef struct evict_push {
    VkDeviceAddress vectors;
    uint64_t count;
} evict_push;

typedef struct track {
    const gpu *gpu;
    contender *contenders;
    uint32_t count, frames;
    kernel evict;
    wn_buffer *ballast;
    VkDeviceSize ballast_bytes;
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

static bool prepare(track *t)
{
    const wn_device_handles *handles = t->gpu->handles;
    const uint32_t samples = t->count * t->frames;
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
    if (!vulkan_ok(vkCreateQueryPool(handles->device, &pool, NULL, &t->stamps),
                   "vkCreateQueryPool") ||
        !kernel_create(handles->device,
                       &(kernel_desc){.code = {evict_code, sizeof evict_code},
                                      .push_size = sizeof(evict_push)},
                       &t->evict)) {
        return false;
    }
    TRY(wn_buffer_create(handles->context, &(wn_buffer_desc){.size = t->ballast_bytes},
                         &t->ballast));
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(t->gpu->device, &cmd));
    vkCmdFillBuffer(cmd, wn_buffer_span(t->ballast).buffer, 0, VK_WHOLE_SIZE, 0);
    TRY(wn_device_submit(t->gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    return true;
}

static bool run_frame(track *t, uint32_t frame)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const evict_push push = {wn_buffer_span(t->ballast).address, t->ballast_bytes / 16};
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(t->gpu->device, &cmd));
    for (uint32_t i = 0; i < t->count; i++) {
        const uint32_t sample = i * t->frames + frame;
        vkCmdResetQueryPool(cmd, t->stamps, 2 * sample, 2);
        memory_barrier(cmd, all, all);
        contender *c = &t->contenders[i];
        c->frame = frame;
        if (!c->warm) {
            kernel_dispatch(cmd, &t->evict, &push, push.count > 1 ? EVICTION_WORKGROUPS : 1);
        } else if (!c->record(cmd, c->user)) {
            return false;
        }
        memory_barrier(cmd, all, all);

        vkCmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, t->stamps, 2 * sample);
        if (t->gpu->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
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

static bool run_frames(track *t)
{
    /* The first frame loads the scene, and does not count towards the warm-up. */
    bool ok = run_frame(t, 0) && wn_device_wait(t->gpu->device) == WN_OK;
    for (const double start = now_us(); ok && now_us() - start < WARM_UP_US;) {
        ok = run_frame(t, 0);
    }
    for (uint32_t frame = 0; ok && frame < t->frames; frame++) {
        ok = run_frame(t, frame);
    }
    return ok;
}

static bool collect(track *t)
{
    const wn_device_handles *handles = t->gpu->handles;
    const uint32_t samples = t->count * t->frames;
    if (!vulkan_ok(vkGetQueryPoolResults(handles->device, t->stamps, 0, 2 * samples,
                                         samples * sizeof *t->ticks, t->ticks, sizeof(uint64_t),
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                   "vkGetQueryPoolResults")) {
        return false;
    }
    for (uint32_t i = 0; i < t->count; i++) {
        const size_t first = (size_t)i * t->frames;
        double *own = &t->samples[first];
        t->contenders[i].cpu_us = median(own, t->frames);
        for (uint32_t frame = 0; frame < t->frames; frame++) {
            const uint64_t *ticks = t->ticks[first + frame];
            own[frame] =
                (double)(ticks[1] - ticks[0]) * handles->properties.limits.timestampPeriod / 1e3;
        }
        if (t->contenders[i].frame_us) {
            memcpy(t->contenders[i].frame_us, own, t->frames * sizeof *own);
        }
        t->contenders[i].gpu_us = median(own, t->frames);
    }
    return true;
}

bool race(const gpu *g, race_rules rules, contender *contenders, uint32_t count)
{
    track t = {.gpu = g,
               .contenders = contenders,
               .count = count,
               .frames = rules.frames,
               .ballast_bytes = rules.keep_caches ? 16 : EVICTION_BYTES};
    bool ok = prepare(&t) && run_frames(&t);
    ok = wn_device_wait(g->device) == WN_OK && ok && collect(&t);
    kernel_destroy(&t.evict);
    wn_buffer_destroy(t.ballast);
    vkDestroyQueryPool(g->handles->device, t.stamps, NULL);
    free(t.samples);
    free(t.ticks);
    return ok;
}
