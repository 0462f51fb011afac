#include "draw/indirect.h"

#include "gpu/properties.h"

static void record(VkCommandBuffer cmd, const wn_functions *vk, const wn_indirect *draw)
{
    if (draw->count.buffer) {
        (draw->indexed ? vk->CmdDrawIndexedIndirectCount : vk->CmdDrawIndirectCount)(
            cmd, draw->commands.buffer, draw->commands.offset, draw->count.buffer,
            draw->count.offset, draw->max_count, draw->stride);
    } else {
        (draw->indexed ? vk->CmdDrawIndexedIndirect : vk->CmdDrawIndirect)(
            cmd, draw->commands.buffer, draw->commands.offset, draw->max_count, draw->stride);
    }
}

void wn_cmd_indirect(VkCommandBuffer cmd, const wn_context *context, const wn_indirect *draw)
{
    wn_indirect usable = *draw;
    if (!(context->features & WN_FEATURE_DRAW_INDIRECT_COUNT)) {
        usable.count = (wn_span){0};
    } else if (context->properties.vendorID == VK_VENDOR_ID_MESA) {
        /* In lavapipe a draw without a count goes on using the last one given, and in 22.3 a draw
         * with one uses the last restart index. An empty draw of the other kind sets each right. */
        wn_indirect empty = *draw;
        empty.max_count = 0;
        empty.count = draw->count.buffer ? (wn_span){0} : wn_no_limit(context);
        record(cmd, &context->vk, &empty);
    }
    record(cmd, &context->vk, &usable);
}
