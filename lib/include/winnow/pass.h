/* A pass: draw state, and draws of ordinary meshes, after WebGPU's render pass encoder.
 *
 * A pass records either in place, into a render pass that the host has begun, or into a queue (see
 * <winnow/queue.h>), and every call that takes one works on both. Three things need indices
 * rewritten outside the render pass, so in place they give WN_ERROR_INVALID_OPERATION: indexed
 * quads, indexed line loops, and 8-bit indices without WN_FEATURE_INDEX_UINT8.
 *
 * When a call in this header fails, the pass becomes invalid: later calls on it do nothing, and
 * they and wn_end_pass return that first error without logging it again. So it is enough to check
 * wn_end_pass.
 *
 * A pass is used within one frame, by one thread at a time. Different passes may share all else. */
#ifndef WINNOW_PASS_H
#define WINNOW_PASS_H

#include <winnow/material.h>
#include <winnow/scene.h>
#include <winnow/target.h>

#define WN_MAX_COLOUR_ATTACHMENTS 8U
#define WN_MAX_VERTEX_BUFFERS 8U
#define WN_MAX_VERTEX_ATTRIBUTES 16U
#define WN_MAX_REWRITTEN_VERTICES (1U << 28) /* In one call of quads, loops or widened indices. */

/* For a size: the rest of the buffer. Zero is an empty range. */
#define WN_WHOLE_SIZE VK_WHOLE_SIZE

typedef struct wn_pass wn_pass;
typedef struct wn_view wn_view;

/* What the host's own render pass draws to. */
typedef struct wn_attachments {
    VkFormat colour_formats[WN_MAX_COLOUR_ATTACHMENTS]; /* Ended by the first undefined one. */
    VkFormat depth_format, stencil_format;
    uint32_t samples; /* Default 1. */
    bool reversed_z;  /* Nearer is greater. */

    VkRenderPass render_pass; /* Null for dynamic rendering. Borrowed until the pass ends. */
    uint32_t subpass;
    uint32_t view_mask; /* For multiview under dynamic rendering. */

    /* Render passes with the same key and formats share pipelines, so they must be compatible.
     * Default: the handle. Set it if you destroy render passes, as handles may come back. */
    uint64_t render_pass_key;
} wn_attachments;

typedef struct wn_pass_desc {
    /* The camera, as it is set now. Without one the matrix is the identity, all layers show and
     * no bounds are tested. */
    const wn_view *camera;

    /* The target that has been begun. Its Z is reversed if it was cleared to a depth below 0.5. */
    const wn_target *target;
    wn_attachments attachments; /* Read if there is no target. */
} wn_pass_desc;

/* Inside a render pass, with the dynamic viewport and scissor set. Until it ends, the pass owns
 * the graphics pipeline, push constants, descriptor set 0, and vertex and index buffer bindings;
 * the host sets only what its own pipelines need, just before drawing with them. */
WN_API wn_result wn_begin_pass(VkCommandBuffer cmd, wn_context *context, const wn_pass_desc *desc,
                               wn_pass **out);

/* Gives the error that made the pass invalid, if any. Either way the pass is gone. */
WN_API wn_result wn_end_pass(wn_pass *pass);

/* ---- State. Buffers and materials may be destroyed as soon as the last draw is made. ---- */

/* `properties` may be NULL. It overrides the material's own, and is copied now. */
WN_API wn_result wn_set_material(wn_pass *pass, const wn_material *material,
                                 const wn_properties *properties);

/* A pass starts with WN_TRIANGLES and WN_FACING_NORMAL. */
WN_API wn_result wn_set_topology(wn_pass *pass, wn_topology topology);
WN_API wn_result wn_set_facing(wn_pass *pass, wn_facing facing);

/* Which cameras make a draw. With all zero, every camera and shadow view that shows layer 0. */
typedef struct wn_visibility {
    /* Encloses all instances, in the space that a camera's view matrix takes. A camera that cannot
     * see it skips the draw. All zero: never skipped. */
    wn_box bounds;
    const wn_view *camera; /* Only this view. Default: all. */
    wn_shadow_casting cast_shadows;
    bool ignore_shadows; /* Does not receive them. Passed on to shaders. */
    uint32_t layer;      /* Below WN_MAX_LAYERS. */
} wn_visibility;

/* NULL restores the default. */
WN_API wn_result wn_set_visibility(wn_pass *pass, const wn_visibility *visibility);

typedef struct wn_vertex_stream {
    uint32_t stride; /* Bytes. With 0, all read the same element. */
    bool per_instance;
} wn_vertex_stream;

typedef struct wn_vertex_attribute {
    VkFormat format; /* Undefined: a shader input at this location reads zeros. */
    uint32_t offset; /* Bytes into the element. */
    uint32_t slot;
} wn_vertex_attribute;

typedef struct wn_vertex_layout {
    wn_vertex_stream slots[WN_MAX_VERTEX_BUFFERS];
    wn_vertex_attribute locations[WN_MAX_VERTEX_ATTRIBUTES];
} wn_vertex_layout;

/* Copied. NULL is the layout with no attributes, which a pass starts with. */
WN_API wn_result wn_set_vertex_layout(wn_pass *pass, const wn_vertex_layout *layout);

/* `buffer` has vertex usage; `offset` is a multiple of 4. Both it and `size` are in bytes. */
WN_API wn_result wn_set_vertex_buffer(wn_pass *pass, uint32_t slot, const wn_buffer *buffer,
                                      VkDeviceSize offset, VkDeviceSize size);

/* The index with all bits set restarts a strip, fan or loop. In a list it is an ordinary one. */
typedef enum wn_index_format { WN_INDEX_UINT16, WN_INDEX_UINT32, WN_INDEX_UINT8 } wn_index_format;

/* `buffer` has index usage and belongs to the pass's context. `offset` is a multiple of the index
 * size, and offset + size fits the buffer. `size` need not be a multiple, and may be 0. */
WN_API wn_result wn_set_index_buffer(wn_pass *pass, const wn_buffer *buffer, wn_index_format format,
                                     VkDeviceSize offset, VkDeviceSize size);

/* ---- Draws ----
 *
 * Reaching past a bound range of indices, vertices or instances is WN_ERROR_INVALID_OPERATION, even
 * with a count of 0. The values of indices are not checked. */

WN_API wn_result wn_draw(wn_pass *pass, uint32_t vertex_count, uint32_t instance_count,
                         uint32_t first_vertex, uint32_t first_instance);

WN_API wn_result wn_draw_indexed(wn_pass *pass, uint32_t index_count, uint32_t instance_count,
                                 uint32_t first_index, int32_t base_vertex,
                                 uint32_t first_instance);

/* Argument records in GPU memory: VkDrawIndirectCommand (16 bytes) or, for an indexed draw,
 * VkDrawIndexedIndirectCommand (20). Offsets and the stride are bytes, and multiples of 4.
 *
 * In a queue, a record that reaches past a bound range draws nothing. In place, records are drawn
 * unchecked, and these need a queue as well: quads, line loops, a count without
 * WN_FEATURE_DRAW_INDIRECT_COUNT or of more than wn_capabilities.max_indirect_draws records, and an
 * index offset without WN_FEATURE_INDIRECT_INDEX_OFFSET. */
typedef struct wn_arguments {
    const wn_buffer *buffer; /* With indirect usage. */
    VkDeviceSize offset;
    uint32_t start_command; /* Records to skip, after `offset`. */
    uint32_t command_count; /* Default 1. With a count buffer, the most to draw. */
    uint32_t stride;        /* Default: the record's size. */

    const wn_buffer *count_buffer; /* Optional, with indirect usage: one uint32_t. */
    VkDeviceSize count_offset;

    /* Where indices are rewritten, this is the room for them, in vertices of one instance over all
     * commands; those that do not fit draw nothing. Default: the bound indices for each command,
     * up to 2^20 more than they are; or, without indices, 2^16 for line loops. For quads without
     * indices it limits each command alone, by default to 2^22. */
    uint32_t max_vertices;
} wn_arguments;

WN_API wn_result wn_draw_indirect(wn_pass *pass, const wn_arguments *arguments);
WN_API wn_result wn_draw_indexed_indirect(wn_pass *pass, const wn_arguments *arguments);

#endif
