/* Property blocks as draws and dispatches see them. */
#ifndef WINNOW_GPU_PROPERTIES_H
#define WINNOW_GPU_PROPERTIES_H

#include "gpu/bindings.h"

/* What one draw or dispatch reads, fixed for the current frame. */
typedef struct wn_snapshot {
    VkDeviceAddress values;   /* To push. wn_zeros if the blocks have no values. */
    VkDescriptorSet textures; /* For wn_cmd_bind_textures. Null for a shader without any. */
} wn_snapshot;

/* As many as the largest block has, for shaders and vertex inputs. They last with the context. */
wn_result wn_zeros(wn_context *context, wn_span *out);

/* A count for indirect draws that limits none. It comes with the zeros, after them. */
wn_span wn_no_limit(const wn_context *context);

/* True of NULL too. */
bool wn_properties_are_of(const wn_context *context, const wn_properties *properties);

/* Copies `base` with what is set in `overrides` on top; either may be NULL. Refuses a block of
 * another context, and a slot in `texture_slots` (see wn_spirv_check) that neither block sets. */
wn_result wn_properties_snapshot(wn_context *context, wn_arena *arena, const wn_properties *base,
                                 const wn_properties *overrides, uint32_t texture_slots,
                                 wn_snapshot *out);

#endif
