/* The device that a command runs on. */
#ifndef WINNOW_CLI_GPU_H
#define WINNOW_CLI_GPU_H

#include "cli/options.h"

#include <stdatomic.h>
#include <winnow/buffer.h>
#include <winnow/device.h>

/* Returns false from the calling function if a Winnow call fails. The log has said why. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        if ((call) != WN_OK) {                                                                     \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

typedef struct gpu_options {
    bool has_index;
    uint32_t index;
    bool validate;
    wn_device_desc presentation; /* For a window: its instance extensions and surface. */
} gpu_options;

/* The rows that every GPU command has in its option table. */
option device_option(gpu_options *options);
option validate_option(gpu_options *options);

typedef struct gpu {
    wn_device *device;
    const wn_device_handles *handles;
    bool validating;
    atomic_uint messages; /* The validation layer may call from the driver's threads. */
} gpu;

/* `out` stays where it is until it is closed. Everything logged goes to stderr. */
bool gpu_open(const gpu_options *options, gpu *out);

/* Gives the command's outcome: `succeeded`, unless the validation layer had anything to say.
 * Accepts a gpu that did not open. */
bool gpu_close(gpu *g, bool succeeded);

/* For the program's own Vulkan calls: complains of a failure under the call's name. */
bool vulkan_ok(VkResult result, const char *call);

/* Creates a buffer that holds `data`. `out` is to be destroyed even after a failure. */
bool upload_new_buffer(VkCommandBuffer cmd, wn_context *context, wn_buffer_usage buffer_usage,
                       const void *data, size_t size, wn_buffer **out);

#endif
