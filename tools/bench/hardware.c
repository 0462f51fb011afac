#include "bench/hardware.h"

#include "bench/ballast.h"
#include "bench/race.h"

#include <stdlib.h>
#include <string.h>

bool is_software(const gpu *g)
{
    return g->handles->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

static bool has_extension_named(VkPhysicalDevice device, const char *name)
{
    uint32_t count = 0;
    (void)vkEnumerateDeviceExtensionProperties(device, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    bool found = false;
    if (all && vkEnumerateDeviceExtensionProperties(device, NULL, &count, all) == VK_SUCCESS) {
        for (uint32_t i = 0; i < count; i++) {
            found |= strcmp(all[i].extensionName, name) == 0;
        }
    }
    free(all);
    return found;
}

uint64_t usable_memory(const gpu *g)
{
    VkPhysicalDevice device = g->handles->physical_device;
    const bool budgeted = has_extension_named(device, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
        .pNext = budgeted ? &budget : NULL};
    vkGetPhysicalDeviceMemoryProperties2(device, &memory);

    uint64_t most = 0;
    for (uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &memory.memoryProperties.memoryHeaps[i];
        const uint64_t bytes = budgeted ? budget.heapBudget[i] : heap->size;
        if ((heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) && bytes > most) {
            most = bytes;
        }
    }
    return most;
}

bool measure_bandwidth(const gpu *g, double *gigabytes_a_second)
{
    /* Software is bound by its shader and not by memory, so a short read tells as much. */
    const VkDeviceSize bytes = is_software(g) ? BALLAST_BYTES / 64 : BALLAST_BYTES;
    const race_rules rules = {
        .frames = LEAST_FRAMES, .keep_caches = true, .skip_warm_up = is_software(g)};
    ballast b = {0};
    contender read = {.record = ballast_record_read, .user = &b};
    const bool ok = ballast_create(g, bytes, false, &b) && race(g, rules, &read, 1);
    *gigabytes_a_second = (double)bytes / read.gpu_us / 1e3;
    ballast_destroy(&b);
    return ok;
}
