#include "render/drawn.h"

#include "cli/gpu.h"

#define FOR_EACH_RANGE(range, view)                                                                \
    for (uint32_t batch = 0, left; batch < wn_view_batch_count(view); batch++)                     \
        for (const wn_range *(range) = wn_view_ranges(view, batch, WN_PHASE_ALL, &left); left > 0; \
             left--, (range)++)

static VkDeviceSize append(VkCommandBuffer cmd, wn_span from, VkBuffer to, VkDeviceSize offset)
{
    if (to && from.size > 0) {
        vkCmdCopyBuffer(cmd, from.buffer, to, 1, &(VkBufferCopy){from.offset, offset, from.size});
    }
    return offset + from.size;
}

/* Returns their size. Without a buffer, it only measures. */
static VkDeviceSize copy_ranges(VkCommandBuffer cmd, const wn_view *view, VkBuffer to)
{
    VkDeviceSize size = 0;
    FOR_EACH_RANGE (range, view) {
        size = append(cmd, range->commands, to, append(cmd, range->count, to, size));
        size = append(cmd, range->list, to, size);
    }
    return size;
}

bool drawn_record(VkCommandBuffer cmd, wn_context *context, const wn_view *view,
                  drawn_commands *out)
{
    out->view = view;
    TRY(wn_cmd_read_back(cmd, context, wn_view_list(view), &out->list));
    wn_buffer *all;
    const wn_buffer_desc desc = {.size = copy_ranges(cmd, view, VK_NULL_HANDLE) + sizeof(uint32_t)};
    TRY(wn_buffer_create(context, &desc, &all));
    copy_ranges(cmd, view, wn_buffer_span(all).buffer);
    const wn_result result = wn_cmd_read_back(cmd, context, wn_buffer_span(all), &out->ranges);
    wn_buffer_destroy(all);
    return result == WN_OK;
}

void drawn_destroy(drawn_commands *d)
{
    wn_readback_destroy(d->list);
    wn_readback_destroy(d->ranges);
}

void drawn_mark(const drawn_commands *d, bool *instances)
{
    const uint32_t *words = wn_readback_data(d->ranges);
    FOR_EACH_RANGE (range, d->view) {
        const uint32_t *own_list = words + 1 + range->commands.size / 4;
        const uint32_t *list = range->order == WN_ORDER_ANY ? wn_readback_data(d->list) : own_list;
        for (size_t i = 0; i < words[0]; i++) {
            const VkDrawIndexedIndirectCommand *c =
                (const void *)(words + 1 + i * range->stride / 4);
            for (uint32_t n = 0; n < c->instanceCount && c->indexCount > 0; n++) {
                instances[wn_list_entry_decode(list[c->firstInstance + n]).index] = true;
            }
        }
        words = own_list + range->list.size / 4;
    }
}
