/* The window's images: getting one, a render pass on it, and showing it. */
#ifndef WINNOW_VIEW_SWAPCHAIN_H
#define WINNOW_VIEW_SWAPCHAIN_H

#include <winnow/device.h>
#include <winnow/pass.h>

/* An image is acquired before the device waits for a frame, so one more than it has in flight. */
enum { ACQUISITIONS = 3, MOST_IMAGES = 16 };

typedef struct swapchain_image {
    VkImageView view;
    VkFramebuffer framebuffer;
    VkSemaphore drawn;
} swapchain_image;

typedef struct swapchain {
    wn_device *device;
    const wn_device_handles *handles;
    wn_attachments attachments; /* One sRGB colour image. */
    VkSemaphore acquired[ACQUISITIONS];
    uint32_t acquisition;

    VkSwapchainKHR handle;
    bool stale;
    uint32_t window_size[2]; /* That it was made for. */
    VkExtent2D extent;
    swapchain_image images[MOST_IMAGES];
    uint32_t image_count, current;
} swapchain;

/* `out` is to be destroyed even after a failure. Destroying waits for the GPU. */
bool swapchain_create(wn_device *device, swapchain *out);
void swapchain_destroy(swapchain *s);

/* Follows the window's size, and gets an image to draw. While the window is changing there may be
 * none, which is no failure. */
bool swapchain_acquire(swapchain *s, const uint32_t window_size[2], bool *got_image);

/* The pass must cover the image. End it with vkCmdEndRenderPass. */
void swapchain_begin_pass(VkCommandBuffer cmd, const swapchain *s);

/* Submits the device's frame, and shows the image once that has drawn it. */
bool swapchain_present(swapchain *s);

#endif
