#include "engine.h"

/* clang-format off */
static const uint32_t vertex_code[] =
#ifdef WITH_WINNOW
#include "with_winnow.vert.inc"
#else
#include "object.vert.inc"
#endif
;
static const uint32_t fragment_code[] =
#include "object.frag.inc"
;
/* clang-format on */

#define COLOUR_FORMAT VK_FORMAT_R8G8B8A8_SRGB
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

static attachment create_attachment(gpu *g, VkFormat format, VkImageUsageFlags usage,
                                    VkImageAspectFlags aspect)
{
    attachment made;
    const VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = format,
                                     .extent = {WIDTH, HEIGHT, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = usage};
    VK(vkCreateImage(g->device, &image, NULL, &made.image));

    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, made.image, &needs);
    const allocation a = gpu_allocate(g, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(g->device, made.image, a.memory, a.offset));

    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = made.image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = {aspect, 0, 1, 0, 1}};
    VK(vkCreateImageView(g->device, &view, NULL, &made.view));
    return made;
}

static VkRenderPass create_render_pass(const gpu *g)
{
    const VkAttachmentDescription attachments[] = {
        {.format = COLOUR_FORMAT,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
        {.format = DEPTH_FORMAT,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL}};
    const VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &colour, .pDepthStencilAttachment = &depth};

    /* The frames in flight share the images. */
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkAccessFlags drawn =
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    const VkPipelineStageFlags copying = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, drawing | copying, drawing, drawn, drawn, 0},
        {0, VK_SUBPASS_EXTERNAL, drawing, copying, drawn, VK_ACCESS_TRANSFER_READ_BIT, 0}};

    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 2,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 2,
                                         .pDependencies = dependencies};
    VkRenderPass render_pass;
    VK(vkCreateRenderPass(g->device, &info, NULL, &render_pass));
    return render_pass;
}

static VkPipelineShaderStageCreateInfo create_stage(const gpu *g, VkShaderStageFlagBits stage,
                                                    const uint32_t *code, size_t size)
{
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main"};
    VK(vkCreateShaderModule(g->device, &module, NULL, &info.module));
    return info;
}

static VkPipeline create_pipeline(const gpu *g, const renderer *r, VkFrontFace front_face)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(g, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        create_stage(g, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code)};
    const VkPipelineVertexInputStateCreateInfo positions = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 12},
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions =
            &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32_SFLOAT}};
    const VkPipelineInputAssemblyStateCreateInfo triangles = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo whole_image = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {WIDTH, HEIGHT}}};
    const VkPipelineRasterizationStateCreateInfo front_faces = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = VK_CULL_MODE_BACK_BIT,
        .frontFace = front_face,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo one_sample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo reversed_z = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendStateCreateInfo opaque = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &positions,
                                               .pInputAssemblyState = &triangles,
                                               .pViewportState = &whole_image,
                                               .pRasterizationState = &front_faces,
                                               .pMultisampleState = &one_sample,
                                               .pDepthStencilState = &reversed_z,
                                               .pColorBlendState = &opaque,
                                               .layout = r->layout,
                                               .renderPass = r->render_pass};
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(g->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(g->device, stages[0].module, NULL);
    vkDestroyShaderModule(g->device, stages[1].module, NULL);
    return pipeline;
}

renderer renderer_create(gpu *g)
{
    renderer r = {.render_pass = create_render_pass(g)};
    r.colour = create_attachment(
        g, COLOUR_FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        VK_IMAGE_ASPECT_COLOR_BIT);
    r.depth = create_attachment(g, DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                VK_IMAGE_ASPECT_DEPTH_BIT);
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = r.render_pass,
                                                 .attachmentCount = 2,
                                                 .pAttachments =
                                                     (VkImageView[]){r.colour.view, r.depth.view},
                                                 .width = WIDTH,
                                                 .height = HEIGHT,
                                                 .layers = 1};
    VK(vkCreateFramebuffer(g->device, &framebuffer, NULL, &r.framebuffer));

    const VkPushConstantRange push = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(push_constants)};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &push};
    VK(vkCreatePipelineLayout(g->device, &layout, NULL, &r.layout));
    r.pipelines[0] = create_pipeline(g, &r, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    r.pipelines[1] = create_pipeline(g, &r, VK_FRONT_FACE_CLOCKWISE);
    return r;
}

static void destroy_attachment(const gpu *g, attachment a)
{
    vkDestroyImageView(g->device, a.view, NULL);
    vkDestroyImage(g->device, a.image, NULL);
}

void renderer_destroy(const gpu *g, const renderer *r)
{
    vkDestroyPipeline(g->device, r->pipelines[0], NULL);
    vkDestroyPipeline(g->device, r->pipelines[1], NULL);
    vkDestroyPipelineLayout(g->device, r->layout, NULL);
    vkDestroyFramebuffer(g->device, r->framebuffer, NULL);
    vkDestroyRenderPass(g->device, r->render_pass, NULL);
    destroy_attachment(g, r->colour);
    destroy_attachment(g, r->depth);
}

void renderer_begin(VkCommandBuffer cmd, const renderer *r)
{
    const VkClearValue clears[] = {{.color.float32 = {0, 0.02F, 0.06F, 1}},
                                   {.depthStencil.depth = 0}};
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = r->render_pass,
                                         .framebuffer = r->framebuffer,
                                         .renderArea.extent = {WIDTH, HEIGHT},
                                         .clearValueCount = 2,
                                         .pClearValues = clears};
    vkCmdBeginRenderPass(cmd, &begin, VK_SUBPASS_CONTENTS_INLINE);
}

void renderer_copy(VkCommandBuffer cmd, const renderer *r, VkBuffer picture)
{
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(cmd, r->colour.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, picture, 1,
                           &all);
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
}
