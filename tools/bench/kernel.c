#include "bench/kernel.h"

static bool bind_image(kernel *k, VkImageView view)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &binding};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    if (!vulkan_ok(vkCreateDescriptorSetLayout(k->device, &layout, NULL, &k->set_layout),
                   "vkCreateDescriptorSetLayout") ||
        !vulkan_ok(vkCreateDescriptorPool(k->device, &pool, NULL, &k->pool),
                   "vkCreateDescriptorPool")) {
        return false;
    }
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = k->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &k->set_layout};
    if (!vulkan_ok(vkAllocateDescriptorSets(k->device, &set, &k->set),
                   "vkAllocateDescriptorSets")) {
        return false;
    }
    const VkDescriptorImageInfo image = {.imageView = view,
                                         .imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = k->set,
                                        .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pImageInfo = &image};
    vkUpdateDescriptorSets(k->device, 1, &write, 0, NULL);
    return true;
}

bool kernel_create(VkDevice device, const kernel_desc *desc, kernel *out)
{
    *out = (kernel){.device = device, .push_size = desc->push_size};
    if (desc->image && !bind_image(out, desc->image)) {
        return false;
    }
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, desc->push_size};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = out->set ? 1 : 0,
                                               .pSetLayouts = &out->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &push};
    const VkShaderModuleCreateInfo source = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = desc->code.size,
                                             .pCode = desc->code.words};
    VkShaderModule module;
    if (!vulkan_ok(vkCreatePipelineLayout(device, &layout, NULL, &out->layout),
                   "vkCreatePipelineLayout") ||
        !vulkan_ok(vkCreateShaderModule(device, &source, NULL, &module), "vkCreateShaderModule")) {
        return false;
    }
    const VkSpecializationInfo variant = {1, &(VkSpecializationMapEntry){0, 0, 4}, 4,
                                          &desc->variant};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &variant},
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
        vkDestroyDescriptorPool(k->device, k->pool, NULL);
        vkDestroyDescriptorSetLayout(k->device, k->set_layout, NULL);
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
    if (k->set) {
        vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, k->layout, 0, 1, &k->set, 0,
                                NULL);
    }
    vkCmdPushConstants(cmd, k->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, k->push_size, push);
    vkCmdDispatch(cmd, grid.width, grid.height, 1);
}

/* No wider than the stages need, since a wider barrier would slow a baseline unfairly. */
static VkAccessFlags accesses_of(VkPipelineStageFlags stages)
{
    if (stages & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) {
        return VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    }
    if (stages & VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT) {
        return VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_SHADER_READ_BIT;
    }
    return stages & VK_PIPELINE_STAGE_TRANSFER_BIT
               ? VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT
               : VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
}

void memory_barrier(VkCommandBuffer cmd, VkPipelineStageFlags from, VkPipelineStageFlags to)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = accesses_of(from),
                                     .dstAccessMask = accesses_of(to)};
    vkCmdPipelineBarrier(cmd, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}
