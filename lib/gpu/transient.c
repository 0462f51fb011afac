/* Bump allocation from mapped blocks, each reused once the last frame that read it has completed.
 */
#include "gpu/gpu.h"

#include <string.h>

enum {
    BLOCK_SIZE = 256 << 10,
    /* Long enough to ride out a pause in uploads, short enough to give back what loading took. */
    IDLE_FRAMES = 16,
    STAGING_DIVISOR = 16,
};

/* A frame that never completes, even with IDLE_FRAMES added. */
static const uint64_t BORROWED = UINT64_MAX - IDLE_FRAMES;

/* A card's own memory is several times quicker to allocate, and to read. Staging takes only a small
 * part of what can be mapped there, so that it never crowds out what stays. */
static wn_memory_kind staging_kind(const wn_context *context, const wn_transient_pool *pool,
                                   VkDeviceSize size)
{
    const VkMemoryPropertyFlags window =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    for (size_t i = 0; i < pool->count; i++) {
        size += pool->blocks[i]->span.size;
    }
    for (uint32_t i = 0; i < context->memory.memoryTypeCount; i++) {
        const VkMemoryType *type = &context->memory.memoryTypes[i];
        if (!(window & ~type->propertyFlags) &&
            size <= context->memory.memoryHeaps[type->heapIndex].size / STAGING_DIVISOR) {
            return WN_MEMORY_NEAR_UPLOAD;
        }
    }
    return WN_MEMORY_UPLOAD;
}

/* Moves the smallest free block that fits to the end of the pool, creating one if need be. */
static wn_result open_block(wn_context *context, wn_transient_pool *pool, wn_memory_kind kind,
                            VkDeviceSize size)
{
    size_t best = pool->count;
    for (size_t i = 0; i < pool->count; i++) {
        const wn_buffer *block = pool->blocks[i];
        if (block->span.size >= size && wn_frame_completed(context, block->last_frame) &&
            (best == pool->count || block->span.size < pool->blocks[best]->span.size)) {
            best = i;
        }
    }
    if (best == pool->count) {
        const VkDeviceSize unit = pool->block_size > 0 ? pool->block_size : BLOCK_SIZE;
        const VkDeviceSize rounded = (WN_MAX(size, 1) + unit - 1) / unit * unit;
        kind = kind == WN_MEMORY_UPLOAD ? staging_kind(context, pool, rounded) : kind;
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
        WN_TRY(WN_RESERVE(&context->host, pool->blocks, pool->capacity, pool->count + 1));
        WN_TRY(wn_buffer_allocate(context, rounded, WN_BUFFER_INDIRECT | WN_BUFFER_INDEX, kind,
                                  &pool->blocks[best]));
        pool->count++;
    }
    wn_buffer *block = pool->blocks[best];
    pool->blocks[best] = pool->blocks[pool->count - 1];
    pool->blocks[pool->count - 1] = block;
    block->last_frame = context->frame;
    pool->used = 0;
    return WN_OK;
}

static wn_result bump(wn_context *context, wn_memory_kind kind, VkDeviceSize size,
                      wn_transient *out)
{
    wn_transient_pool *pool = kind == WN_MEMORY_UPLOAD ? &context->uploads : &context->parameters;
    const wn_buffer *block = pool->count > 0 ? pool->blocks[pool->count - 1] : NULL;
    if (!block || block->last_frame != context->frame || size > block->span.size - pool->used) {
        WN_TRY(open_block(context, pool, kind, size));
        block = pool->blocks[pool->count - 1];
    }
    const VkDeviceSize offset = wn_place(&pool->used, size);
    *out = (wn_transient){.span = wn_subspan(block->span, offset, size),
                          .mapped = (char *)block->allocation.mapped + offset};
    return WN_OK;
}

wn_result wn_transient_allocate(wn_context *context, wn_memory_kind kind, VkDeviceSize size,
                                wn_transient *out)
{
    wn_lock_acquire(&context->lock);
    const wn_result result = bump(context, kind, size, out);
    wn_lock_release(&context->lock);
    return result;
}

wn_result wn_arena_allocate(wn_context *context, wn_arena *arena, size_t size, void **mapped,
                            VkDeviceAddress *address)
{
    size = (size + 15) / 16 * 16;
    if (size > arena->left) {
        /* Doubling, so that an arena used once wastes nothing. */
        const size_t more = WN_MAX(size, WN_MIN(arena->taken, BLOCK_SIZE / 16));
        wn_transient chunk;
        WN_TRY(wn_transient_allocate(context, WN_MEMORY_PARAMETERS, more, &chunk));
        *arena = (wn_arena){chunk.span.address, chunk.mapped, more, arena->taken + more};
    }
    *mapped = arena->mapped;
    *address = arena->address;
    arena->mapped += size;
    arena->address += size;
    arena->left -= size;
    return WN_OK;
}

wn_result wn_stage(wn_context *context, const void *data, size_t size, wn_span *out)
{
    wn_transient staged = {0};
    if (size > 0) {
        WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, size, &staged));
        memcpy(staged.mapped, data, size);
    }
    *out = staged.span;
    return WN_OK;
}

wn_result wn_upload_borrow(wn_context *context, VkDeviceSize size, wn_buffer **out)
{
    wn_transient_pool *pool = &context->uploads;
    wn_lock_acquire(&context->lock);
    const wn_result result = open_block(context, pool, WN_MEMORY_UPLOAD, size);
    if (result == WN_OK) {
        *out = pool->blocks[pool->count - 1];
        (*out)->last_frame = BORROWED;
    }
    wn_lock_release(&context->lock);
    return result;
}

void wn_upload_hand_back(wn_buffer *block)
{
    wn_context *context = block->context;
    wn_transient_pool *pool = &context->uploads;
    wn_lock_acquire(&context->lock);
    block->last_frame = context->frame;
    if (block == pool->blocks[pool->count - 1]) {
        pool->used = block->span.size;
    }
    wn_lock_release(&context->lock);
}

static void trim(wn_context *context, wn_transient_pool *pool, bool everything)
{
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        wn_buffer *block = pool->blocks[i];
        if (everything || wn_frame_completed(context, block->last_frame + IDLE_FRAMES)) {
            wn_buffer_free(block);
        } else {
            pool->blocks[kept++] = block;
        }
    }
    pool->count = kept;
    if (everything) {
        wn_free(&context->host, pool->blocks);
    }
}

void wn_transient_trim(wn_context *context, bool everything)
{
    trim(context, &context->uploads, everything);
    trim(context, &context->parameters, everything);
}
