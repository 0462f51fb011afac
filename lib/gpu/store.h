/* A device buffer of arrays whose sizes change often. It is replaced only when one outgrows it. */
#ifndef WINNOW_GPU_STORE_H
#define WINNOW_GPU_STORE_H

#include "gpu/gpu.h"

enum { WN_STORE_ARRAYS = 15 };

typedef struct wn_store {
    wn_buffer *buffer;
    wn_span rooms[WN_STORE_ARRAYS];
    bool is_new; /* Until it is adopted, the buffer is not that of the store before it. */
} wn_store;

/* What a size grows to. Nothing is to spare in a first buffer, as most are never outgrown. */
#define WN_AMPLE(size) ((size) + (size) / 8)

/* Given each array's size, fills in the rest of its span. `store` is a copy of the one in use,
 * and stays that if they fit. On failure too, it is the caller's to adopt or discard. */
wn_result wn_store_fit(wn_context *context, uint32_t usage, const char *name, wn_span *arrays,
                       size_t count, wn_store *store);

/* The first `kept` arrays keep their contents, and are zero past them. */
void wn_cmd_adopt_store(VkCommandBuffer cmd, wn_store *fitted, const wn_store *old, size_t kept);
void wn_store_discard(const wn_store *fitted);

#endif
