/* The Vulkan functions that the library calls, fetched through the host's vkGetInstanceProcAddr. */
#ifndef WINNOW_GPU_FUNCTIONS_H
#define WINNOW_GPU_FUNCTIONS_H

#include "gpu/host.h"

#include <string.h>
#include <winnow/context.h>

#define WN_INSTANCE_FUNCTIONS(X)                                                                   \
    X(EnumerateDeviceExtensionProperties)                                                          \
    X(GetDeviceProcAddr)                                                                           \
    X(GetPhysicalDeviceFeatures2)                                                                  \
    X(GetPhysicalDeviceFormatProperties)                                                           \
    X(GetPhysicalDeviceImageFormatProperties)                                                      \
    X(GetPhysicalDeviceMemoryProperties)                                                           \
    X(GetPhysicalDeviceProperties)                                                                 \
    X(GetPhysicalDeviceProperties2)                                                                \
    X(GetPhysicalDeviceQueueFamilyProperties)

#define WN_DEVICE_FUNCTIONS(X)                                                                     \
    X(AllocateCommandBuffers)                                                                      \
    X(AllocateDescriptorSets)                                                                      \
    X(AllocateMemory)                                                                              \
    X(BeginCommandBuffer)                                                                          \
    X(BindBufferMemory)                                                                            \
    X(BindImageMemory)                                                                             \
    X(CmdBeginRenderPass)                                                                          \
    X(CmdBindDescriptorSets)                                                                       \
    X(CmdBindIndexBuffer)                                                                          \
    X(CmdBindPipeline)                                                                             \
    X(CmdBindVertexBuffers)                                                                        \
    X(CmdCopyBuffer)                                                                               \
    X(CmdCopyImageToBuffer)                                                                        \
    X(CmdDispatch)                                                                                 \
    X(CmdDispatchIndirect)                                                                         \
    X(CmdDraw)                                                                                     \
    X(CmdDrawIndexed)                                                                              \
    X(CmdDrawIndexedIndirect)                                                                      \
    X(CmdDrawIndexedIndirectCount)                                                                 \
    X(CmdDrawIndirect)                                                                             \
    X(CmdDrawIndirectCount)                                                                        \
    X(CmdEndRenderPass)                                                                            \
    X(CmdFillBuffer)                                                                               \
    X(CmdPipelineBarrier)                                                                          \
    X(CmdPushConstants)                                                                            \
    X(CmdResetQueryPool)                                                                           \
    X(CmdSetScissor)                                                                               \
    X(CmdSetViewport)                                                                              \
    X(CmdUpdateBuffer)                                                                             \
    X(CmdWriteTimestamp)                                                                           \
    X(CreateBuffer)                                                                                \
    X(CreateCommandPool)                                                                           \
    X(CreateComputePipelines)                                                                      \
    X(CreateDescriptorPool)                                                                        \
    X(CreateDescriptorSetLayout)                                                                   \
    X(CreateFence)                                                                                 \
    X(CreateFramebuffer)                                                                           \
    X(CreateGraphicsPipelines)                                                                     \
    X(CreateImage)                                                                                 \
    X(CreateImageView)                                                                             \
    X(CreatePipelineLayout)                                                                        \
    X(CreateQueryPool)                                                                             \
    X(CreateRenderPass2)                                                                           \
    X(CreateSampler)                                                                               \
    X(CreateShaderModule)                                                                          \
    X(DestroyBuffer)                                                                               \
    X(DestroyCommandPool)                                                                          \
    X(DestroyDescriptorPool)                                                                       \
    X(DestroyDescriptorSetLayout)                                                                  \
    X(DestroyFence)                                                                                \
    X(DestroyFramebuffer)                                                                          \
    X(DestroyImage)                                                                                \
    X(DestroyImageView)                                                                            \
    X(DestroyPipeline)                                                                             \
    X(DestroyPipelineLayout)                                                                       \
    X(DestroyQueryPool)                                                                            \
    X(DestroyRenderPass)                                                                           \
    X(DestroySampler)                                                                              \
    X(DestroyShaderModule)                                                                         \
    X(EndCommandBuffer)                                                                            \
    X(FreeMemory)                                                                                  \
    X(GetBufferDeviceAddress)                                                                      \
    X(GetBufferMemoryRequirements)                                                                 \
    X(GetImageMemoryRequirements)                                                                  \
    X(GetQueryPoolResults)                                                                         \
    X(MapMemory)                                                                                   \
    X(QueueSubmit)                                                                                 \
    X(QueueWaitIdle)                                                                               \
    X(ResetCommandPool)                                                                            \
    X(ResetDescriptorPool)                                                                         \
    X(ResetFences)                                                                                 \
    X(UpdateDescriptorSets)                                                                        \
    X(WaitForFences)

typedef struct wn_functions {
#define WN_DECLARE_FUNCTION(name) PFN_vk##name name;
    WN_INSTANCE_FUNCTIONS(WN_DECLARE_FUNCTION)
    WN_DEVICE_FUNCTIONS(WN_DECLARE_FUNCTION)
    WN_DECLARE_FUNCTION(CmdDrawMeshTasksIndirectEXT) /* Null without its extension. */
#undef WN_DECLARE_FUNCTION
} wn_functions;

/* Checks the descriptor's instance, physical device and get_proc_addr on the way. */
wn_result wn_load_instance_functions(const wn_host *host, const wn_context_desc *desc,
                                     wn_functions *vk);
wn_result wn_load_device_functions(const wn_host *host, VkDevice device, wn_functions *vk);

/* Whether the descriptor's physical device offers an extension. */
wn_result wn_find_extension(const wn_context_desc *desc, const char *name, bool *found);

static inline wn_host wn_host_of(const wn_context_desc *desc)
{
    return wn_host_with(desc->logger, desc->allocator);
}

/* Whether a Vulkan enumerator lies where extensions and later versions put theirs. */
static inline bool wn_is_of_extension(uint32_t value)
{
    return value >= 1000000000 && value < 1010000000;
}

/* Or 0, for the default. */
static inline bool wn_is_sample_count(uint32_t samples)
{
    return samples <= VK_SAMPLE_COUNT_64_BIT && (samples & (samples - 1)) == 0;
}

/* Translates the result of a Vulkan call, and logs a failure under the call's name. */
static inline wn_result wn_vulkan(const wn_host *host, VkResult result, const char *call)
{
    if (result >= VK_SUCCESS) {
        return WN_OK;
    }
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return WN_FAIL(host, WN_ERROR_OUT_OF_MEMORY, "%s ran out of memory", call);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return WN_FAIL(host, WN_ERROR_OUT_OF_GPU_MEMORY, "%s ran out of GPU memory", call);
    case VK_ERROR_DEVICE_LOST:
        return WN_FAIL(host, WN_ERROR_DEVICE_LOST, "%s found the device lost", call);
    default:
        return WN_FAIL(host, WN_ERROR_VULKAN, "%s failed with VkResult %d", call, (int)result);
    }
}

/* Likewise, and after a failure it clears the handle, which is of a kind that has 64 bits. */
static inline wn_result wn_created(const wn_host *host, VkResult result, const char *call,
                                   void *handle)
{
    if (result < VK_SUCCESS) {
        memset(handle, 0, sizeof(uint64_t));
    }
    return wn_vulkan(host, result, call);
}

#endif
