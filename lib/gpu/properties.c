#include "gpu/properties.h"

#include "gpu/counter.h"

#include <string.h>

struct wn_properties {
    wn_context *context;
    size_t size;
    size_t word_count;
    uint32_t *words; /* Zero where unset. */
    uint32_t *set;   /* All ones for each word that is set, so that merging needs no branch. */
    wn_texture_slots textures;
};

wn_result wn_properties_create(wn_context *context, size_t size, wn_properties **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&context->host, out, "out must not be null");
    WN_CHECK(&context->host, size <= WN_MAX_PROPERTY_BYTES, WN_ERROR_LIMIT,
             "a property block's size (%zu) must not pass WN_MAX_PROPERTY_BYTES", size);
    const size_t word_count = wn_divide_up((uint32_t)size, sizeof(uint32_t));
    wn_properties *properties =
        wn_allocate(&context->host, 1, sizeof *properties + 2 * word_count * sizeof(uint32_t));
    if (!properties) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    uint32_t *words = (uint32_t *)(properties + 1);
    *properties = (wn_properties){.context = context,
                                  .size = size,
                                  .word_count = word_count,
                                  .words = words,
                                  .set = words + word_count};
    *out = properties;
    return WN_OK;
}

void wn_properties_destroy(wn_properties *properties)
{
    if (properties) {
        wn_free(&properties->context->host, properties);
    }
}

void wn_properties_clear(wn_properties *properties)
{
    if (properties) {
        memset(properties->words, 0, properties->word_count * sizeof *properties->words);
        memset(properties->set, 0, properties->word_count * sizeof *properties->set);
        properties->textures.mask = 0;
    }
}

static wn_result store(wn_properties *properties, size_t offset, size_t alignment, const void *data,
                       size_t size)
{
    const wn_host *host = &properties->context->host;
    WN_REQUIRE(host, (offset & (alignment - 1)) == 0, "offset (%zu) must be a multiple of %zu",
               offset, alignment);
    WN_REQUIRE(host, wn_fits(offset, size, properties->size),
               "offset (%zu) + %zu bytes must fit the block's %zu", offset, size, properties->size);
    memcpy((char *)properties->words + offset, data, size);
    memset((char *)properties->set + offset, 0xFF, size);
    return WN_OK;
}

wn_result wn_properties_set(wn_properties *properties, size_t offset, const void *data, size_t size)
{
    if (!properties) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &properties->context->host;
    WN_REQUIRE(host, data, "data must not be null");
    WN_REQUIRE(host, size % sizeof(uint32_t) == 0, "size (%zu) must be a multiple of 4", size);
    return store(properties, offset, sizeof(uint32_t), data, size);
}

wn_result wn_properties_set_buffer(wn_properties *properties, size_t offset,
                                   const wn_buffer *buffer)
{
    if (!properties) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_TRY(wn_buffer_check(properties->context, buffer, "buffer", 0));
    const VkDeviceAddress address = buffer->span.address;
    WN_REQUIRE(&properties->context->host, address,
               "buffer must be wrapped with WN_BUFFER_RAW or another usage that shaders can reach");
    return store(properties, offset, sizeof address, &address, sizeof address);
}

wn_result wn_properties_set_counted_buffer(wn_properties *properties, size_t offset,
                                           const wn_buffer *buffer)
{
    if (!properties) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_TRY(wn_buffer_check(properties->context, buffer, "buffer", WN_COUNTED_USAGES));
    const WnCounted counted = wn_counted(buffer);
    return store(properties, offset, sizeof(VkDeviceAddress), &counted, sizeof counted);
}

wn_result wn_properties_set_texture(wn_properties *properties, uint32_t slot,
                                    const wn_texture *texture)
{
    if (!properties) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_context *context = properties->context;
    WN_REQUIRE(&context->host, slot < WN_MAX_TEXTURES, "slot (%u) must be below WN_MAX_TEXTURES",
               slot);
    if (!texture) {
        properties->textures.mask &= ~(1U << slot);
        return WN_OK;
    }
    WN_REQUIRE(&context->host, texture->view, "texture->view must not be null");
    WN_REQUIRE(&context->host, (uint32_t)texture->sampling < WN_SAMPLING_COUNT,
               "texture->sampling (%d) must be a wn_sampling", (int)texture->sampling);
    const VkImageLayout layout = wn_sampled_layout(texture->layout);
    WN_REQUIRE(&context->host, layout, "texture->layout must be one that shaders can sample in");
    properties->textures.mask |= 1U << slot;
    properties->textures.at[slot] = (VkDescriptorImageInfo){
        texture->sampler ? texture->sampler : wn_shared_sampler(context, texture->sampling),
        texture->view, layout};
    return WN_OK;
}

static wn_result merge_textures(wn_context *context, const wn_properties *base,
                                const wn_properties *overrides, uint32_t slots,
                                VkDescriptorSet *out)
{
    wn_texture_slots merged;
    merged.mask = slots;
    for (uint32_t slot = 0; slot < WN_MAX_TEXTURES; slot++) {
        const wn_properties *from = overrides->textures.mask >> slot & 1U ? overrides : base;
        WN_CHECK(&context->host, !((slots & ~from->textures.mask) >> slot & 1U),
                 WN_ERROR_INVALID_OPERATION,
                 "texture slot %u must be set in the properties, as the shader declares it", slot);
        merged.at[slot] = from->textures.at[slot];
    }
    return wn_texture_set(context, &merged, out);
}

/* Writes each word once and in order, as `to` may be write-combined. */
static void merge_values(uint32_t *to, const wn_properties *base, const wn_properties *overrides)
{
    const size_t common = WN_MIN(base->word_count, overrides->word_count);
    for (size_t i = 0; i < common; i++) {
        to[i] = (base->words[i] & ~overrides->set[i]) | overrides->words[i];
    }
    const wn_properties *longer = base->word_count > common ? base : overrides;
    if (longer->word_count > common) {
        memcpy(to + common, longer->words + common, (longer->word_count - common) * sizeof *to);
    }
}

static wn_result create_zeros(wn_context *context)
{
    WN_TRY(wn_buffer_allocate(context, WN_MAX_PROPERTY_BYTES + sizeof(uint32_t),
                              WN_BUFFER_VERTEX | WN_BUFFER_INDIRECT, WN_MEMORY_PARAMETERS,
                              &context->zeros));
    uint32_t *words = memset(context->zeros->allocation.mapped, 0, WN_MAX_PROPERTY_BYTES);
    words[WN_MAX_PROPERTY_BYTES / sizeof *words] = context->properties.limits.maxDrawIndirectCount;
    return WN_OK;
}

wn_span wn_no_limit(const wn_context *context)
{
    return wn_subspan(context->zeros->span, WN_MAX_PROPERTY_BYTES, sizeof(uint32_t));
}

wn_result wn_zeros(wn_context *context, wn_span *out)
{
    wn_lock_acquire(&context->lock);
    const wn_result result = context->zeros ? WN_OK : create_zeros(context);
    *out = wn_buffer_span(context->zeros);
    wn_lock_release(&context->lock);
    return result;
}

bool wn_properties_are_of(const wn_context *context, const wn_properties *properties)
{
    return !properties || properties->context == context;
}

wn_result wn_properties_snapshot(wn_context *context, wn_arena *arena, const wn_properties *base,
                                 const wn_properties *overrides, uint32_t texture_slots,
                                 wn_snapshot *out)
{
    static const wn_properties empty = {0};
    WN_REQUIRE(&context->host,
               wn_properties_are_of(context, base) && wn_properties_are_of(context, overrides),
               "properties must belong to this context");
    base = base ? base : &empty;
    overrides = overrides ? overrides : &empty;

    VkDescriptorSet textures = VK_NULL_HANDLE;
    if (texture_slots) {
        WN_TRY(merge_textures(context, base, overrides, texture_slots, &textures));
    }
    const size_t word_count = WN_MAX(base->word_count, overrides->word_count);
    if (word_count == 0) {
        wn_span zeros;
        WN_TRY(wn_zeros(context, &zeros));
        *out = (wn_snapshot){zeros.address, textures};
        return WN_OK;
    }
    void *values;
    WN_TRY(wn_arena_allocate(context, arena, word_count * sizeof(uint32_t), &values, &out->values));
    merge_values(values, base, overrides);
    out->textures = textures;
    return WN_OK;
}
