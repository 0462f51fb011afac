/* 2D images that are drawn to, then sampled or read back. */
#ifndef WINNOW_GPU_IMAGE_H
#define WINNOW_GPU_IMAGE_H

#include "gpu/gpu.h"

/* Where an image stays between the commands that draw to it or copy it. */
#define WN_RESTING_LAYOUT VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL

typedef struct wn_image_desc {
    VkExtent2D size;
    VkFormat format;
    VkImageAspectFlags aspect; /* COLOR or DEPTH. */
    VkSampleCountFlagBits samples;
} wn_image_desc;

typedef struct wn_image {
    wn_image_desc desc;
    VkImage image;
    VkImageView view;
    wn_gpu_allocation allocation;
} wn_image;

/* `image` starts zeroed, and is to be freed even after a failure. */
wn_result wn_image_allocate(wn_context *context, const wn_image_desc *desc, wn_image *image);

/* Destroys at once an image that no unfinished frame uses. Accepts a zeroed one. */
void wn_image_free(wn_context *context, const wn_image *image);

/* The image has one sample, and is in its resting layout before and after. */
wn_result wn_cmd_read_image(VkCommandBuffer cmd, wn_context *context, const wn_image *image,
                            wn_readback **out);

#endif
