/* GPU memory, from the host's allocator or straight from Vulkan. */
#include "gpu/gpu.h"

#include <inttypes.h>

enum { MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };

static const struct {
    VkMemoryPropertyFlags required, preferred;
} kinds[] = {
    [WN_MEMORY_DEVICE] = {0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    [WN_MEMORY_UPLOAD] = {MAPPED, 0},
    [WN_MEMORY_PARAMETERS] = {MAPPED, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    [WN_MEMORY_READBACK] = {MAPPED, VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
};

/* Vulkan lists a memory type before any that has more properties, so the first match is best. */
static VkResult allocate_with(wn_context *context, const wn_gpu_request *request,
                              VkMemoryPropertyFlags properties, VkDeviceMemory *out)
{
    for (uint32_t type = 0; type < context->memory.memoryTypeCount; type++) {
        if ((request->requirements.memoryTypeBits >> type & 1U) &&
            (context->memory.memoryTypes[type].propertyFlags & properties) == properties) {
            const VkMemoryAllocateFlagsInfo addressable = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
            const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                               .pNext = request->is_image ? NULL : &addressable,
                                               .allocationSize = request->requirements.size,
                                               .memoryTypeIndex = type};
            const uint32_t heap = context->memory.memoryTypes[type].heapIndex;
            if (info.allocationSize <= context->memory.memoryHeaps[heap].size) {
                return context->vk.AllocateMemory(context->device, &info, NULL, out);
            }
        }
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult default_allocate(wn_context *context, const wn_gpu_request *request,
                                 wn_gpu_allocation *out)
{
    VkResult result =
        allocate_with(context, request, request->required | request->preferred, &out->memory);
    if (result != VK_SUCCESS && request->preferred) {
        result = allocate_with(context, request, request->required, &out->memory);
    }
    if (result == VK_SUCCESS && (request->required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)) {
        result =
            context->vk.MapMemory(context->device, out->memory, 0, VK_WHOLE_SIZE, 0, &out->mapped);
        if (result != VK_SUCCESS) {
            context->vk.FreeMemory(context->device, out->memory, NULL);
        }
    }
    return result;
}

wn_result wn_gpu_allocate(wn_context *context, const VkMemoryRequirements *requirements,
                          wn_memory_kind kind, bool is_image, wn_gpu_allocation *out)
{
    const wn_gpu_request request = {.requirements = *requirements,
                                    .required = kinds[kind].required,
                                    .preferred = kinds[kind].preferred,
                                    .is_image = is_image};
    const wn_gpu_allocator *custom = &context->gpu_allocator;
    wn_gpu_allocation allocation = {0};
    const VkResult result = custom->allocate ? custom->allocate(custom->user, &request, &allocation)
                                             : default_allocate(context, &request, &allocation);
    WN_CHECK(&context->host, result != VK_ERROR_OUT_OF_DEVICE_MEMORY, WN_ERROR_OUT_OF_GPU_MEMORY,
             "out of GPU memory for %" PRIu64 " bytes", requirements->size);
    WN_TRY(wn_vulkan(&context->host, result, "allocating GPU memory"));
    if (kind != WN_MEMORY_DEVICE && !allocation.mapped) {
        wn_gpu_free(context, &allocation);
        return WN_FAIL(
            &context->host, WN_ERROR_INVALID_OPERATION,
            "gpu_allocator.allocate must map memory that is required to be host-visible");
    }
    *out = allocation;
    return WN_OK;
}

void wn_gpu_free(wn_context *context, const wn_gpu_allocation *allocation)
{
    if (!allocation->memory) {
        return;
    }
    if (context->gpu_allocator.free) {
        context->gpu_allocator.free(context->gpu_allocator.user, allocation);
    } else if (!context->gpu_allocator.allocate) {
        context->vk.FreeMemory(context->device, allocation->memory, NULL);
    }
}
