#include "view/swapchain.h"

#include "cli/gpu.h"
#include "cli/print.h"

#include <string.h>

/* Calls a Vulkan function, and returns false from the calling one if it fails. */
#define TRY_VULKAN(function, ...)                                                                  \
    do {                                                                                           \
        if (!vulkan_ok(function(__VA_ARGS__), #function)) {                                        \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

static const VkSemaphoreCreateInfo SEMAPHORE = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};

static bool choose_format(const wn_device_handles *handles, VkFormat *out)
{
    VkSurfaceFormatKHR offered[128];
    uint32_t count = COUNT_OF(offered);
    TRY_VULKAN(vkGetPhysicalDeviceSurfaceFormatsKHR, handles->physical_device, handles->surface,
               &count, offered);
    for (uint32_t i = 0; i < count; i++) {
        *out = offered[i].format;
        if (offered[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (*out == VK_FORMAT_B8G8R8A8_SRGB || *out == VK_FORMAT_R8G8B8A8_SRGB)) {
            return true;
        }
    }
    return complain("the display offers no 8-bit sRGB format");
}

static bool create_render_pass(swapchain *s)
{
    const VkAttachmentDescription image = {.format = s->attachments.colour_formats[0],
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference colour = {.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    const VkSubpassDependency after_acquiring = {
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstAccessMask =
            VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &image,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &after_acquiring};
    TRY_VULKAN(vkCreateRenderPass, s->handles->device, &info, NULL, &s->attachments.render_pass);
    return true;
}

bool swapchain_create(wn_device *device, swapchain *out)
{
    *out = (swapchain){.device = device, .handles = wn_device_get_handles(device), .stale = true};
    for (int i = 0; i < ACQUISITIONS; i++) {
        TRY_VULKAN(vkCreateSemaphore, out->handles->device, &SEMAPHORE, NULL, &out->acquired[i]);
    }
    return choose_format(out->handles, &out->attachments.colour_formats[0]) &&
           create_render_pass(out);
}

static void release_images(swapchain *s)
{
    (void)vkQueueWaitIdle(s->handles->queue);
    for (; s->image_count > 0; s->image_count--) {
        const swapchain_image *image = &s->images[s->image_count - 1];
        vkDestroyFramebuffer(s->handles->device, image->framebuffer, NULL);
        vkDestroyImageView(s->handles->device, image->view, NULL);
        vkDestroySemaphore(s->handles->device, image->drawn, NULL);
    }
}

void swapchain_destroy(swapchain *s)
{
    if (!s->handles) {
        return;
    }
    release_images(s);
    vkDestroySwapchainKHR(s->handles->device, s->handle, NULL);
    vkDestroyRenderPass(s->handles->device, s->attachments.render_pass, NULL);
    for (int i = 0; i < ACQUISITIONS; i++) {
        vkDestroySemaphore(s->handles->device, s->acquired[i], NULL);
    }
}

static bool adopt_image(swapchain *s, VkImage handle)
{
    swapchain_image *image = &s->images[s->image_count++];
    *image = (swapchain_image){0};
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = s->attachments.colour_formats[0],
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1}};
    TRY_VULKAN(vkCreateImageView, s->handles->device, &view, NULL, &image->view);
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = s->attachments.render_pass,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &image->view,
                                                 .width = s->extent.width,
                                                 .height = s->extent.height,
                                                 .layers = 1};
    TRY_VULKAN(vkCreateFramebuffer, s->handles->device, &framebuffer, NULL, &image->framebuffer);
    TRY_VULKAN(vkCreateSemaphore, s->handles->device, &SEMAPHORE, NULL, &image->drawn);
    return true;
}

static bool adopt_images(swapchain *s)
{
    VkImage images[MOST_IMAGES + 1];
    uint32_t count = COUNT_OF(images);
    TRY_VULKAN(vkGetSwapchainImagesKHR, s->handles->device, s->handle, &count, images);
    bool adopted = count <= MOST_IMAGES || complain("the window has over %d images", MOST_IMAGES);
    for (uint32_t i = 0; adopted && i < count; i++) {
        adopted = adopt_image(s, images[i]);
    }
    return adopted;
}

/* It stays stale if the window has lost its pixels since it was measured. */
static bool rebuild(swapchain *s)
{
    release_images(s);
    VkSurfaceCapabilitiesKHR surface;
    TRY_VULKAN(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, s->handles->physical_device,
               s->handles->surface, &surface);
    const bool ours_to_choose = surface.currentExtent.width == UINT32_MAX;
    s->extent =
        ours_to_choose ? (VkExtent2D){s->window_size[0], s->window_size[1]} : surface.currentExtent;
    if (s->extent.width == 0 || s->extent.height == 0) {
        return true;
    }
    const uint32_t alpha_modes = surface.supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = s->handles->surface,
        .minImageCount = surface.minImageCount + (surface.maxImageCount != surface.minImageCount),
        .imageFormat = s->attachments.colour_formats[0],
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = s->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = surface.currentTransform,
        .compositeAlpha = alpha_modes & -alpha_modes, /* The lowest: opaque, if it is there. */
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
        .oldSwapchain = s->handle};
    VkSwapchainKHR fresh;
    TRY_VULKAN(vkCreateSwapchainKHR, s->handles->device, &info, NULL, &fresh);
    vkDestroySwapchainKHR(s->handles->device, s->handle, NULL);
    s->handle = fresh;
    s->stale = false;
    return adopt_images(s);
}

static bool survives(swapchain *s, VkResult result, const char *call)
{
    s->stale |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    return result == VK_ERROR_OUT_OF_DATE_KHR || vulkan_ok(result, call);
}

bool swapchain_acquire(swapchain *s, const uint32_t window_size[2], bool *got_image)
{
    *got_image = false;
    s->stale |= memcmp(s->window_size, window_size, sizeof s->window_size) != 0;
    memcpy(s->window_size, window_size, sizeof s->window_size);
    if (s->stale && !rebuild(s)) {
        return false;
    }
    if (s->stale) {
        return true;
    }
    const VkResult result =
        vkAcquireNextImageKHR(s->handles->device, s->handle, UINT64_MAX,
                              s->acquired[s->acquisition], VK_NULL_HANDLE, &s->current);
    *got_image = result >= VK_SUCCESS;
    return survives(s, result, "vkAcquireNextImageKHR");
}

void swapchain_begin_pass(VkCommandBuffer cmd, const swapchain *s)
{
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = s->attachments.render_pass,
                                         .framebuffer = s->images[s->current].framebuffer,
                                         .renderArea.extent = s->extent};
    const VkViewport viewport = {
        .width = (float)s->extent.width, .height = (float)s->extent.height, .maxDepth = 1};
    vkCmdBeginRenderPass(cmd, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(cmd, 0, 1, &viewport);
    vkCmdSetScissor(cmd, 0, 1, &begin.renderArea);
}

bool swapchain_present(swapchain *s)
{
    const VkSemaphore *drawn = &s->images[s->current].drawn;
    TRY(wn_device_submit(s->device, s->acquired[s->acquisition], *drawn));
    s->acquisition = (s->acquisition + 1) % ACQUISITIONS;
    const VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = drawn,
                                   .swapchainCount = 1,
                                   .pSwapchains = &s->handle,
                                   .pImageIndices = &s->current};
    return survives(s, vkQueuePresentKHR(s->handles->queue, &info), "vkQueuePresentKHR");
}
