#include "cli/gpu.h"

#include "cli/memory_cap.h"
#include "cli/print.h"

option device_option(gpu_options *options)
{
    return (option){.name = "--device",
                    .placeholder = "N",
                    .help = "Use Vulkan device N, from 0 (default: the strongest)",
                    .parse = parse_index,
                    .out = &options->index,
                    .given = &options->has_index};
}

option validate_option(gpu_options *options)
{
    return (option){.name = "--validate",
                    .help = "Run under the validation layer, and fail on any message",
                    .given = &options->validate};
}

static void log_message(void *user, wn_log_level level, const char *message)
{
    gpu *g = user;
    g->messages++;
    const char *kind = level == WN_LOG_WARNING ? "warning: " : "";
    if (!g->device && memory_cap() > 0) { /* A driver that does not fit seems to be missing. */
        complain("%s%s (memory is limited to %lu MiB)", kind, message, memory_cap());
    } else {
        complain("%s%s", kind, message);
    }
}

bool gpu_open(const gpu_options *options, gpu *out)
{
    *out = (gpu){.validating = options->validate};
    wn_device_desc desc = options->presentation;
    desc.context.get_proc_addr = vkGetInstanceProcAddr;
    desc.context.logger = (wn_logger){log_message, out};
    desc.use_device_index = options->has_index;
    desc.device_index = options->index;
    desc.validate = options->validate;
    TRY(wn_device_create(&desc, &out->device));
    out->handles = wn_device_get_handles(out->device);
    return true;
}

bool gpu_close(gpu *g, bool succeeded)
{
    /* First, as leaked objects are reported only now. */
    wn_device_destroy(g->device);
    g->device = NULL;
    g->handles = NULL;

    const unsigned messages = g->messages;
    if (succeeded && g->validating && messages > 0) {
        return complain("validation failed with %u message%s", messages, messages > 1 ? "s" : "");
    }
    return succeeded;
}

bool vulkan_ok(VkResult result, const char *call)
{
    return result >= VK_SUCCESS || complain("%s failed with VkResult %d", call, (int)result);
}

bool upload_new_buffer(VkCommandBuffer cmd, wn_context *context, wn_buffer_usage buffer_usage,
                       const void *data, size_t size, wn_buffer **out)
{
    const wn_buffer_desc desc = {.size = size, .usage = buffer_usage};
    TRY(wn_buffer_create(context, &desc, out));
    return wn_cmd_upload(cmd, *out, 0, data, size) == WN_OK;
}
