#include "bench/plain_pipeline.h"

/* The address of a create-info whose other members are zero. */
#define STATE(Type, TYPE, ...)                                                                     \
    (&(VkPipeline##Type##StateCreateInfo){                                                         \
        .sType = VK_STRUCTURE_TYPE_PIPELINE_##TYPE##_STATE_CREATE_INFO, __VA_ARGS__})

static VkResult link_stages(const plain_pipeline_desc *desc, plain_pipeline *p)
{
    const VkStructureType stage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    const VkPipelineShaderStageCreateInfo stages[] = {
        {stage, .stage = VK_SHADER_STAGE_VERTEX_BIT, .module = p->modules[0], .pName = "main"},
        {stage, .stage = VK_SHADER_STAGE_FRAGMENT_BIT, .module = p->modules[1], .pName = "main"}};
    const VkPipelineColorBlendAttachmentState overwrite = {.colorWriteMask = 0xF};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, .flags = 0),
        .pInputAssemblyState = STATE(InputAssembly, INPUT_ASSEMBLY, .topology = desc->topology),
        .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1, .scissorCount = 1),
        .pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
        .pMultisampleState =
            STATE(Multisample, MULTISAMPLE, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pDepthStencilState = STATE(DepthStencil, DEPTH_STENCIL, .flags = 0),
        .pColorBlendState =
            STATE(ColorBlend, COLOR_BLEND, .attachmentCount = 1, .pAttachments = &overwrite),
        .pDynamicState = STATE(Dynamic, DYNAMIC, .dynamicStateCount = 2, .pDynamicStates = dynamic),
        .layout = p->layout,
        .renderPass = wn_target_get_handles(desc->target)->render_pass};
    return vkCreateGraphicsPipelines(p->device, VK_NULL_HANDLE, 1, &info, NULL, &p->pipeline);
}

VkResult plain_pipeline_create(VkDevice device, const plain_pipeline_desc *desc,
                               plain_pipeline *out)
{
    *out = (plain_pipeline){.device = device};
    const VkPushConstantRange push = {PLAIN_STAGES, 0, desc->push_size};
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &push};
    VkResult result = vkCreatePipelineLayout(device, &layout, NULL, &out->layout);
    const wn_spirv shaders[] = {desc->vertex, desc->fragment};
    for (int i = 0; i < 2 && result == VK_SUCCESS; i++) {
        const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                 .codeSize = shaders[i].size,
                                                 .pCode = shaders[i].words};
        result = vkCreateShaderModule(device, &module, NULL, &out->modules[i]);
    }
    return result == VK_SUCCESS ? link_stages(desc, out) : result;
}

void plain_pipeline_destroy(const plain_pipeline *p)
{
    if (p->device) {
        vkDestroyPipeline(p->device, p->pipeline, NULL);
        vkDestroyPipelineLayout(p->device, p->layout, NULL);
        vkDestroyShaderModule(p->device, p->modules[0], NULL);
        vkDestroyShaderModule(p->device, p->modules[1], NULL);
    }
}
