#include "render/pipeline.h"

#include "cli/gpu.h"
#include "import/model.h"

bool pipeline_layout_create(VkDevice device, uint32_t push_size, VkPipelineLayout *out)
{
    const VkPushConstantRange push = {.stageFlags = PUSH_STAGES, .size = push_size};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &push};
    return vulkan_ok(vkCreatePipelineLayout(device, &info, NULL, out), "vkCreatePipelineLayout");
}

static bool create_stage(VkDevice device, VkShaderStageFlagBits stage, spirv code,
                         const VkSpecializationInfo *constants,
                         VkPipelineShaderStageCreateInfo *out)
{
    *out = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .pName = "main",
        .pSpecializationInfo = constants};
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = code.size,
                                           .pCode = code.words};
    return vulkan_ok(vkCreateShaderModule(device, &info, NULL, &out->module),
                     "vkCreateShaderModule");
}

static bool link_stages(VkDevice device, const pipeline_desc *desc,
                        const VkPipelineShaderStageCreateInfo stages[2], VkPipeline *out)
{
    const wn_target_handles *target = wn_target_get_handles(desc->target);
    const VkVertexInputBindingDescription binding = {.stride = sizeof(model_vertex)};
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(model_vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(model_vertex, normal)}};
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = desc->reads_vertices ? 1 : 0,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = desc->reads_vertices ? COUNT_OF(attributes) : 0,
        .pVertexAttributeDescriptions = attributes};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = desc->facing == WN_FACING_BOTH ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
        .frontFace = desc->facing == WN_FACING_MIRRORED ? VK_FRONT_FACE_CLOCKWISE
                                                        : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)target->desc.samples};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState opaque = {
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    const VkDynamicState set_by_target[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = COUNT_OF(set_by_target),
        .pDynamicStates = set_by_target};

    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &vertices,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &multisample,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .pDynamicState = &dynamic,
                                               .layout = desc->layout,
                                               .renderPass = target->render_pass};
    return vulkan_ok(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, out),
                     "vkCreateGraphicsPipelines");
}

bool pipeline_create(VkDevice device, const pipeline_desc *desc, VkPipeline *out)
{
    const VkSpecializationMapEntry variant = {.size = sizeof desc->variant};
    const VkSpecializationInfo constants = {1, &variant, variant.size, &desc->variant};
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    const bool created =
        create_stage(device, VK_SHADER_STAGE_VERTEX_BIT, desc->vertex, &constants, &stages[0]) &&
        create_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, desc->fragment, &constants,
                     &stages[1]) &&
        link_stages(device, desc, stages, out);
    vkDestroyShaderModule(device, stages[0].module, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
    return created;
}
