/* Makes the device look like another to Winnow, through a vkGetInstanceProcAddr of the test's own.
 * Vulkan functions have no user pointer, so there is one disguise at a time. */
#ifndef WINNOW_TESTS_SUPPORT_DISGUISE_H
#define WINNOW_TESTS_SUPPORT_DISGUISE_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

typedef struct stand_in {
    const char *name;
    PFN_vkVoidFunction function;
} stand_in;

#define STAND_IN(name, function) ((stand_in){#name, (PFN_vkVoidFunction)(PFN_##name){function}})

/* Zero leaves a thing as it is. */
typedef struct disguise {
    VkPhysicalDeviceType type; /* The tests' own wn_device_handles keep the true one. */
    uint32_t shared_bytes, invocations, draws;
    VkDeviceSize largest_allocation, largest_buffer;
    bool no_timestamps;

    uint32_t lanes; /* Only for pipelines that never reach the driver. The next three go with it. */
    uint32_t least_lanes, most_lanes;
    uint32_t most_subgroups; /* At 0, no size can be asked for. */

    stand_in functions[16];
} disguise;

PFN_vkGetInstanceProcAddr disguise_put_on(const disguise *d);

/* "least" has the lowest limits that Vulkan allows, and "card" gets a discrete GPU's workgroups. */
PFN_vkGetInstanceProcAddr disguise_by_name(const char *name);

#endif
