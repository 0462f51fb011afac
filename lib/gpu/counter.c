/* Shaders keep a counter within its capacity (see counter.glsl), so copying it takes no kernel. */
#include "gpu/counter.h"

wn_result wn_counter_attach(wn_buffer *buffer)
{
    wn_context *context = buffer->context;
    wn_counter *counter = wn_allocate(&context->host, 1, sizeof *counter);
    if (!counter) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    buffer->counter = counter;
    const VkDeviceSize size = sizeof(WnCounterState);
    WN_TRY(wn_buffer_allocate(context, size, 0, WN_MEMORY_DEVICE, &counter->state));
    wn_name_buffer(counter->state, "counter");
    return wn_buffer_allocate(context, WN_COUNTER_REPORTS * size, 0, WN_MEMORY_READBACK,
                              &counter->reports);
}

WnCounted wn_counted(const wn_buffer *buffer)
{
    return (WnCounted){.counter = {.state = buffer->counter->state->span.address,
                                   .capacity = wn_buffer_capacity(buffer)},
                       .elements = buffer->span.address};
}

wn_result wn_cmd_set_counter(VkCommandBuffer cmd, wn_buffer *buffer, uint32_t value)
{
    if (!buffer) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_context *context = buffer->context;
    WN_REQUIRE(&context->host, cmd, "cmd must not be null");
    WN_TRY(wn_buffer_check(context, buffer, "buffer", WN_COUNTED_USAGES));
    WN_REQUIRE(&context->host, value <= wn_buffer_capacity(buffer),
               "value (%u) must not pass the buffer's capacity (%u)", value,
               wn_buffer_capacity(buffer));
    const WnCounterState state = {.count = (int32_t)value};
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    context->vk.CmdUpdateBuffer(cmd, buffer->counter->state->span.buffer, 0, sizeof state, &state);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE_TO_SHADERS);
    buffer->counter->has_value = true;
    return WN_OK;
}

static uint64_t frame_of(const wn_counter *counter, uint64_t report)
{
    return counter->report_frames[report % WN_COUNTER_REPORTS];
}

/* A frame's later copies replace its report. A new report overwrites the oldest only once the one
 * after that is readable, so with very many frames in flight some frames go unreported. */
static void report(VkCommandBuffer cmd, const wn_context *context, wn_counter *counter)
{
    const uint64_t count = counter->report_count;
    if (count == 0 || frame_of(counter, count - 1) != context->frame) {
        if (count >= WN_COUNTER_REPORTS &&
            !wn_frame_completed(context, frame_of(counter, count + 1))) {
            return;
        }
        counter->report_frames[counter->report_count++ % WN_COUNTER_REPORTS] = context->frame;
    }
    const wn_span state = counter->state->span;
    const VkDeviceSize offset = (counter->report_count - 1) % WN_COUNTER_REPORTS * state.size;
    wn_cmd_copy(cmd, context, state, wn_subspan(counter->reports->span, offset, state.size));
}

wn_result wn_cmd_copy_count(VkCommandBuffer cmd, wn_buffer *source, wn_buffer *destination,
                            VkDeviceSize offset)
{
    if (!source && !destination) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_context *context = source ? source->context : destination->context;
    wn_span to;
    WN_REQUIRE(&context->host, cmd && source, "cmd and source must not be null");
    WN_TRY(wn_buffer_check(context, source, "source", WN_COUNTED_USAGES));
    WN_TRY(wn_buffer_check(context, destination, "destination", 0));
    WN_TRY(wn_buffer_words(destination, offset, sizeof(uint32_t), "offset", &to));
    wn_counter *counter = source->counter;
    WN_CHECK(&context->host, counter->has_value, WN_ERROR_INVALID_OPERATION,
             "source must be given a count with wn_cmd_set_counter first");

    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    wn_cmd_copy(cmd, context,
                wn_subspan(counter->state->span, offsetof(WnCounterState, count), to.size), to);
    report(cmd, context, counter);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
    return WN_OK;
}

wn_result wn_buffer_get_counter_stats(const wn_buffer *buffer, wn_counter_stats *out)
{
    if (!buffer) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_context *context = buffer->context;
    WN_REQUIRE(&context->host, out, "out must not be null");
    WN_TRY(wn_buffer_check(context, buffer, "buffer", WN_COUNTED_USAGES));
    const wn_counter *counter = buffer->counter;
    const WnCounterState *states = counter->reports->allocation.mapped;
    for (uint64_t age = 1; age <= WN_MIN(counter->report_count, WN_COUNTER_REPORTS); age++) {
        const uint64_t at = (counter->report_count - age) % WN_COUNTER_REPORTS;
        if (wn_frame_completed(context, counter->report_frames[at])) {
            *out = (wn_counter_stats){.frame = counter->report_frames[at],
                                      .count = (uint32_t)states[at].count,
                                      .overflow = states[at].overflow,
                                      .underflow = states[at].underflow};
            return WN_OK;
        }
    }
    return WN_NOT_READY;
}
