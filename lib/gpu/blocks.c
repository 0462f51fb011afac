#include "gpu/blocks.h"

enum { SMALLEST_BLOCK = 256 << 10, LARGEST_BLOCK = 32 << 20, LARGEST_SHARER = LARGEST_BLOCK / 4 };

/* A block takes no more than this part of its heap, as the mappable window of a card is small. */
enum { HEAP_DIVISOR = 32 };

/* A used part of a block. Those of one block form a ring, in order of offset. */
typedef struct piece {
    struct piece *previous, *next;
    struct wn_block *block;
    VkDeviceSize start, end;
} piece;

typedef struct wn_block {
    struct wn_block *next;
    VkDeviceMemory memory;
    char *mapped;
    uint32_t type;
    bool shared, for_image;
    uint64_t emptied; /* The frame in which it last was. */
    VkDeviceSize size;
    VkDeviceSize widest_gap; /* None is wider, so a full block is passed over at once. */
    piece edge;              /* Starts at the block's end and ends at its start. */
    piece *cursor;           /* Where the next search begins. */
} wn_block;

static VkDeviceSize gap_after(const piece *p)
{
    return p->next->start - p->end;
}

static bool is_empty(const wn_block *block)
{
    return block->edge.next == &block->edge;
}

static bool place_in(wn_block *block, const VkMemoryRequirements *needs, piece *out)
{
    if (needs->size > block->widest_gap) {
        return false;
    }
    VkDeviceSize widest = 0;
    piece *p = block->cursor;
    do {
        const VkDeviceSize start = (p->end + needs->alignment - 1) & ~(needs->alignment - 1);
        if (wn_fits(start, needs->size, p->next->start)) {
            *out = (piece){p, p->next, block, start, start + needs->size};
            block->cursor = out->previous->next = out->next->previous = out;
            return true;
        }
        widest = WN_MAX(widest, gap_after(p));
        p = p->next;
    } while (p != block->cursor);
    block->widest_gap = widest;
    return false;
}

static VkResult open_block(wn_context *context, const wn_gpu_request *request, wn_block *block)
{
    const VkMemoryAllocateFlagsInfo addressable = {.sType =
                                                       VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                   .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .pNext = request->is_image ? NULL : &addressable,
                                       .allocationSize = block->size,
                                       .memoryTypeIndex = block->type};
    VkResult result = context->vk.AllocateMemory(context->device, &info, NULL, &block->memory);
    if (result == VK_SUCCESS && (request->required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)) {
        void *mapped = NULL;
        result =
            context->vk.MapMemory(context->device, block->memory, 0, VK_WHOLE_SIZE, 0, &mapped);
        block->mapped = mapped;
        if (result != VK_SUCCESS) {
            context->vk.FreeMemory(context->device, block->memory, NULL);
        }
    }
    return result;
}

static void close_block(wn_context *context, wn_block **link)
{
    wn_block *block = *link;
    *link = block->next;
    context->vk.FreeMemory(context->device, block->memory, NULL);
    wn_free(&context->host, block);
}

bool wn_blocks_trim(wn_context *context, bool everything)
{
    bool any = false;
    for (wn_block **link = &context->blocks; *link;) {
        if (is_empty(*link) && (everything || (*link)->emptied + 1 < context->frame)) {
            close_block(context, link);
            any = true;
        } else {
            link = &(*link)->next;
        }
    }
    return any;
}

static bool is_shared(const wn_gpu_request *request)
{
    return !request->is_image && request->requirements.size <= LARGEST_SHARER;
}

/* What has a block to itself takes only one that it nearly fills. */
static bool suits(const wn_block *block, const wn_gpu_request *request, uint32_t type)
{
    const bool mapped = request->required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    return block->type == type && (block->mapped != NULL) == mapped &&
           block->shared == is_shared(request) && block->for_image == request->is_image &&
           (block->shared ||
            (is_empty(block) && block->size - block->size / 8 <= request->requirements.size));
}

/* `spare` becomes the new block, if one is needed. */
static VkResult place_in_type(wn_context *context, const wn_gpu_request *request, uint32_t type,
                              wn_block *spare, piece *out)
{
    const VkMemoryRequirements *needs = &request->requirements;
    const VkDeviceSize heap =
        context->memory.memoryHeaps[context->memory.memoryTypes[type].heapIndex].size;
    if (needs->size > WN_MIN(heap, context->max_allocation)) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    const bool shared = is_shared(request);
    VkDeviceSize held = 0;
    for (wn_block *block = context->blocks; block; block = block->next) {
        if (suits(block, request, type)) {
            if (place_in(block, needs, out)) {
                return VK_SUCCESS;
            }
            held += block->size;
        }
    }

    /* Each doubles what is held, so a small program wastes little and a large one has few. */
    const VkDeviceSize ample =
        WN_MIN(WN_MAX(held, SMALLEST_BLOCK), WN_MIN(heap / HEAP_DIVISOR, LARGEST_BLOCK));
    *spare = (wn_block){.type = type,
                        .shared = shared,
                        .for_image = request->is_image,
                        .size = WN_MAX(needs->size, shared ? ample : 0)};
    VkResult result = open_block(context, request, spare);
    if (result != VK_SUCCESS && (wn_blocks_trim(context, true) || spare->size > needs->size)) {
        spare->size = needs->size;
        result = open_block(context, request, spare);
    }
    if (result == VK_SUCCESS) {
        spare->widest_gap = spare->size - needs->size;
        spare->edge = (piece){out, out, spare, spare->size, 0};
        spare->cursor = out;
        *out = (piece){&spare->edge, &spare->edge, spare, 0, needs->size};
        spare->next = context->blocks;
        context->blocks = spare;
    }
    return result;
}

enum { UNUSABLE = 4 };

/* From 0 for the best. Vulkan orders types only where one has all of another's properties. */
static uint32_t rank_of(const wn_context *context, const wn_gpu_request *request, uint32_t type)
{
    /* The rest need a feature enabled, or a protected or transient resource. */
    const VkMemoryPropertyFlags plain =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const VkMemoryPropertyFlags has = context->memory.memoryTypes[type].propertyFlags;
    if (!(request->requirements.memoryTypeBits >> type & 1U) || (has & ~plain) ||
        (request->required & ~has)) {
        return UNUSABLE;
    }
    /* Memory that is both is scarce on a card, so it is left for what asks for both. */
    const VkMemoryPropertyFlags window =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    const bool wastes = !(window & ~has) && (window & ~(request->required | request->preferred));
    return (request->preferred & ~has ? 2U : 0U) + wastes;
}

static VkResult place(wn_context *context, const wn_gpu_request *request, wn_block *spare,
                      piece *out)
{
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (uint32_t rank = 0; rank < UNUSABLE; rank++) {
        for (uint32_t type = 0; type < context->memory.memoryTypeCount; type++) {
            if (result != VK_SUCCESS && rank_of(context, request, type) == rank) {
                result = place_in_type(context, request, type, spare, out);
            }
        }
    }
    return result;
}

wn_result wn_blocks_allocate(wn_context *context, const wn_gpu_request *request,
                             wn_gpu_allocation *out, VkResult *outcome)
{
    piece *p = wn_allocate(&context->host, 1, sizeof *p);
    wn_block *spare = p ? wn_allocate(&context->host, 1, sizeof *spare) : NULL;
    if (!spare) {
        wn_free(&context->host, p);
        return WN_ERROR_OUT_OF_MEMORY;
    }
    wn_lock_acquire(&context->memory_lock);
    *outcome = place(context, request, spare, p);
    wn_lock_release(&context->memory_lock);

    const wn_block *block = p->block;
    if (block != spare) {
        wn_free(&context->host, spare);
    }
    if (block) {
        char *mapped = block->mapped ? block->mapped + p->start : NULL;
        *out = (wn_gpu_allocation){block->memory, p->start, mapped, p};
    } else {
        wn_free(&context->host, p);
    }
    return WN_OK;
}

void wn_blocks_free(wn_context *context, const wn_gpu_allocation *allocation)
{
    piece *p = allocation->handle;
    wn_block *block = p->block;
    wn_lock_acquire(&context->memory_lock);
    p->previous->next = p->next;
    p->next->previous = p->previous;
    block->cursor = p->previous;
    block->widest_gap = WN_MAX(block->widest_gap, gap_after(p->previous));
    block->emptied = context->frame;
    if (is_empty(block) && !context->keeps_blocks) {
        wn_block **link = &context->blocks;
        while (*link != block) {
            link = &(*link)->next;
        }
        close_block(context, link);
    }
    wn_lock_release(&context->memory_lock);
    wn_free(&context->host, p);
}
