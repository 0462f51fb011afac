/* The one pipeline layout that programs and materials share, and its descriptor sets. */
#ifndef WINNOW_GPU_BINDINGS_H
#define WINNOW_GPU_BINDINGS_H

#include "gpu/gpu.h"

#include <winnow/properties.h>

/* The layout has WN_MAX_PUSH_BYTES of push constants for these stages, and the textures in set 0.
 */
static inline VkShaderStageFlags wn_shader_stages(const wn_context *context)
{
    return VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT |
           (context->features & WN_FEATURE_MESH_SHADER ? VK_SHADER_STAGE_MESH_BIT_EXT : 0U);
}

/* With the context. On failure too, they are to be destroyed. */
wn_result wn_bindings_create(wn_context *context);
void wn_bindings_destroy(wn_context *context);

VkPipelineLayout wn_shared_layout(const wn_context *context);
VkSampler wn_shared_sampler(const wn_context *context, wn_sampling sampling);

/* The layout that a user gave for an image to be sampled, or the default. Undefined if shaders
 * cannot sample in it. Those of extensions are the host's to get right. */
static inline VkImageLayout wn_sampled_layout(VkImageLayout given)
{
    const bool readable = given == VK_IMAGE_LAYOUT_GENERAL ||
                          given == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
                          given == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL ||
                          wn_is_of_extension(given);
    return readable ? given
           : given  ? VK_IMAGE_LAYOUT_UNDEFINED
                    : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

typedef struct wn_texture_slots {
    uint32_t mask; /* Only these slots of `at` mean anything. */
    VkDescriptorImageInfo at[WN_MAX_TEXTURES];
} wn_texture_slots;

/* A set that holds the textures, at least one, until the current frame has completed. Asking for
 * the same ones again in that frame almost always gives the same set. */
wn_result wn_texture_set(wn_context *context, const wn_texture_slots *textures,
                         VkDescriptorSet *out);

/* Does nothing for a null set. */
void wn_cmd_bind_textures(VkCommandBuffer cmd, const wn_context *context, VkPipelineBindPoint point,
                          VkDescriptorSet set);

#endif
