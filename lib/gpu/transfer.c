/* Uploads and read-backs. */
#include "gpu/gpu.h"

#include <inttypes.h>

/* A read-back is a mapped buffer under another name. */
struct wn_readback {
    wn_buffer buffer;
};

void wn_cmd_copy(VkCommandBuffer cmd, const wn_context *context, wn_span from, wn_span to)
{
    if (from.size > 0) {
        const VkBufferCopy region = {from.offset, to.offset, from.size};
        context->vk.CmdCopyBuffer(cmd, from.buffer, to.buffer, 1, &region);
    }
}

void wn_cmd_clear(VkCommandBuffer cmd, const wn_context *context, wn_span span)
{
    if (span.size > 0) {
        context->vk.CmdFillBuffer(cmd, span.buffer, span.offset, span.size, 0);
    }
}

static void copy_in_order(VkCommandBuffer cmd, const wn_context *context, wn_span from, wn_span to)
{
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    wn_cmd_copy(cmd, context, from, to);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
}

wn_result wn_cmd_upload(VkCommandBuffer cmd, wn_buffer *buffer, VkDeviceSize offset,
                        const void *data, size_t size)
{
    if (!buffer) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    wn_context *context = buffer->context;
    const VkDeviceSize room = buffer->span.size;
    WN_REQUIRE(&context->host, cmd, "cmd must not be null");
    WN_REQUIRE(&context->host, data || size == 0, "data must not be null");
    WN_REQUIRE(&context->host, wn_fits(offset, size, room),
               "offset (%" PRIu64 ") + size (%zu) must fit the buffer's %" PRIu64 " bytes", offset,
               size, room);
    wn_span staged;
    WN_TRY(wn_stage(context, data, size, &staged));
    copy_in_order(cmd, context, staged, wn_subspan(buffer->span, offset, size));
    return WN_OK;
}

wn_result wn_readback_allocate(wn_context *context, VkDeviceSize size, wn_readback **out)
{
    wn_buffer *buffer;
    WN_TRY(wn_buffer_allocate(context, size, 0, WN_MEMORY_READBACK, &buffer));
    *out = (wn_readback *)buffer;
    return WN_OK;
}

wn_span wn_readback_span(const wn_readback *readback)
{
    return readback->buffer.span;
}

wn_result wn_cmd_read_back(VkCommandBuffer cmd, wn_context *context, wn_span source,
                           wn_readback **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&context->host, cmd && out, "cmd and out must not be null");
    WN_REQUIRE(&context->host, source.buffer && source.size > 0,
               "source must have a buffer and a size");
    WN_REQUIRE(&context->host,
               wn_fits(source.offset, source.size, wn_buffer_room(context, source.buffer)),
               "source.offset (%" PRIu64 ") + size (%" PRIu64 ") must fit the buffer",
               source.offset, source.size);
    WN_TRY(wn_readback_allocate(context, source.size, out));
    copy_in_order(cmd, context, source, wn_readback_span(*out));
    return WN_OK;
}

const void *wn_readback_data(const wn_readback *readback)
{
    const bool ready =
        readback && wn_frame_completed(readback->buffer.context, readback->buffer.last_frame);
    return ready ? readback->buffer.allocation.mapped : NULL;
}

void wn_readback_destroy(wn_readback *readback)
{
    wn_buffer_destroy((wn_buffer *)readback);
}
