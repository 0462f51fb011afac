#include "gpu/gpu.h"

#include <stdio.h>

/* The loader gives null for the functions of an instance extension that is not enabled. */
wn_debug_functions wn_load_debug_functions(const wn_context_desc *desc)
{
#define LOAD(name) (PFN_##name) desc->get_proc_addr(desc->instance, #name)
    const wn_debug_functions found = {LOAD(vkSetDebugUtilsObjectNameEXT),
                                      LOAD(vkCmdBeginDebugUtilsLabelEXT),
                                      LOAD(vkCmdEndDebugUtilsLabelEXT)};
#undef LOAD
    return found.set_name && found.begin_label && found.end_label ? found : (wn_debug_functions){0};
}

enum { NAME_SIZE = 64 };

static const char *prefixed(const char *name, char text[NAME_SIZE])
{
    (void)snprintf(text, NAME_SIZE, "Winnow %s", name);
    return text;
}

void wn_name_object(const wn_context *context, VkObjectType type, uint64_t handle, const char *name)
{
    if (context->debug.set_name) {
        char text[NAME_SIZE];
        const VkDebugUtilsObjectNameInfoEXT info = {
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
            .objectType = type,
            .objectHandle = handle,
            .pObjectName = prefixed(name, text)};
        (void)context->debug.set_name(context->device, &info); /* A lost name fails nothing. */
    }
}

void wn_name_buffer(const wn_buffer *buffer, const char *name)
{
    WN_NAME(buffer->context, BUFFER, buffer->span.buffer, name);
}

void wn_cmd_begin_label(VkCommandBuffer cmd, const wn_context *context, const char *name)
{
    if (context->debug.begin_label) {
        char text[NAME_SIZE];
        const VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                            .pLabelName = prefixed(name, text)};
        context->debug.begin_label(cmd, &label);
    }
}

void wn_cmd_end_label(VkCommandBuffer cmd, const wn_context *context)
{
    if (context->debug.end_label) {
        context->debug.end_label(cmd);
    }
}
