/* GPU buffers, and moving bytes to and from them without a stall.
 * Calls on different objects may run on different threads. */
#ifndef WINNOW_BUFFER_H
#define WINNOW_BUFFER_H

#include <winnow/context.h>

typedef struct wn_buffer wn_buffer;
typedef struct wn_readback wn_readback;

/* Bytes of some VkBuffer. A span owns nothing. */
typedef struct wn_span {
    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceSize size;
    VkDeviceAddress address; /* Of the byte at `offset`; 0 if the buffer has no address. */
} wn_span;

/* Any buffer that Winnow creates can also be copied to and from, and read and written by shaders.
 */
typedef enum wn_buffer_usage {
    WN_BUFFER_INDEX = 1 << 0,
    WN_BUFFER_VERTEX = 1 << 1,
    WN_BUFFER_INDIRECT = 1 << 2
} wn_buffer_usage;

typedef struct wn_buffer_desc {
    VkDeviceSize size; /* Bytes; not zero. */
    uint32_t usage;    /* wn_buffer_usage bits. */
} wn_buffer_desc;

/* Device-local; the contents start undefined. */
WN_API wn_result wn_buffer_create(wn_context *context, const wn_buffer_desc *desc, wn_buffer **out);
WN_API void wn_buffer_destroy(wn_buffer *buffer);

/* The whole buffer. */
WN_API wn_span wn_buffer_span(const wn_buffer *buffer);

/* Copies `data` now, and writes it to the buffer after all earlier commands and before all later.
 */
WN_API wn_result wn_cmd_upload(VkCommandBuffer cmd, wn_buffer *buffer, VkDeviceSize offset,
                               const void *data, size_t size);

/* Takes a snapshot of `source`, which has transfer-source usage, as earlier commands leave it.
 * The caller destroys the read-back. */
WN_API wn_result wn_cmd_read_back(VkCommandBuffer cmd, wn_context *context, wn_span source,
                                  wn_readback **out);

/* The snapshot's bytes, valid until it is destroyed; NULL while its frame is in flight. */
WN_API const void *wn_readback_data(const wn_readback *readback);
WN_API void wn_readback_destroy(wn_readback *readback);

#endif
