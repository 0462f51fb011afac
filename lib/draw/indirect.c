#include "draw/indirect.h"

#include "gpu/properties.h"

void wn_cmd_indirect(VkCommandBuffer cmd, const wn_context *context, const wn_indirect *draw)
{
    /* Lavapipe goes on using the last count that it was given, in draws that have none. */
    const bool needs_count = context->properties.vendorID == VK_VENDOR_ID_MESA;
    const wn_span count = !draw->count.buffer && needs_count ? wn_no_limit(context) : draw->count;
    const wn_functions *vk = &context->vk;
    if (count.buffer && (context->features & WN_FEATURE_DRAW_INDIRECT_COUNT)) {
        (draw->indexed ? vk->CmdDrawIndexedIndirectCount : vk->CmdDrawIndirectCount)(
            cmd, draw->commands.buffer, draw->commands.offset, count.buffer, count.offset,
            draw->max_count, draw->stride);
    } else {
        (draw->indexed ? vk->CmdDrawIndexedIndirect : vk->CmdDrawIndirect)(
            cmd, draw->commands.buffer, draw->commands.offset, draw->max_count, draw->stride);
    }
}
