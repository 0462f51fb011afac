#include "bench/kernel.h"

bool kernel_create(VkDevice device, const uint32_t *code, size_t code_size, uint32_t push_size,
                   kernel *out)
{
    *out = (kernel){.device = device, .push_size = push_size};
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &push};
    const VkShaderModuleCreateInfo source = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code_size, .pCode = code};
    VkShaderModule module;
    if (!vulkan_ok(vkCreatePipelineLayout(device, &layout, NULL, &out->layout),
                   "vkCreatePipelineLayout") ||
        !vulkan_ok(vkCreateShaderModule(device, &source, NULL, &module), "vkCreateShaderModule")) {
        return false;
    }
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main"},
        .layout = out->layout};
    const VkResult result =
        vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &out->pipeline);
    vkDestroyShaderModule(device, module, NULL);
    return vulkan_ok(result, "vkCreateComputePipelines");
}

void kernel_destroy(const kernel *k)
{
    if (k->device) {
        vkDestroyPipeline(k->device, k->pipeline, NULL);
        vkDestroyPipelineLayout(k->device, k->layout, NULL);
    }
}

VkExtent2D grid_of(uint32_t workgroups)
{
    const uint32_t rows = workgroups / 65535 + 1;
    return (VkExtent2D){(workgroups + rows - 1) / rows, rows};
}

void kernel_dispatch(VkCommandBuffer cmd, const kernel *k, const void *push, uint32_t workgroups)
{
    const VkExtent2D grid = grid_of(workgroups);
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, k->pipeline);
    vkCmdPushConstants(cmd, k->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, k->push_size, push);
    vkCmdDispatch(cmd, grid.width, grid.height, 1);
}

void memory_barrier(VkCommandBuffer cmd, VkPipelineStageFlags from, VkPipelineStageFlags to)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask =
                                         VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(cmd, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}
