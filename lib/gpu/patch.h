/* Writes scattered pieces of a device array, from staging memory and in few commands. */
#ifndef WINNOW_GPU_PATCH_H
#define WINNOW_GPU_PATCH_H

#include "gpu/gpu.h"

/* The caller gives the first four members. */
typedef struct wn_patch {
    VkCommandBuffer cmd;
    const wn_context *context;
    wn_transient staged; /* With room for all the pieces. */
    wn_span array;

    VkDeviceSize used;
    VkBufferCopy regions[32];
    uint32_t region_count;
} wn_patch;

/* Where to write the array's item number `index`. No item may be written twice. */
void *wn_patch_item(wn_patch *patch, size_t index, size_t size);

/* Records the copies that are still due. */
void wn_patch_flush(wn_patch *patch);

#endif
