#include "gpu/counter.h"

#include <inttypes.h>

enum {
    STRIDED_USAGES = WN_BUFFER_STRUCTURED | WN_COUNTED_USAGES,
    SHADER_USAGES = WN_BUFFER_RAW | STRIDED_USAGES,
    ALL_USAGES = WN_BUFFER_INDEX | WN_BUFFER_VERTEX | WN_BUFFER_INDIRECT | SHADER_USAGES,
};

static VkBufferUsageFlags vulkan_usage(uint32_t usage)
{
    return VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
           (usage & WN_BUFFER_INDEX ? VK_BUFFER_USAGE_INDEX_BUFFER_BIT : 0U) |
           (usage & WN_BUFFER_VERTEX ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT : 0U) |
           (usage & WN_BUFFER_INDIRECT ? VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT : 0U);
}

VkDeviceAddress wn_buffer_address(const wn_context *context, VkBuffer buffer)
{
    const VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                            .buffer = buffer};
    return context->vk.GetBufferDeviceAddress(context->device, &info);
}

VkDeviceSize wn_buffer_room(const wn_context *context, VkBuffer buffer)
{
    VkMemoryRequirements memory;
    context->vk.GetBufferMemoryRequirements(context->device, buffer, &memory);
    return memory.size;
}

static const char *const default_names[] = {[WN_MEMORY_DEVICE] = "buffer",
                                            [WN_MEMORY_UPLOAD] = "staging",
                                            [WN_MEMORY_NEAR_UPLOAD] = "staging",
                                            [WN_MEMORY_PARAMETERS] = "parameters",
                                            [WN_MEMORY_READBACK] = "read-back"};

static wn_result create_and_bind(wn_buffer *buffer, wn_memory_kind kind)
{
    wn_context *context = buffer->context;
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = buffer->span.size,
                                     .usage = vulkan_usage(buffer->usage),
                                     .sharingMode = context->sharing,
                                     .queueFamilyIndexCount = context->queue_family_count,
                                     .pQueueFamilyIndices = context->queue_families};
    WN_TRY(WN_CREATE(context, Buffer, &info, &buffer->span.buffer));
    VkBuffer handle = buffer->span.buffer;
    wn_name_buffer(buffer, default_names[kind]);

    VkMemoryRequirements requirements;
    context->vk.GetBufferMemoryRequirements(context->device, handle, &requirements);
    requirements.alignment = WN_MAX(requirements.alignment, WN_ARRAY_ALIGNMENT);
    WN_TRY(wn_gpu_allocate(context, &requirements, kind, false, &buffer->allocation));
    WN_TRY(
        wn_vulkan(&context->host,
                  context->vk.BindBufferMemory(context->device, handle, buffer->allocation.memory,
                                               buffer->allocation.offset),
                  "vkBindBufferMemory"));
    buffer->span.address = wn_buffer_address(context, handle);
    return WN_OK;
}

static VkDeviceSize tally(wn_context *context, VkDeviceSize added, VkDeviceSize freed)
{
    wn_lock_acquire(&context->memory_lock);
    const VkDeviceSize total = context->buffer_bytes += added - freed;
    wn_lock_release(&context->memory_lock);
    return total;
}

VkDeviceSize wn_context_buffer_bytes(wn_context *context)
{
    return context ? tally(context, 0, 0) : 0;
}

wn_result wn_buffer_allocate(wn_context *context, VkDeviceSize size, uint32_t usage,
                             wn_memory_kind kind, wn_buffer **out)
{
    WN_CHECK(&context->host, size <= context->max_allocation, WN_ERROR_OUT_OF_GPU_MEMORY,
             "a buffer's size (%" PRIu64
             " bytes) must fit the device's largest allocation (%" PRIu64 ")",
             size, context->max_allocation);
    wn_buffer *buffer = wn_allocate(&context->host, 1, sizeof *buffer);
    if (!buffer) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    *buffer = (wn_buffer){
        .context = context, .span.size = size, .usage = usage, .last_frame = context->frame};
    tally(context, size, 0);
    const wn_result result = create_and_bind(buffer, kind);
    if (result != WN_OK) {
        wn_buffer_free(buffer);
        return result;
    }
    *out = buffer;
    return WN_OK;
}

static void free_storage(wn_buffer *buffer)
{
    if (buffer) {
        wn_context *context = buffer->context;
        if (!buffer->wrapped) {
            context->vk.DestroyBuffer(context->device, buffer->span.buffer, NULL);
            tally(context, 0, buffer->span.size);
        }
        wn_gpu_free(context, &buffer->allocation);
        wn_free(&context->host, buffer);
    }
}

void wn_buffer_free(wn_buffer *buffer)
{
    if (buffer && buffer->counter) {
        free_storage(buffer->counter->state);
        free_storage(buffer->counter->reports);
        wn_free(&buffer->context->host, buffer->counter);
    }
    free_storage(buffer);
}

static wn_result check_desc(const wn_host *host, const wn_buffer_desc *desc)
{
    WN_REQUIRE(host, desc->size > 0, "desc->size must not be zero");
    WN_REQUIRE(host, !(desc->usage & ~(uint32_t)ALL_USAGES),
               "desc->usage (0x%x) must hold only wn_buffer_usage bits", desc->usage);
    WN_REQUIRE(host, !(desc->usage & WN_BUFFER_RAW) || desc->size % 4 == 0,
               "desc->size (%" PRIu64 ") must be a multiple of 4 for a raw buffer", desc->size);
    if (!(desc->usage & STRIDED_USAGES)) {
        WN_REQUIRE(host, desc->stride == 0,
                   "desc->stride must be 0 without structured, append or counter usage");
        return WN_OK;
    }
    WN_REQUIRE(host, desc->stride > 0 && desc->stride % 4 == 0,
               "desc->stride (%u) must be a positive multiple of 4", desc->stride);
    WN_REQUIRE(host, desc->size % desc->stride == 0,
               "desc->size (%" PRIu64 ") must be a multiple of desc->stride (%u)", desc->size,
               desc->stride);
    WN_CHECK(host, desc->size / desc->stride <= WN_MAX_ELEMENTS, WN_ERROR_LIMIT,
             "desc->size / desc->stride must not pass WN_MAX_ELEMENTS");
    return WN_OK;
}

/* Gives a new buffer its stride and counter, or frees it. */
static wn_result complete(wn_buffer *buffer, const wn_buffer_desc *desc, wn_buffer **out)
{
    buffer->stride = desc->stride;
    const wn_result result = desc->usage & WN_COUNTED_USAGES ? wn_counter_attach(buffer) : WN_OK;
    if (result == WN_OK) {
        *out = buffer;
    } else {
        wn_buffer_free(buffer);
    }
    return result;
}

wn_result wn_buffer_create(wn_context *context, const wn_buffer_desc *desc, wn_buffer **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&context->host, desc && out, "desc and out must not be null");
    WN_TRY(check_desc(&context->host, desc));
    wn_buffer *buffer;
    WN_TRY(wn_buffer_allocate(context, desc->size, desc->usage, WN_MEMORY_DEVICE, &buffer));
    return complete(buffer, desc, out);
}

wn_result wn_buffer_wrap(wn_context *context, VkBuffer buffer, VkDeviceSize offset,
                         const wn_buffer_desc *desc, wn_buffer **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &context->host;
    WN_REQUIRE(host, buffer && desc && out, "buffer, desc and out must not be null");
    WN_TRY(check_desc(host, desc));
    WN_REQUIRE(host, offset % 16 == 0, "offset (%" PRIu64 ") must be a multiple of 16", offset);
    WN_REQUIRE(host, wn_fits(offset, desc->size, wn_buffer_room(context, buffer)),
               "offset (%" PRIu64 ") + desc->size (%" PRIu64 ") must fit the buffer", offset,
               desc->size);

    wn_buffer *wrapper = wn_allocate(host, 1, sizeof *wrapper);
    if (!wrapper) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    const wn_span whole = {
        .buffer = buffer,
        .address = desc->usage & SHADER_USAGES ? wn_buffer_address(context, buffer) : 0};
    *wrapper = (wn_buffer){.context = context,
                           .span = wn_subspan(whole, offset, desc->size),
                           .usage = desc->usage,
                           .wrapped = true};
    return complete(wrapper, desc, out);
}

static void free_retired(wn_context *context, wn_retiree *self)
{
    (void)context;
    wn_buffer_free((wn_buffer *)self);
}

void wn_buffer_destroy(wn_buffer *buffer)
{
    if (buffer) {
        wn_retire(buffer->context, &buffer->retiree, free_retired);
    }
}

wn_span wn_buffer_span(const wn_buffer *buffer)
{
    return buffer ? buffer->span : (wn_span){0};
}

uint32_t wn_buffer_capacity(const wn_buffer *buffer)
{
    return buffer && buffer->stride ? (uint32_t)(buffer->span.size / buffer->stride) : 0;
}

static const char *usage_name(uint32_t usages)
{
    switch (usages) {
    case WN_BUFFER_INDEX:
        return "WN_BUFFER_INDEX";
    case WN_BUFFER_VERTEX:
        return "WN_BUFFER_VERTEX";
    case WN_BUFFER_INDIRECT:
        return "WN_BUFFER_INDIRECT";
    case WN_COUNTED_USAGES:
        return "WN_BUFFER_APPEND or WN_BUFFER_COUNTER";
    default:
        return "another";
    }
}

wn_result wn_buffer_check(const wn_context *context, const wn_buffer *buffer, const char *name,
                          uint32_t usages)
{
    const wn_host *host = &context->host;
    WN_REQUIRE(host, buffer, "%s must not be null", name);
    WN_REQUIRE(host, buffer->context == context, "%s must belong to this context", name);
    WN_REQUIRE(host, !usages || (buffer->usage & usages), "%s must have %s usage", name,
               usage_name(usages));
    return WN_OK;
}

wn_result wn_buffer_words(const wn_buffer *buffer, VkDeviceSize offset, VkDeviceSize size,
                          const char *offset_name, wn_span *out)
{
    const wn_host *host = &buffer->context->host;
    WN_REQUIRE(host, offset % 4 == 0, "%s (%" PRIu64 ") must be a multiple of 4", offset_name,
               offset);
    WN_REQUIRE(host, wn_fits(offset, size, buffer->span.size),
               "%s (%" PRIu64 ") + %" PRIu64 " bytes must fit the buffer's %" PRIu64, offset_name,
               offset, size, buffer->span.size);
    *out = wn_subspan(buffer->span, offset, size);
    return WN_OK;
}

VkDeviceSize wn_place(VkDeviceSize *total, VkDeviceSize size)
{
    const VkDeviceSize offset = *total;
    *total += (size + WN_ARRAY_ALIGNMENT - 1) / WN_ARRAY_ALIGNMENT * WN_ARRAY_ALIGNMENT;
    return offset;
}

wn_result wn_arrays_allocate(wn_context *context, uint32_t usage, wn_span *arrays, size_t count,
                             wn_buffer **out)
{
    VkDeviceSize total = 0;
    for (size_t i = 0; i < count; i++) {
        arrays[i].offset = wn_place(&total, WN_MAX(arrays[i].size, 1));
    }
    WN_TRY(wn_buffer_allocate(context, total, usage, WN_MEMORY_DEVICE, out));
    for (size_t i = 0; i < count; i++) {
        arrays[i] = wn_subspan((*out)->span, arrays[i].offset, arrays[i].size);
    }
    return WN_OK;
}
