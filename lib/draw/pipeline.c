/* From a material and a variant to a VkPipeline. */
#include "draw/material.h"

#include "gpu/shader.h"

typedef struct vertex_input {
    VkVertexInputBindingDescription bindings[WN_ZERO_SLOT + 1];
    VkVertexInputAttributeDescription attributes[WN_MAX_VERTEX_ATTRIBUTES];
    VkPipelineVertexInputStateCreateInfo state;
} vertex_input;

/* Describes just what the shader reads. */
static void describe_inputs(const wn_inputs *inputs, const wn_vertex_layout *layout,
                            vertex_input *out)
{
    uint32_t attribute_count = 0;
    uint32_t binding_count = 0;
    uint32_t described_slots = 0;
    for (uint32_t location = 0; location < WN_MAX_VERTEX_ATTRIBUTES; location++) {
        if (!inputs->formats[location]) {
            continue;
        }
        wn_vertex_attribute source = {.format = inputs->formats[location], .slot = WN_ZERO_SLOT};
        wn_vertex_stream stream = {0};
        if (layout && layout->locations[location].format && inputs->stand_in != 1U << location) {
            source = layout->locations[location];
            stream = layout->slots[source.slot];
        }
        out->attributes[attribute_count++] = (VkVertexInputAttributeDescription){
            location, source.slot, source.format, source.offset};
        if (!(described_slots >> source.slot & 1U)) {
            described_slots |= 1U << source.slot;
            out->bindings[binding_count++] = (VkVertexInputBindingDescription){
                source.slot, stream.stride,
                stream.per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
        }
    }
    out->state = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = binding_count,
        .pVertexBindingDescriptions = out->bindings,
        .vertexAttributeDescriptionCount = attribute_count,
        .pVertexAttributeDescriptions = out->attributes};
}

static VkPipelineInputAssemblyStateCreateInfo assembly_state(wn_topology topology)
{
    static const VkPrimitiveTopology topologies[WN_TOPOLOGY_COUNT] = {
        [WN_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        [WN_TRIANGLE_STRIP] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
        [WN_TRIANGLE_FAN] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,
        [WN_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        [WN_LINE_STRIP] = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
        [WN_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    };
    return (VkPipelineInputAssemblyStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topologies[topology],
        .primitiveRestartEnable = wn_topology_restarts(topology)};
}

static VkPipelineRasterizationStateCreateInfo raster_state(const wn_material *material,
                                                           const wn_variant *variant)
{
    static const VkCullModeFlags modes[] = {[WN_CULL_BACK] = VK_CULL_MODE_BACK_BIT,
                                            [WN_CULL_FRONT] = VK_CULL_MODE_FRONT_BIT,
                                            [WN_CULL_NONE] = VK_CULL_MODE_NONE};
    const wn_material_desc *desc = &material->desc;
    const bool clockwise = desc->clockwise != (variant->facing == WN_FACING_MIRRORED);
    const bool culls = variant->facing != WN_FACING_BOTH && variant->facing != WN_FACING_MIXED;
    const float farther = variant->attachments->reversed_z ? -1.0F : 1.0F;
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable =
            desc->depth_clamp && (material->context->features & WN_FEATURE_DEPTH_CLAMP),
        .cullMode = modes[culls ? desc->cull : WN_CULL_NONE],
        .frontFace = clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = desc->depth_bias != 0 || desc->depth_bias_slope != 0,
        .depthBiasConstantFactor = farther * desc->depth_bias,
        .depthBiasSlopeFactor = farther * desc->depth_bias_slope,
        .lineWidth = 1};
}

static VkPipelineDepthStencilStateCreateInfo depth_state(const wn_material *material,
                                                         const wn_attachments *attachments)
{
    /* For standard Z, then for reversed. */
    static const VkCompareOp tests[][2] = {
        [WN_DEPTH_NEARER_OR_EQUAL] = {VK_COMPARE_OP_LESS_OR_EQUAL, VK_COMPARE_OP_GREATER_OR_EQUAL},
        [WN_DEPTH_NEARER] = {VK_COMPARE_OP_LESS, VK_COMPARE_OP_GREATER},
        [WN_DEPTH_EQUAL] = {VK_COMPARE_OP_EQUAL, VK_COMPARE_OP_EQUAL},
        [WN_DEPTH_NOT_EQUAL] = {VK_COMPARE_OP_NOT_EQUAL, VK_COMPARE_OP_NOT_EQUAL},
        [WN_DEPTH_FARTHER] = {VK_COMPARE_OP_GREATER, VK_COMPARE_OP_LESS},
        [WN_DEPTH_FARTHER_OR_EQUAL] = {VK_COMPARE_OP_GREATER_OR_EQUAL, VK_COMPARE_OP_LESS_OR_EQUAL},
        [WN_DEPTH_NEVER] = {VK_COMPARE_OP_NEVER, VK_COMPARE_OP_NEVER},
        [WN_DEPTH_ALWAYS] = {VK_COMPARE_OP_ALWAYS, VK_COMPARE_OP_ALWAYS},
    };
    const wn_depth_write write = material->desc.depth_write;
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = attachments->depth_format != VK_FORMAT_UNDEFINED,
        .depthWriteEnable = write == WN_DEPTH_WRITE_UNLESS_BLENDED ? !material->blend.blendEnable
                                                                   : write == WN_DEPTH_WRITE_ON,
        .depthCompareOp = tests[material->desc.depth_test][attachments->reversed_z]};
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits which, VkShaderModule module,
                                             const VkSpecializationInfo *constants)
{
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = which,
        .module = module,
        .pName = "main",
        .pSpecializationInfo = constants};
}

wn_result wn_pipeline_build(const wn_material *material, const wn_variant *variant,
                            VkRenderPass render_pass, VkPipeline *out)
{
    const wn_attachments *attachments = variant->attachments;
    VkSpecializationMapEntry entries[WN_MAX_CONSTANTS];
    const VkSpecializationInfo constants =
        wn_specialization(material->constants, material->desc.constant_count, entries);
    const VkPipelineShaderStageCreateInfo stages[] = {
        variant->mesh_tasks ? stage(VK_SHADER_STAGE_MESH_BIT_EXT, material->mesh, &constants)
                            : stage(VK_SHADER_STAGE_VERTEX_BIT, material->vertex, &constants),
        stage(VK_SHADER_STAGE_FRAGMENT_BIT, material->fragment, &constants)};
    vertex_input inputs;
    describe_inputs(&material->inputs, variant->layout, &inputs);

    VkPipelineColorBlendAttachmentState blends[WN_MAX_COLOUR_ATTACHMENTS];
    uint32_t colour_count = 0;
    while (colour_count < WN_MAX_COLOUR_ATTACHMENTS && attachments->colour_formats[colour_count]) {
        blends[colour_count++] = material->blend;
    }
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colour_count,
        .pAttachments = blends};
    const VkPipelineRenderingCreateInfoKHR rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO_KHR,
        .viewMask = attachments->view_mask,
        .colorAttachmentCount = colour_count,
        .pColorAttachmentFormats = attachments->colour_formats,
        .depthAttachmentFormat = attachments->depth_format,
        .stencilAttachmentFormat = attachments->stencil_format};

    const VkPipelineInputAssemblyStateCreateInfo assembly = assembly_state(variant->topology);
    const VkPipelineRasterizationStateCreateInfo raster = raster_state(material, variant);
    const VkPipelineDepthStencilStateCreateInfo depth = depth_state(material, attachments);
    const VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)attachments->samples};
    const VkDynamicState set_by_host[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = WN_COUNT_OF(set_by_host), .pDynamicStates = set_by_host};

    const VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = render_pass ? NULL : &rendering,
        .stageCount = material->fragment ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = variant->mesh_tasks ? NULL : &inputs.state,
        .pInputAssemblyState = variant->mesh_tasks ? NULL : &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = material->layout,
        .renderPass = render_pass,
        .subpass = attachments->subpass};
    const wn_context *context = material->context;
    const VkResult result = context->vk.CreateGraphicsPipelines(
        context->device, context->pipeline_cache, 1, &info, NULL, out);
    WN_TRY(wn_vulkan(&context->host, result, "vkCreateGraphicsPipelines"));
    WN_NAME(context, PIPELINE, *out, "material");
    return WN_OK;
}
