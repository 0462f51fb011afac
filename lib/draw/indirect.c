#include "draw/indirect.h"

void wn_cmd_indirect(VkCommandBuffer cmd, const wn_context *context, const wn_indirect *draw)
{
    const wn_functions *vk = &context->vk;
    if (draw->count.buffer && (context->features & WN_FEATURE_DRAW_INDIRECT_COUNT)) {
        (draw->indexed ? vk->CmdDrawIndexedIndirectCount : vk->CmdDrawIndirectCount)(
            cmd, draw->commands.buffer, draw->commands.offset, draw->count.buffer,
            draw->count.offset, draw->max_count, draw->stride);
    } else {
        (draw->indexed ? vk->CmdDrawIndexedIndirect : vk->CmdDrawIndirect)(
            cmd, draw->commands.buffer, draw->commands.offset, draw->max_count, draw->stride);
    }
}
