/* Procedural draws, after Unity's: the shader fetches its own data, and any vertex inputs that it
 * declares read zeros.
 *
 * Given a queue's pass they are Graphics.DrawProcedural*, drawn later by each camera; given any
 * other, CommandBuffer.DrawProcedural*. They neither use nor change the state set on the pass, and
 * one that fails leaves it valid. */
#ifndef WINNOW_PROCEDURAL_H
#define WINNOW_PROCEDURAL_H

#include <winnow/pass.h>

typedef struct wn_procedural {
    const wn_material *material;
    const wn_properties *properties; /* Optional overrides of the material's, copied at the call. */
    wn_topology topology;
    wn_visibility visibility; /* Bounds, camera, shadow casting and receiving, and layer. */

    /* Optional, under the rules of wn_set_index_buffer. With it, records have 20 bytes. */
    const wn_buffer *index_buffer;
    wn_index_format index_format;
    VkDeviceSize index_offset;
    VkDeviceSize index_size; /* Bytes. Default: the rest of the buffer. */
} wn_procedural;

WN_API wn_result wn_draw_procedural_indirect(wn_pass *pass, const wn_procedural *draw,
                                             const wn_arguments *arguments);

/* `count` is of vertices or, with an index buffer, indices. */
WN_API wn_result wn_draw_procedural(wn_pass *pass, const wn_procedural *draw, uint32_t count,
                                    uint32_t instance_count);

#endif
