#include "gpu/target.h"

#include "gpu/image.h"

/* The render pass's attachments are those of these that the target has, in this order. */
typedef enum role { COLOUR, DEPTH, RESOLVED_COLOUR, RESOLVED_DEPTH, ROLE_COUNT } role;

typedef enum target_state { NEVER_DRAWN, DRAWING, DRAWN } target_state;

struct wn_target {
    wn_retiree retiree;
    wn_context *context;
    wn_target_handles handles;
    wn_image images[ROLE_COUNT];
    VkRenderPass clearing_pass, keeping_pass; /* Compatible, so pipelines serve both. */
    VkFramebuffer framebuffer;
    target_state state;
};

static bool is_colour(role r)
{
    return r == COLOUR || r == RESOLVED_COLOUR;
}

static bool is_resolved(role r)
{
    return r == RESOLVED_COLOUR || r == RESOLVED_DEPTH;
}

/* The single-sampled form of COLOUR or DEPTH. */
static const wn_image *resolved(const wn_target *target, role r)
{
    const wn_image *separate = &target->images[r == COLOUR ? RESOLVED_COLOUR : RESOLVED_DEPTH];
    return separate->image ? separate : &target->images[r];
}

static wn_result create_images(wn_target *target)
{
    const wn_target_desc *desc = &target->handles.desc;
    for (role r = COLOUR; r < ROLE_COUNT; r++) {
        const wn_image_desc image = {
            .size = {desc->width, desc->height},
            .format = is_colour(r) ? desc->colour_format : desc->depth_format,
            .aspect = is_colour(r) ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT,
            .samples = (VkSampleCountFlagBits)(is_resolved(r) ? 1 : desc->samples)};
        if (image.format != VK_FORMAT_UNDEFINED && (!is_resolved(r) || desc->samples > 1)) {
            WN_TRY(wn_image_allocate(target->context, &image, &target->images[r]));
        }
    }
    return WN_OK;
}

/* A target cannot know what uses its images before or after, so it is ordered against it all. */
static VkSubpassDependency2 dependency(uint32_t from, uint32_t to)
{
    const VkPipelineStageFlags outside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkPipelineStageFlags inside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    return (VkSubpassDependency2){.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
                                  .srcSubpass = from,
                                  .dstSubpass = to,
                                  .srcStageMask = from == VK_SUBPASS_EXTERNAL ? outside : inside,
                                  .dstStageMask = to == VK_SUBPASS_EXTERNAL ? outside : inside,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask =
                                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
}

static VkAttachmentDescription2 attachment(const wn_image *image, VkAttachmentLoadOp load)
{
    return (VkAttachmentDescription2){.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                      .format = image->desc.format,
                                      .samples = image->desc.samples,
                                      .loadOp = load,
                                      .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                      .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                      .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                      .initialLayout = load == VK_ATTACHMENT_LOAD_OP_LOAD
                                                           ? WN_RESTING_LAYOUT
                                                           : VK_IMAGE_LAYOUT_UNDEFINED,
                                      .finalLayout = WN_RESTING_LAYOUT};
}

static wn_result create_pass(const wn_target *target, VkAttachmentLoadOp load, VkRenderPass *out)
{
    VkAttachmentDescription2 attachments[ROLE_COUNT];
    VkAttachmentReference2 references[ROLE_COUNT];
    const VkAttachmentReference2 *used[ROLE_COUNT] = {0};
    uint32_t count = 0;
    for (role r = COLOUR; r < ROLE_COUNT; r++) {
        const wn_image *image = &target->images[r];
        if (image->image) {
            attachments[count] =
                attachment(image, is_resolved(r) ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : load);
            references[count] = (VkAttachmentReference2){
                .sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                .attachment = count,
                .layout = is_colour(r) ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                       : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
            used[r] = &references[count++];
        }
    }

    /* Sample zero is the one depth resolve that every device has. */
    const VkSubpassDescriptionDepthStencilResolve depth_resolve = {
        .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
        .depthResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
        .stencilResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
        .pDepthStencilResolveAttachment = used[RESOLVED_DEPTH]};
    const VkSubpassDescription2 subpass = {.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                           .pNext = used[RESOLVED_DEPTH] ? &depth_resolve : NULL,
                                           .colorAttachmentCount = used[COLOUR] ? 1 : 0,
                                           .pColorAttachments = used[COLOUR],
                                           .pResolveAttachments = used[RESOLVED_COLOUR],
                                           .pDepthStencilAttachment = used[DEPTH]};
    const VkSubpassDependency2 dependencies[] = {dependency(VK_SUBPASS_EXTERNAL, 0),
                                                 dependency(0, VK_SUBPASS_EXTERNAL)};
    const VkRenderPassCreateInfo2 info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                          .attachmentCount = count,
                                          .pAttachments = attachments,
                                          .subpassCount = 1,
                                          .pSubpasses = &subpass,
                                          .dependencyCount = WN_COUNT_OF(dependencies),
                                          .pDependencies = dependencies};
    const wn_context *context = target->context;
    WN_TRY(WN_CREATE(context, RenderPass2, &info, out));
    WN_NAME(context, RENDER_PASS, *out, "target");
    return WN_OK;
}

static wn_result create_framebuffer(wn_target *target)
{
    VkImageView views[ROLE_COUNT];
    uint32_t count = 0;
    for (role r = COLOUR; r < ROLE_COUNT; r++) {
        if (target->images[r].image) {
            views[count++] = target->images[r].view;
        }
    }
    const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = target->clearing_pass,
                                          .attachmentCount = count,
                                          .pAttachments = views,
                                          .width = target->handles.desc.width,
                                          .height = target->handles.desc.height,
                                          .layers = 1};
    return WN_CREATE(target->context, Framebuffer, &info, &target->framebuffer);
}

static wn_target_image exposed(const wn_image *image)
{
    return (wn_target_image){image->image, image->view};
}

static wn_result set_up(wn_target *target)
{
    WN_TRY(create_images(target));
    WN_TRY(create_pass(target, VK_ATTACHMENT_LOAD_OP_CLEAR, &target->clearing_pass));
    WN_TRY(create_pass(target, VK_ATTACHMENT_LOAD_OP_LOAD, &target->keeping_pass));
    WN_TRY(create_framebuffer(target));
    wn_target_handles *handles = &target->handles;
    handles->render_pass = target->clearing_pass;
    handles->colour = exposed(&target->images[COLOUR]);
    handles->depth = exposed(&target->images[DEPTH]);
    handles->resolved_colour = exposed(resolved(target, COLOUR));
    handles->resolved_depth = exposed(resolved(target, DEPTH));
    return WN_OK;
}

static void free_target(wn_context *context, wn_retiree *self)
{
    wn_target *target = (wn_target *)self;
    context->vk.DestroyFramebuffer(context->device, target->framebuffer, NULL);
    context->vk.DestroyRenderPass(context->device, target->clearing_pass, NULL);
    context->vk.DestroyRenderPass(context->device, target->keeping_pass, NULL);
    for (role r = COLOUR; r < ROLE_COUNT; r++) {
        wn_image_free(context, &target->images[r]);
    }
    wn_free(&context->host, target);
}

static wn_result check_desc(const wn_host *host, const wn_target_desc *desc)
{
    const VkFormat colour = desc->colour_format;
    const VkFormat depth = desc->depth_format;
    WN_REQUIRE(host, desc->width > 0 && desc->height > 0,
               "desc->width and desc->height must not be zero");
    WN_REQUIRE(host, colour || depth, "desc->colour_format or desc->depth_format must be set");
    WN_REQUIRE(
        host, !colour || colour == VK_FORMAT_R8G8B8A8_UNORM || colour == VK_FORMAT_R8G8B8A8_SRGB,
        "desc->colour_format (%d) must be R8G8B8A8_UNORM, R8G8B8A8_SRGB or undefined", (int)colour);
    WN_REQUIRE(host,
               !depth || depth == VK_FORMAT_D16_UNORM || depth == VK_FORMAT_X8_D24_UNORM_PACK32 ||
                   depth == VK_FORMAT_D32_SFLOAT,
               "desc->depth_format (%d) must be D16_UNORM, X8_D24_UNORM_PACK32, D32_SFLOAT or "
               "undefined",
               (int)depth);
    WN_REQUIRE(host, wn_is_sample_count(desc->samples),
               "desc->samples (%u) must be a power of two, at most 64", desc->samples);
    return WN_OK;
}

wn_result wn_target_create(wn_context *context, const wn_target_desc *desc, wn_target **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&context->host, desc && out, "desc and out must not be null");
    WN_TRY(check_desc(&context->host, desc));

    wn_target *target = wn_allocate(&context->host, 1, sizeof *target);
    if (!target) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    target->context = context;
    target->handles.desc = *desc;
    target->handles.desc.samples = WN_MAX(desc->samples, 1);
    const wn_result result = set_up(target);
    if (result != WN_OK) {
        free_target(context, &target->retiree);
        return result;
    }
    *out = target;
    return WN_OK;
}

void wn_target_destroy(wn_target *target)
{
    if (target) {
        wn_retire(target->context, &target->retiree, free_target);
    }
}

const wn_target_handles *wn_target_get_handles(const wn_target *target)
{
    return target ? &target->handles : NULL;
}

wn_result wn_target_check_begun(const wn_context *context, const wn_target *target)
{
    WN_REQUIRE(&context->host, target->context == context,
               "desc->target must belong to this context");
    WN_CHECK(&context->host, target->state == DRAWING, WN_ERROR_INVALID_OPERATION,
             "wn_cmd_begin_target must begin desc->target before a pass draws to it");
    return WN_OK;
}

wn_result wn_cmd_begin_target(VkCommandBuffer cmd, wn_target *target, const wn_clear *clear)
{
    if (!target) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &target->context->host;
    WN_REQUIRE(host, cmd, "cmd must not be null");
    WN_REQUIRE(host, !clear || (clear->depth >= 0 && clear->depth <= 1),
               "clear->depth must be from 0 to 1");
    WN_CHECK(host, target->state != DRAWING, WN_ERROR_INVALID_OPERATION,
             "wn_cmd_end_target must end the target's pass before another begins");
    WN_CHECK(host, clear || target->state == DRAWN, WN_ERROR_INVALID_OPERATION,
             "clear must not be null in a target's first pass");

    VkClearValue values[2];
    uint32_t count = 0;
    if (clear && target->images[COLOUR].image) {
        const float *c = clear->colour;
        values[count++] = (VkClearValue){.color.float32 = {c[0], c[1], c[2], c[3]}};
    }
    if (clear && target->images[DEPTH].image) {
        values[count++] = (VkClearValue){.depthStencil.depth = clear->depth};
    }
    const VkRect2D area = {.extent = {target->handles.desc.width, target->handles.desc.height}};
    const VkViewport viewport = {
        .width = (float)area.extent.width, .height = (float)area.extent.height, .maxDepth = 1};
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass =
                                             clear ? target->clearing_pass : target->keeping_pass,
                                         .framebuffer = target->framebuffer,
                                         .renderArea = area,
                                         .clearValueCount = count,
                                         .pClearValues = values};
    const wn_functions *vk = &target->context->vk;
    vk->CmdBeginRenderPass(cmd, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vk->CmdSetViewport(cmd, 0, 1, &viewport);
    vk->CmdSetScissor(cmd, 0, 1, &area);
    if (clear) {
        target->handles.reversed_z = clear->depth < 0.5F;
    }
    target->state = DRAWING;
    return WN_OK;
}

wn_result wn_cmd_end_target(VkCommandBuffer cmd, wn_target *target)
{
    if (!target) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &target->context->host;
    WN_REQUIRE(host, cmd, "cmd must not be null");
    WN_CHECK(host, target->state == DRAWING, WN_ERROR_INVALID_OPERATION,
             "wn_cmd_begin_target must begin the target's pass before it ends");
    target->context->vk.CmdEndRenderPass(cmd);
    target->state = DRAWN;
    return WN_OK;
}

static wn_result read_back(VkCommandBuffer cmd, const wn_target *target, role r, wn_readback **out)
{
    if (!target) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &target->context->host;
    WN_REQUIRE(host, cmd && out, "cmd and out must not be null");
    WN_CHECK(host, target->images[r].image, WN_ERROR_INVALID_OPERATION,
             "target must have a %s image to read", r == COLOUR ? "colour" : "depth");
    WN_CHECK(host, target->state == DRAWN, WN_ERROR_INVALID_OPERATION,
             "wn_cmd_end_target must end a pass before the target is read");
    return wn_cmd_read_image(cmd, target->context, resolved(target, r), out);
}

wn_result wn_cmd_read_colour(VkCommandBuffer cmd, wn_target *target, wn_readback **out)
{
    return read_back(cmd, target, COLOUR, out);
}

wn_result wn_cmd_read_depth(VkCommandBuffer cmd, wn_target *target, wn_readback **out)
{
    return read_back(cmd, target, DEPTH, out);
}
