#include "gpu/image.h"

static wn_result check_support(const wn_context *context, const VkImageCreateInfo *info)
{
    const wn_host *host = &context->host;
    const char *name = context->properties.deviceName;
    VkImageFormatProperties supported;
    const VkResult result = context->vk.GetPhysicalDeviceImageFormatProperties(
        context->physical_device, info->format, info->imageType, info->tiling, info->usage,
        info->flags, &supported);
    WN_CHECK(host, result != VK_ERROR_FORMAT_NOT_SUPPORTED, WN_ERROR_UNSUPPORTED,
             "%s cannot draw to and sample VkFormat %d", name, (int)info->format);
    WN_TRY(wn_vulkan(host, result, "vkGetPhysicalDeviceImageFormatProperties"));

    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    const uint32_t width = WN_MIN(supported.maxExtent.width, limits->maxFramebufferWidth);
    const uint32_t height = WN_MIN(supported.maxExtent.height, limits->maxFramebufferHeight);
    WN_CHECK(host, info->extent.width <= width && info->extent.height <= height,
             WN_ERROR_UNSUPPORTED, "the size (%ux%u) must be at most %ux%u on %s",
             info->extent.width, info->extent.height, width, height, name);
    WN_CHECK(host, supported.sampleCounts & info->samples, WN_ERROR_UNSUPPORTED,
             "%s cannot draw with %u samples", name, (unsigned)info->samples);
    return WN_OK;
}

static VkImageSubresourceRange whole(const wn_image *image)
{
    return (VkImageSubresourceRange){
        .aspectMask = image->desc.aspect, .levelCount = 1, .layerCount = 1};
}

wn_result wn_image_allocate(wn_context *context, const wn_image_desc *desc, wn_image *image)
{
    const wn_host *host = &context->host;
    const wn_functions *vk = &context->vk;
    const VkImageUsageFlags attachment = desc->aspect == VK_IMAGE_ASPECT_COLOR_BIT
                                             ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                             : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = desc->format,
                                    .extent = {desc->size.width, desc->size.height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = desc->samples,
                                    .usage = attachment | VK_IMAGE_USAGE_SAMPLED_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                    .sharingMode = context->sharing,
                                    .queueFamilyIndexCount = context->queue_family_count,
                                    .pQueueFamilyIndices = context->queue_families};
    WN_TRY(check_support(context, &info));
    image->desc = *desc;
    WN_TRY(WN_CREATE(context, Image, &info, &image->image));
    WN_NAME(context, IMAGE, image->image,
            desc->aspect == VK_IMAGE_ASPECT_COLOR_BIT ? "target colour" : "target depth");

    VkMemoryRequirements requirements;
    vk->GetImageMemoryRequirements(context->device, image->image, &requirements);
    WN_TRY(wn_gpu_allocate(context, &requirements, WN_MEMORY_DEVICE, true, &image->allocation));
    const VkResult bound = vk->BindImageMemory(context->device, image->image,
                                               image->allocation.memory, image->allocation.offset);
    WN_TRY(wn_vulkan(host, bound, "vkBindImageMemory"));

    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image->image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = desc->format,
                                        .subresourceRange = whole(image)};
    return WN_CREATE(context, ImageView, &view, &image->view);
}

void wn_image_free(wn_context *context, const wn_image *image)
{
    context->vk.DestroyImageView(context->device, image->view, NULL);
    context->vk.DestroyImage(context->device, image->image, NULL);
    wn_gpu_free(context, &image->allocation);
}

static void change_layout(VkCommandBuffer cmd, const wn_context *context, const wn_image *image,
                          VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image->image,
                                          .subresourceRange = whole(image)};
    const VkPipelineStageFlags any = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    context->vk.CmdPipelineBarrier(cmd, any, any, 0, 0, NULL, 0, NULL, 1, &barrier);
}

wn_result wn_cmd_read_image(VkCommandBuffer cmd, wn_context *context, const wn_image *image,
                            wn_readback **out)
{
    const VkExtent2D size = image->desc.size;
    const VkDeviceSize pixel_size = image->desc.format == VK_FORMAT_D16_UNORM ? 2 : 4;
    WN_TRY(wn_readback_allocate(context, pixel_size * size.width * size.height, out));

    const wn_span to = wn_readback_span(*out);
    const VkBufferImageCopy region = {
        .bufferOffset = to.offset,
        .imageSubresource = {.aspectMask = image->desc.aspect, .layerCount = 1},
        .imageExtent = {size.width, size.height, 1}};
    const VkImageLayout copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    change_layout(cmd, context, image, WN_RESTING_LAYOUT, copying);
    context->vk.CmdCopyImageToBuffer(cmd, image->image, copying, to.buffer, 1, &region);
    change_layout(cmd, context, image, copying, WN_RESTING_LAYOUT);
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
    return WN_OK;
}
