/* The context as the rest of the library sees it: errors, memory, frames and barriers. */
#ifndef WINNOW_GPU_GPU_H
#define WINNOW_GPU_GPU_H

#include "gpu/functions.h"
#include "gpu/host.h"
#include "gpu/lock.h"
#include "gpu/names.h"

#include <winnow/buffer.h>

/* Calls vkCreate`Type`. Vulkan leaves the handle undefined if that fails, and this makes it null,
 * so that a half-made object can be destroyed like any other. */
#define WN_CREATE(context, Type, info, out)                                                        \
    wn_created(&(context)->host, (context)->vk.Create##Type((context)->device, info, NULL, out),   \
               "vkCreate" #Type, out)

/* ---- Memory ---- */

typedef enum wn_memory_kind {
    WN_MEMORY_DEVICE,
    WN_MEMORY_UPLOAD,      /* Mapped; bulk data that the GPU reads once. */
    WN_MEMORY_NEAR_UPLOAD, /* The same, on the device if it can be. */
    WN_MEMORY_PARAMETERS,  /* Mapped, and on the device if it can be: many workgroups wait on it. */
    WN_MEMORY_READBACK,    /* Mapped and cached. */
} wn_memory_kind;

wn_result wn_gpu_allocate(wn_context *context, const VkMemoryRequirements *requirements,
                          wn_memory_kind kind, bool is_image, wn_gpu_allocation *out);
void wn_gpu_free(wn_context *context, const wn_gpu_allocation *allocation);

/* ---- Deferred destruction ---- */

/* The first member of anything that frames in flight may still use. Being part of the object, it
 * lets retiring never fail. */
typedef struct wn_retiree {
    struct wn_retiree *next;
    uint64_t frame;
    void (*destroy)(wn_context *context, struct wn_retiree *self);
} wn_retiree;

/* Calls `destroy` once the current frame has completed. */
void wn_retire(wn_context *context, wn_retiree *object,
               void (*destroy)(wn_context *context, wn_retiree *self));

bool wn_frame_completed(const wn_context *context, uint64_t frame);

/* ---- Buffers ---- */

struct wn_buffer {
    wn_retiree retiree;
    wn_context *context;
    wn_span span;
    uint32_t usage;
    uint32_t stride;
    bool wrapped; /* The VkBuffer is the host's, and the span may start anywhere in it. */
    wn_gpu_allocation allocation;
    struct wn_counter *counter; /* Of an append or counter buffer. */
    uint64_t last_frame;        /* Of use; kept for transient blocks and read-backs only. */
};

wn_result wn_buffer_allocate(wn_context *context, VkDeviceSize size, uint32_t usage,
                             wn_memory_kind kind, wn_buffer **out);

/* Of a buffer with device address usage. */
VkDeviceAddress wn_buffer_address(const wn_context *context, VkBuffer buffer);

/* Vulkan does not tell a buffer's size, only the memory that it takes, which is no less. */
VkDeviceSize wn_buffer_room(const wn_context *context, VkBuffer buffer);

/* Destroys at once a buffer that no unfinished frame uses. Accepts NULL. */
void wn_buffer_free(wn_buffer *buffer);

/* Refuses a user's buffer that is null, is another context's, or has none of `usages` (0: any will
 * do). `name` is the argument's, for the message. */
wn_result wn_buffer_check(const wn_context *context, const wn_buffer *buffer, const char *name,
                          uint32_t usages);

/* The `size` bytes at a user's `offset`, provided that it is a multiple of 4 and that they fit. */
wn_result wn_buffer_words(const wn_buffer *buffer, VkDeviceSize offset, VkDeviceSize size,
                          const char *offset_name, wn_span *out);

/* A read-back of the current frame; the caller records the copy into it and a barrier to the host.
 */
wn_result wn_readback_allocate(wn_context *context, VkDeviceSize size, wn_readback **out);
wn_span wn_readback_span(const wn_readback *readback);

static inline wn_span wn_subspan(wn_span span, VkDeviceSize offset, VkDeviceSize size)
{
    return (wn_span){.buffer = span.buffer,
                     .offset = span.offset + offset,
                     .size = size,
                     .address = span.address ? span.address + offset : 0};
}

/* A cache line or more on every GPU, and the strictest offset alignment that Vulkan allows. */
#define WN_ARRAY_ALIGNMENT 256U

/* Lays arrays out one after another: returns the next one's offset, and adds it to `total`. */
VkDeviceSize wn_place(VkDeviceSize *total, VkDeviceSize size);

/* One device buffer for several arrays: given each one's size, fills in the rest of its span. Even
 * an empty array gets an address that can be read, as some drivers load from it regardless. */
wn_result wn_arrays_allocate(wn_context *context, uint32_t usage, wn_span *arrays, size_t count,
                             wn_buffer **out);

/* ---- Mapped memory that lasts for the current frame ---- */

typedef struct wn_transient {
    wn_span span;
    void *mapped; /* Write only: it may be uncached. */
} wn_transient;

typedef struct wn_transient_pool {
    wn_buffer **blocks; /* The last is the one being filled. */
    size_t count, capacity;
    VkDeviceSize used;
    VkDeviceSize block_size; /* 0 for the usual. Tests shrink it, so that every piece can fail. */
} wn_transient_pool;

/* `kind` is UPLOAD or PARAMETERS. */
wn_result wn_transient_allocate(wn_context *context, wn_memory_kind kind, VkDeviceSize size,
                                wn_transient *out);

/* Parameter memory for many small pieces, used by one thread within one frame. It starts zeroed.
 * Taking the context's lock for each would also flush the write-combining buffers each time. */
typedef struct wn_arena {
    VkDeviceAddress address;
    char *mapped;
    size_t left;
    size_t taken; /* In all. */
} wn_arena;

/* Aligned to 16 bytes. */
wn_result wn_arena_allocate(wn_context *context, wn_arena *arena, size_t size, void **mapped,
                            VkDeviceAddress *address);

/* Puts a copy of `data` where the GPU can read it. An empty one gives an empty span. */
wn_result wn_stage(wn_context *context, const void *data, size_t size, wn_span *out);

/* A whole block of upload memory that outlasts the frame. It is reused once the frame in which it
 * is handed back has completed. */
wn_result wn_upload_borrow(wn_context *context, VkDeviceSize size, wn_buffer **out);
void wn_upload_hand_back(wn_buffer *block);

/* Gives back the blocks that have stood idle, or all of them. */
void wn_transient_trim(wn_context *context, bool everything);

/* ---- Commands ---- */

/* Validation layers cannot see hazards on memory reached by address, so every barrier on a buffer
 * is one of these few, and all are in barrier.c. */
typedef enum wn_barrier {
    WN_BARRIER_ACQUIRE,            /* From anything before, to Winnow's passes and copies. */
    WN_BARRIER_ACQUIRE_INDIRECT,   /* Likewise, and to the arguments of a dispatch. */
    WN_BARRIER_INTERNAL,           /* Between Winnow's passes and copies. */
    WN_BARRIER_RELEASE_TO_SHADERS, /* From those, to any shader or copy. */
    WN_BARRIER_RELEASE_TO_GPU,     /* From those, to any later command. */
    WN_BARRIER_RELEASE,            /* From those, to anything after, the host included. */
} wn_barrier;

void wn_cmd_barrier(VkCommandBuffer cmd, const wn_context *context, wn_barrier barrier);

/* Copies all of `from` to the start of `to`. Both do nothing for an empty span. */
void wn_cmd_copy(VkCommandBuffer cmd, const wn_context *context, wn_span from, wn_span to);
void wn_cmd_clear(VkCommandBuffer cmd, const wn_context *context, wn_span span);

/* ---- The context ---- */

/* The workgroups that kernels are built for. */
typedef struct wn_kernel_shape {
    uint32_t threads, lanes;
    bool full;   /* Pipelines ask for full subgroups, */
    bool pinned; /* and for that many lanes. */
} wn_kernel_shape;

struct wn_context {
    wn_host host;
    wn_functions vk;
    wn_debug_functions debug;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkPipelineCache pipeline_cache;
    wn_gpu_allocator gpu_allocator;
    uint32_t features;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t subgroup_size; /* Of the host's programs. */
    wn_kernel_shape shape;
    VkDeviceSize max_allocation;
    uint32_t max_views; /* Of multiview. */
    bool multiview_mesh_shaders;
    uint32_t max_mesh_views;
    VkSharingMode sharing;
    uint32_t queue_families[WN_MAX_QUEUE_FAMILIES], queue_family_count;
    struct wn_bindings *bindings;

    uint64_t frame;
    uint64_t first_unfinished_frame;

    wn_lock memory_lock; /* Buffers are made both under the other lock and outside it. */
    VkDeviceSize buffer_bytes;
    struct wn_block *blocks;
    bool keeps_blocks; /* Those that become empty. */

    wn_lock lock; /* Guards all below. */
    wn_retiree *retired, *last_retired;
    wn_transient_pool uploads, parameters;
    uint32_t scenes_made;
    struct wn_kernels *kernels;
    wn_buffer *zeros;    /* See wn_zeros. */
    wn_retiree *drawing; /* What lib/draw keeps, to be destroyed with the context. */
};

/* Fills in the members from `properties` to `queue_family_count`, given those before. */
wn_result wn_read_traits(wn_context *context, const wn_context_desc *desc,
                         const wn_requirements *enabled);

#endif
