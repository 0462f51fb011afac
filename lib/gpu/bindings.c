#include "gpu/bindings.h"

#include "internal/limits.h"

enum { SETS_PER_POOL = 256, RECENT_BITS = 8 };

/* Serves one frame, and is reset for another once that has completed. */
typedef struct set_pool {
    VkDescriptorPool handle;
    uint64_t frame;
    uint32_t used;
} set_pool;

typedef struct recent_set {
    VkDescriptorSet handle;
    uint64_t frame;
    wn_texture_slots textures;
} recent_set;

struct wn_bindings {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkSampler samplers[WN_SAMPLING_COUNT];

    /* Under the context's lock. */
    set_pool *pools;
    size_t pool_count, pool_capacity, open_pool;
    recent_set recent[1 << RECENT_BITS]; /* By hash; a collision only costs another set. */
};

static wn_result create_sampler(const wn_context *context, wn_sampling sampling, VkSampler *out)
{
    const bool plain = sampling == WN_SAMPLING_LINEAR;
    const VkFilter filter = sampling == WN_SAMPLING_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    const VkSamplerAddressMode edges =
        plain ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = plain ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = edges,
        .addressModeV = edges,
        .addressModeW = edges,
        .compareEnable = sampling == WN_SAMPLING_SHADOW || sampling == WN_SAMPLING_SHADOW_REVERSED,
        .compareOp = sampling == WN_SAMPLING_SHADOW ? VK_COMPARE_OP_LESS_OR_EQUAL
                                                    : VK_COMPARE_OP_GREATER_OR_EQUAL,
        .maxLod = VK_LOD_CLAMP_NONE};
    return WN_CREATE(context, Sampler, &info, out);
}

static wn_result create_layouts(const wn_context *context, struct wn_bindings *bindings)
{
    VkDescriptorSetLayoutBinding slots[WN_MAX_TEXTURES];
    for (uint32_t slot = 0; slot < WN_MAX_TEXTURES; slot++) {
        slots[slot] = (VkDescriptorSetLayoutBinding){
            slot, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, wn_shader_stages(context), NULL};
    }
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = WN_MAX_TEXTURES,
        .pBindings = slots};
    WN_TRY(WN_CREATE(context, DescriptorSetLayout, &set, &bindings->set_layout));

    const VkPushConstantRange push = {wn_shader_stages(context), 0, WN_MAX_PUSH_BYTES};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &bindings->set_layout,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &push};
    WN_TRY(WN_CREATE(context, PipelineLayout, &info, &bindings->layout));
    WN_NAME(context, PIPELINE_LAYOUT, bindings->layout, "layout");
    return WN_OK;
}

wn_result wn_bindings_create(wn_context *context)
{
    struct wn_bindings *bindings = wn_allocate(&context->host, 1, sizeof *bindings);
    if (!bindings) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    context->bindings = bindings;
    for (int sampling = 0; sampling < WN_SAMPLING_COUNT; sampling++) {
        WN_TRY(create_sampler(context, (wn_sampling)sampling, &bindings->samplers[sampling]));
    }
    return create_layouts(context, bindings);
}

void wn_bindings_destroy(wn_context *context)
{
    struct wn_bindings *bindings = context->bindings;
    if (!bindings) {
        return;
    }
    for (size_t i = 0; i < bindings->pool_count; i++) {
        context->vk.DestroyDescriptorPool(context->device, bindings->pools[i].handle, NULL);
    }
    for (int sampling = 0; sampling < WN_SAMPLING_COUNT; sampling++) {
        context->vk.DestroySampler(context->device, bindings->samplers[sampling], NULL);
    }
    context->vk.DestroyPipelineLayout(context->device, bindings->layout, NULL);
    context->vk.DestroyDescriptorSetLayout(context->device, bindings->set_layout, NULL);
    wn_free(&context->host, bindings->pools);
    wn_free(&context->host, bindings);
}

VkPipelineLayout wn_shared_layout(const wn_context *context)
{
    return context->bindings->layout;
}

VkSampler wn_shared_sampler(const wn_context *context, wn_sampling sampling)
{
    return context->bindings->samplers[sampling];
}

static wn_result add_pool(wn_context *context)
{
    struct wn_bindings *bindings = context->bindings;
    const size_t count = bindings->pool_count;
    WN_TRY(WN_RESERVE(&context->host, bindings->pools, bindings->pool_capacity, count + 1));
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                       SETS_PER_POOL * WN_MAX_TEXTURES};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = SETS_PER_POOL,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    WN_TRY(WN_CREATE(context, DescriptorPool, &info, &bindings->pools[count].handle));
    bindings->pool_count++;
    return WN_OK;
}

static wn_result open_pool(wn_context *context)
{
    struct wn_bindings *bindings = context->bindings;
    size_t idle = 0;
    while (idle < bindings->pool_count &&
           !wn_frame_completed(context, bindings->pools[idle].frame)) {
        idle++;
    }
    if (idle == bindings->pool_count) {
        WN_TRY(add_pool(context));
    }
    set_pool *pool = &bindings->pools[idle];
    (void)context->vk.ResetDescriptorPool(context->device, pool->handle, 0); /* It cannot fail. */
    pool->frame = context->frame;
    pool->used = 0;
    bindings->open_pool = idle;
    return WN_OK;
}

static wn_result allocate_set(wn_context *context, VkDescriptorSet *out)
{
    struct wn_bindings *bindings = context->bindings;
    if (bindings->pool_count == 0 || bindings->pools[bindings->open_pool].frame != context->frame ||
        bindings->pools[bindings->open_pool].used == SETS_PER_POOL) {
        WN_TRY(open_pool(context));
    }
    set_pool *pool = &bindings->pools[bindings->open_pool];
    pool->used++;
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = pool->handle,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &bindings->set_layout};
    return wn_vulkan(&context->host,
                     context->vk.AllocateDescriptorSets(context->device, &info, out),
                     "vkAllocateDescriptorSets");
}

static wn_result write_set(wn_context *context, const wn_texture_slots *textures, recent_set *out)
{
    VkDescriptorSet set;
    WN_TRY(allocate_set(context, &set));

    /* Unused slots repeat a used one, as older lavapipe reads every slot of a set that is bound. */
    uint32_t used = 0;
    while (!(textures->mask >> used & 1U)) {
        used++;
    }
    VkDescriptorImageInfo images[WN_MAX_TEXTURES];
    for (uint32_t slot = 0; slot < WN_MAX_TEXTURES; slot++) {
        images[slot] = textures->at[textures->mask >> slot & 1U ? slot : used];
    }
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .descriptorCount = WN_MAX_TEXTURES,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                        .pImageInfo = images};
    context->vk.UpdateDescriptorSets(context->device, 1, &write, 0, NULL);
    *out = (recent_set){set, context->frame, *textures};
    return WN_OK;
}

static size_t hash_of(const wn_texture_slots *textures)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = textures->mask;
    for (uint32_t slot = 0; slot < WN_MAX_TEXTURES; slot++) {
        if (textures->mask >> slot & 1U) {
            hash = (hash ^ (uint64_t)textures->at[slot].imageView) * golden_ratio;
            hash = (hash ^ (uint64_t)textures->at[slot].sampler) * golden_ratio;
        }
    }
    return (size_t)(hash >> (64 - RECENT_BITS));
}

static bool same_textures(const wn_texture_slots *a, const wn_texture_slots *b)
{
    bool same = a->mask == b->mask;
    for (uint32_t slot = 0; same && slot < WN_MAX_TEXTURES; slot++) {
        same = !(a->mask >> slot & 1U) || (a->at[slot].imageView == b->at[slot].imageView &&
                                           a->at[slot].sampler == b->at[slot].sampler &&
                                           a->at[slot].imageLayout == b->at[slot].imageLayout);
    }
    return same;
}

wn_result wn_texture_set(wn_context *context, const wn_texture_slots *textures,
                         VkDescriptorSet *out)
{
    recent_set *recent = &context->bindings->recent[hash_of(textures)];
    wn_lock_acquire(&context->lock);
    const bool held = recent->frame == context->frame && same_textures(&recent->textures, textures);
    const wn_result result = held ? WN_OK : write_set(context, textures, recent);
    *out = recent->handle;
    wn_lock_release(&context->lock);
    return result;
}

void wn_cmd_bind_textures(VkCommandBuffer cmd, const wn_context *context, VkPipelineBindPoint point,
                          VkDescriptorSet set)
{
    if (set) {
        context->vk.CmdBindDescriptorSets(cmd, point, context->bindings->layout, 0, 1, &set, 0,
                                          NULL);
    }
}
