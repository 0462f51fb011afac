/* An offscreen render target, for programs and tests that have no renderer of their own.
 * A target is used by one thread at a time. */
#ifndef WINNOW_TARGET_H
#define WINNOW_TARGET_H

#include <winnow/buffer.h>

typedef struct wn_target wn_target;

/* A format left at VK_FORMAT_UNDEFINED means no such image. At least one is set. */
typedef struct wn_target_desc {
    uint32_t width, height;
    VkFormat colour_format; /* R8G8B8A8_UNORM or R8G8B8A8_SRGB. */
    VkFormat depth_format;  /* D16_UNORM, X8_D24_UNORM_PACK32 (not on every GPU) or D32_SFLOAT. */
    uint32_t samples;       /* A power of two; default 1. */
} wn_target_desc;

/* Null if the target has no such image. After wn_cmd_end_target it is in SHADER_READ_ONLY_OPTIMAL,
 * and any later command may sample it with no further barrier. */
typedef struct wn_target_image {
    VkImage image;
    VkImageView view;
} wn_target_image;

/* All owned by the target. */
typedef struct wn_target_handles {
    wn_target_desc desc;      /* With its defaults filled in. */
    VkRenderPass render_pass; /* For creating pipelines: subpass 0, with no input attachments. */
    wn_target_image colour, depth; /* As drawn, with every sample. */

    /* One sample a pixel: the mean colour, and the depth of sample 0. Without multisampling these
     * are `colour` and `depth` themselves. */
    wn_target_image resolved_colour, resolved_depth;

    bool reversed_z; /* The last clear was to a depth below 0.5. */
} wn_target_handles;

/* Gives WN_ERROR_UNSUPPORTED for a size, format or sample count that the device cannot draw to. */
WN_API wn_result wn_target_create(wn_context *context, const wn_target_desc *desc, wn_target **out);
WN_API void wn_target_destroy(wn_target *target);

WN_API const wn_target_handles *wn_target_get_handles(const wn_target *target);

typedef struct wn_clear {
    float colour[4]; /* Linear RGBA. */
    float depth;     /* The farthest: 0 for reversed Z, 1 for standard. */
} wn_clear;

/* Begins the render pass, after all earlier commands that use the images, and sets the dynamic
 * viewport and scissor to the whole target. With `clear` NULL it continues from what the last pass
 * left, so a target's first pass must clear. */
WN_API wn_result wn_cmd_begin_target(VkCommandBuffer cmd, wn_target *target, const wn_clear *clear);
WN_API wn_result wn_cmd_end_target(VkCommandBuffer cmd, wn_target *target);

/* Snapshots of the resolved images as the last pass left them, top row first and unpadded. Colour
 * is four bytes a pixel. Depth is a uint16_t, the low 24 bits of a uint32_t, or a float. The caller
 * destroys the read-back. */
WN_API wn_result wn_cmd_read_colour(VkCommandBuffer cmd, wn_target *target, wn_readback **out);
WN_API wn_result wn_cmd_read_depth(VkCommandBuffer cmd, wn_target *target, wn_readback **out);

#endif
