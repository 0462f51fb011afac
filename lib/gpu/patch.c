#include "gpu/patch.h"

void *wn_patch_item(wn_patch *patch, size_t index, size_t size)
{
    const VkDeviceSize offset = patch->array.offset + (VkDeviceSize)index * size;
    VkBufferCopy *last = patch->region_count > 0 ? &patch->regions[patch->region_count - 1] : NULL;
    if (last && last->dstOffset + last->size == offset) {
        last->size += size;
    } else {
        if (patch->region_count == WN_COUNT_OF(patch->regions)) {
            wn_patch_flush(patch);
        }
        patch->regions[patch->region_count++] =
            (VkBufferCopy){patch->staged.span.offset + patch->used, offset, size};
    }
    void *item = (char *)patch->staged.mapped + patch->used;
    patch->used += size;
    return item;
}

void wn_patch_flush(wn_patch *patch)
{
    if (patch->region_count > 0) {
        patch->context->vk.CmdCopyBuffer(patch->cmd, patch->staged.span.buffer, patch->array.buffer,
                                         patch->region_count, patch->regions);
    }
    patch->region_count = 0;
}
