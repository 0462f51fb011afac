#include "render/stopwatch.h"

#include "cli/gpu.h"

enum { STAMPS_A_FRAME = MOST_LAPS + 1 };

bool stopwatch_create(const wn_device_handles *handles, stopwatch *out)
{
    *out = (stopwatch){.handles = handles};
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = STOPWATCH_FRAMES * STAMPS_A_FRAME};
    return !handles->properties.limits.timestampComputeAndGraphics ||
           vulkan_ok(vkCreateQueryPool(handles->device, &info, NULL, &out->stamps),
                     "vkCreateQueryPool");
}

void stopwatch_destroy(stopwatch *s)
{
    if (s->stamps) {
        vkDestroyQueryPool(s->handles->device, s->stamps, NULL);
    }
}

static void stamp(VkCommandBuffer cmd, const stopwatch *s)
{
    vkCmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, s->stamps,
                        s->slot * STAMPS_A_FRAME + s->in_flight[s->slot].count);
    if (s->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
        /* Lavapipe takes a timestamp only at the next barrier. */
        const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        vkCmdPipelineBarrier(cmd, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
    }
}

static bool read_slot(stopwatch *s)
{
    const laps *frame = &s->in_flight[s->slot];
    uint64_t ticks[STAMPS_A_FRAME];
    const VkResult result = vkGetQueryPoolResults(
        s->handles->device, s->stamps, s->slot * STAMPS_A_FRAME, frame->count + 1, sizeof ticks,
        ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT);
    if (result == VK_SUCCESS) {
        s->finished = *frame;
        for (uint32_t i = 0; i < frame->count; i++) {
            const uint32_t elapsed = (uint32_t)(ticks[i + 1] - ticks[i]); /* The count may wrap. */
            s->finished.microseconds[i] =
                (float)elapsed * s->handles->properties.limits.timestampPeriod / 1000;
        }
    }
    return vulkan_ok(result, "vkGetQueryPoolResults");
}

bool stopwatch_start(VkCommandBuffer cmd, stopwatch *s)
{
    if (!s->stamps) {
        return true;
    }
    s->slot = (s->slot + 1) % STOPWATCH_FRAMES;
    if (s->in_flight[s->slot].count > 0 && !read_slot(s)) {
        return false;
    }
    s->in_flight[s->slot].count = 0;
    vkCmdResetQueryPool(cmd, s->stamps, s->slot * STAMPS_A_FRAME, STAMPS_A_FRAME);
    stamp(cmd, s);
    return true;
}

void stopwatch_lap(VkCommandBuffer cmd, stopwatch *s, const char *name)
{
    laps *frame = s && s->stamps ? &s->in_flight[s->slot] : NULL;
    if (frame && frame->count < MOST_LAPS) {
        frame->names[frame->count++] = name;
        stamp(cmd, s);
    }
}
