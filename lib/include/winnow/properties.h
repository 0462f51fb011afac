/* Property blocks: the values, buffers and textures that a program or a material reads.
 *
 * The shader declares its values as a std430 buffer_reference, whose address Winnow pushes. Declare
 * it once for C and GLSL with <winnow/shared.h>, and offsetof gives each offset:
 *
 *     WN_BLOCK(Values) { wn_vec4 tint; WN_POINTER(Points) points; };
 *     layout(binding = 0) uniform sampler2D albedo;
 *
 *     wn_properties_set(block, offsetof(Values, tint), tint, sizeof tint);
 *     wn_properties_set_buffer(block, offsetof(Values, points), points);
 *     wn_properties_set_texture(block, 0, &(wn_texture){.view = albedo});
 *
 * A draw or dispatch copies the block at the call, so one block can be changed and reused. Buffers
 * and textures are borrowed until the last frame that uses them. Any number of threads may draw
 * with a block while none changes it. */
#ifndef WINNOW_PROPERTIES_H
#define WINNOW_PROPERTIES_H

#include <winnow/buffer.h>

#define WN_MAX_PROPERTY_BYTES 65536U
#define WN_MAX_TEXTURES 8U /* Slot n is the combined image sampler at binding n of set 0. */

typedef struct wn_properties wn_properties;

/* `size` is that of the shader's block, in bytes; 0 for textures alone. Nothing is set at first.
 * What is not set reads as zero or, in a draw's own block, as the material has it. */
WN_API wn_result wn_properties_create(wn_context *context, size_t size, wn_properties **out);
WN_API void wn_properties_destroy(wn_properties *properties);

/* Unsets every value and texture. */
WN_API void wn_properties_clear(wn_properties *properties);

/* `offset` and `size` are in bytes, and multiples of 4. */
WN_API wn_result wn_properties_set(wn_properties *properties, size_t offset, const void *data,
                                   size_t size);

/* Sets a buffer_reference: the buffer's 8-byte address. `offset` is a multiple of 8. */
WN_API wn_result wn_properties_set_buffer(wn_properties *properties, size_t offset,
                                          const wn_buffer *buffer);

/* Sets a WN_COUNTED of <winnow/counter.h>: an append or counter buffer together with its counter,
 * in 24 bytes. `offset` is a multiple of 8. */
WN_API wn_result wn_properties_set_counted_buffer(wn_properties *properties, size_t offset,
                                                  const wn_buffer *buffer);

/* The samplers that the context owns. */
typedef enum wn_sampling {
    WN_SAMPLING_LINEAR,  /* Trilinear, repeating. */
    WN_SAMPLING_NEAREST, /* Unfiltered, clamped to the edge: for data, and for plain depth. */

    /* For a sampler2DShadow: filtered, clamped, and 1 where the reference is at least as near as
     * the texel. The first is for standard Z, the second for reversed. */
    WN_SAMPLING_SHADOW,
    WN_SAMPLING_SHADOW_REVERSED,
    WN_SAMPLING_COUNT
} wn_sampling;

typedef struct wn_texture {
    VkImageView view;
    wn_sampling sampling;
    VkSampler sampler;    /* Optional: the host's own, in place of `sampling`. */
    VkImageLayout layout; /* While it is sampled. Default: SHADER_READ_ONLY_OPTIMAL. */
} wn_texture;

/* NULL unsets the slot. A draw or dispatch is refused if its shader declares a slot that is unset.
 */
WN_API wn_result wn_properties_set_texture(wn_properties *properties, uint32_t slot,
                                           const wn_texture *texture);

#endif
