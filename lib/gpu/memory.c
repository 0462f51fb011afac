/* GPU memory, from the host's allocator or from the default one. */
#include "gpu/blocks.h"

#include <inttypes.h>

enum { MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };

static const struct {
    VkMemoryPropertyFlags required, preferred;
} kinds[] = {
    [WN_MEMORY_DEVICE] = {0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    [WN_MEMORY_UPLOAD] = {MAPPED, 0},
    [WN_MEMORY_NEAR_UPLOAD] = {MAPPED, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    [WN_MEMORY_PARAMETERS] = {MAPPED, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    [WN_MEMORY_READBACK] = {MAPPED, VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
};

wn_result wn_gpu_allocate(wn_context *context, const VkMemoryRequirements *requirements,
                          wn_memory_kind kind, bool is_image, wn_gpu_allocation *out)
{
    const wn_gpu_request request = {.requirements = *requirements,
                                    .required = kinds[kind].required,
                                    .preferred = kinds[kind].preferred,
                                    .is_image = is_image};
    const wn_gpu_allocator *custom = &context->gpu_allocator;
    wn_gpu_allocation allocation = {0};
    VkResult result;
    if (custom->allocate) {
        result = custom->allocate(custom->user, &request, &allocation);
    } else {
        WN_TRY(wn_blocks_allocate(context, &request, &allocation, &result));
    }
    WN_CHECK(&context->host,
             result != VK_ERROR_OUT_OF_DEVICE_MEMORY && result != VK_ERROR_TOO_MANY_OBJECTS,
             WN_ERROR_OUT_OF_GPU_MEMORY, "out of GPU memory for %" PRIu64 " bytes",
             requirements->size);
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
        wn_blocks_free(context, allocation);
    }
}
