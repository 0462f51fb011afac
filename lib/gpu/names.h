/* Names on Vulkan objects and labels on commands, for debuggers such as RenderDoc. Unless the
 * host's instance has VK_EXT_debug_utils enabled, these make no Vulkan call. */
#ifndef WINNOW_GPU_NAMES_H
#define WINNOW_GPU_NAMES_H

#include <winnow/buffer.h>

/* All or none. */
typedef struct wn_debug_functions {
    PFN_vkSetDebugUtilsObjectNameEXT set_name;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label;
} wn_debug_functions;

wn_debug_functions wn_load_debug_functions(const wn_context_desc *desc);

/* `type` is a VkObjectType without its prefix. Names and labels are shown after "Winnow ". */
#define WN_NAME(context, type, handle, name)                                                       \
    wn_name_object(context, VK_OBJECT_TYPE_##type, (uint64_t)(handle), name)
void wn_name_object(const wn_context *context, VkObjectType type, uint64_t handle,
                    const char *name);

/* In place of the name that it has from its kind of memory. */
void wn_name_buffer(const wn_buffer *buffer, const char *name);

void wn_cmd_begin_label(VkCommandBuffer cmd, const wn_context *context, const char *name);
void wn_cmd_end_label(VkCommandBuffer cmd, const wn_context *context);

#endif
