/* GPU buffers and their counters, and moving bytes to and from them without a stall.
 * Calls on different objects may run on different threads. */
#ifndef WINNOW_BUFFER_H
#define WINNOW_BUFFER_H

#include <winnow/context.h>

#define WN_MAX_ELEMENTS (1U << 30) /* In a buffer with a stride. */

typedef struct wn_buffer wn_buffer;
typedef struct wn_readback wn_readback;

/* Bytes of some VkBuffer. A span owns nothing. */
typedef struct wn_span {
    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceSize size;
    VkDeviceAddress address; /* Of the byte at `offset`; 0 if the buffer has no address. */
} wn_span;

/* Usages combine freely. Any buffer that Winnow creates can also be copied to and from, and read
 * and written by shaders. */
typedef enum wn_buffer_usage {
    WN_BUFFER_INDEX = 1 << 0,
    WN_BUFFER_VERTEX = 1 << 1,
    WN_BUFFER_INDIRECT = 1 << 2,   /* Arguments and counts of draws and dispatches. */
    WN_BUFFER_RAW = 1 << 3,        /* Shaders see 32-bit words: the size is a multiple of 4. */
    WN_BUFFER_STRUCTURED = 1 << 4, /* Shaders see elements, a stride apart. */

    /* Structured, with a counter. The names tell the intent: either serves every function of
     * <winnow/counter.glsl>. */
    WN_BUFFER_APPEND = 1 << 5,
    WN_BUFFER_COUNTER = 1 << 6
} wn_buffer_usage;

typedef struct wn_buffer_desc {
    VkDeviceSize size; /* Bytes; not zero. */
    uint32_t usage;    /* wn_buffer_usage bits. */

    /* Bytes an element, for structured, append and counter buffers alone: the std430 array stride,
     * so 16 for a vec3. A multiple of 4 that divides the size. */
    uint32_t stride;
} wn_buffer_desc;

/* Device-local; the contents and the counter start undefined. */
WN_API wn_result wn_buffer_create(wn_context *context, const wn_buffer_desc *desc, wn_buffer **out);

/* Borrows desc->size bytes of the host's buffer from `offset`, a multiple of 16, until the last
 * frame that uses them. The VkBuffer is bound to memory, and has the Vulkan usage for each of
 * desc->usage (SHADER_DEVICE_ADDRESS for raw, structured, append and counter), and TRANSFER_DST if
 * it is uploaded or copied to. A counter is Winnow's own, and takes none of those bytes. */
WN_API wn_result wn_buffer_wrap(wn_context *context, VkBuffer buffer, VkDeviceSize offset,
                                const wn_buffer_desc *desc, wn_buffer **out);

WN_API void wn_buffer_destroy(wn_buffer *buffer);

/* The whole buffer. */
WN_API wn_span wn_buffer_span(const wn_buffer *buffer);

/* In elements; 0 for a buffer without a stride. */
WN_API uint32_t wn_buffer_capacity(const wn_buffer *buffer);

/* ---- Counters. Like uploads, these commands come after all earlier and before all later. ---- */

/* Sets the count, at most the capacity, and zeroes the overflow and underflow. */
WN_API wn_result wn_cmd_set_counter(VkCommandBuffer cmd, wn_buffer *buffer, uint32_t value);

/* Writes the count of `source`, never above its capacity, as a uint32_t at `offset` bytes, a
 * multiple of 4. Offset 4 of a draw's arguments is its instance count. */
WN_API wn_result wn_cmd_copy_count(VkCommandBuffer cmd, wn_buffer *source, wn_buffer *destination,
                                   VkDeviceSize offset);

typedef struct wn_counter_stats {
    uint64_t frame; /* The one that these describe. */
    uint32_t count;
    uint32_t overflow;  /* Appends and increments that found it full, since it was last set. */
    uint32_t underflow; /* Consumes and decrements that found it empty. */
} wn_counter_stats;

/* As of the newest wn_cmd_copy_count whose frame has completed; WN_NOT_READY until there is one. */
WN_API wn_result wn_buffer_get_counter_stats(const wn_buffer *buffer, wn_counter_stats *out);

/* ---- Transfers ---- */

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
