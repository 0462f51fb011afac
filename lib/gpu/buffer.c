#include "gpu/gpu.h"

#include <inttypes.h>

static VkBufferUsageFlags vulkan_usage(uint32_t usage)
{
    return VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
           (usage & WN_BUFFER_INDEX ? VK_BUFFER_USAGE_INDEX_BUFFER_BIT : 0U) |
           (usage & WN_BUFFER_VERTEX ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT : 0U) |
           (usage & WN_BUFFER_INDIRECT ? VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT : 0U);
}

static wn_result create_and_bind(wn_buffer *buffer, wn_memory_kind kind)
{
    wn_context *context = buffer->context;
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = buffer->span.size,
                                     .usage = vulkan_usage(buffer->usage)};
    VkBuffer handle;
    WN_TRY(wn_vulkan(&context->host,
                     context->vk.CreateBuffer(context->device, &info, NULL, &handle),
                     "vkCreateBuffer"));
    buffer->span.buffer = handle;

    VkMemoryRequirements requirements;
    context->vk.GetBufferMemoryRequirements(context->device, handle, &requirements);
    requirements.alignment = WN_MAX(requirements.alignment, WN_ARRAY_ALIGNMENT);
    WN_TRY(wn_gpu_allocate(context, &requirements, kind, false, &buffer->allocation));
    WN_TRY(
        wn_vulkan(&context->host,
                  context->vk.BindBufferMemory(context->device, handle, buffer->allocation.memory,
                                               buffer->allocation.offset),
                  "vkBindBufferMemory"));
    const VkBufferDeviceAddressInfo address = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle};
    buffer->span.address = context->vk.GetBufferDeviceAddress(context->device, &address);
    return WN_OK;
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
    const wn_result result = create_and_bind(buffer, kind);
    if (result != WN_OK) {
        wn_buffer_free(buffer);
        return result;
    }
    *out = buffer;
    return WN_OK;
}

void wn_buffer_free(wn_buffer *buffer)
{
    if (buffer) {
        wn_context *context = buffer->context;
        context->vk.DestroyBuffer(context->device, buffer->span.buffer, NULL);
        wn_gpu_free(context, &buffer->allocation);
        wn_free(&context->host, buffer);
    }
}

wn_result wn_buffer_create(wn_context *context, const wn_buffer_desc *desc, wn_buffer **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const uint32_t usages = WN_BUFFER_INDEX | WN_BUFFER_VERTEX | WN_BUFFER_INDIRECT;
    WN_REQUIRE(&context->host, desc && out, "desc and out must not be null");
    WN_REQUIRE(&context->host, desc->size > 0, "desc->size must not be zero");
    WN_REQUIRE(&context->host, !(desc->usage & ~usages),
               "desc->usage (0x%x) must hold only wn_buffer_usage bits", desc->usage);
    return wn_buffer_allocate(context, desc->size, desc->usage, WN_MEMORY_DEVICE, out);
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

wn_span wn_subspan(wn_span span, VkDeviceSize offset, VkDeviceSize size)
{
    return (wn_span){.buffer = span.buffer,
                     .offset = span.offset + offset,
                     .size = size,
                     .address = span.address ? span.address + offset : 0};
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
