#ifndef WINNOW_DRAW_INDIRECT_H
#define WINNOW_DRAW_INDIRECT_H

#include "gpu/gpu.h"

typedef struct wn_indirect {
    bool indexed;
    wn_span commands;
    uint32_t stride;
    uint32_t max_count;
    wn_span count; /* Optional. */
} wn_indirect;

static inline uint32_t wn_record_size(bool indexed)
{
    return indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
}

/* Where the device cannot read a count, this draws max_count commands, so those past the count
 * must have been zeroed. */
void wn_cmd_indirect(VkCommandBuffer cmd, const wn_context *context, const wn_indirect *draw);

#endif
