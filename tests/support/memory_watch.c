#include "support/memory_watch.h"

#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum {
    GUARD_SIZE = 4096,
    GUARD_BYTE = 0xA7,
    MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
};

typedef struct guards {
    uint8_t *before, *after;
} guards;

static bool grant(allocation_counts *counts)
{
    return ++counts->requests != counts->refused_request;
}

static void *reallocate(void *user, void *memory, size_t size)
{
    memory_watch *watch = user;
    if (size == 0) {
        watch->cpu.live -= memory != NULL;
        free(memory);
        return NULL;
    }
    if (!grant(&watch->cpu)) {
        return NULL;
    }
    watch->cpu.live += memory == NULL;
    return must_resize(memory, size, 1);
}

wn_allocator memory_watch_cpu(memory_watch *watch)
{
    return (wn_allocator){.reallocate = reallocate, .user = watch};
}

static bool find_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed,
                      VkMemoryPropertyFlags properties, uint32_t *type)
{
    for (*type = 0; *type < memory->memoryTypeCount; ++*type) {
        if ((allowed >> *type & 1U) &&
            (memory->memoryTypes[*type].propertyFlags & properties) == properties) {
            return true;
        }
    }
    return false;
}

static bool choose_type(const memory_watch *watch, const wn_gpu_request *request, uint32_t *type,
                        bool *mappable)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(watch->physical_device, &memory);
    const uint32_t allowed = request->requirements.memoryTypeBits;
    const bool map = watch->map_everything && !request->is_image;
    const VkMemoryPropertyFlags best = request->required | (map ? MAPPED : request->preferred);
    if (!find_type(&memory, allowed, best, type) &&
        !find_type(&memory, allowed, request->required, type)) {
        return false;
    }
    *mappable = (memory.memoryTypes[*type].propertyFlags & MAPPED) == MAPPED;
    return true;
}

static guards *dirty_and_guard(uint8_t *bytes, size_t size, const memory_watch *watch)
{
    guards *ends = must_allocate(1, sizeof *ends);
    *ends = (guards){.before = bytes - GUARD_SIZE, .after = bytes + size};
    memset(ends->before, GUARD_BYTE, GUARD_SIZE);
    memset(bytes, watch->dirt,
           watch->most_dirt > 0 && watch->most_dirt < size ? watch->most_dirt : size);
    memset(ends->after, GUARD_BYTE, GUARD_SIZE);
    return ends;
}

static VkResult allocate(void *user, const wn_gpu_request *request, wn_gpu_allocation *out)
{
    memory_watch *watch = user;
    uint32_t type;
    bool mappable;
    if (!grant(&watch->gpu) || !choose_type(watch, request, &type, &mappable)) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    const VkMemoryRequirements *needs = &request->requirements;
    const VkDeviceSize offset = needs->alignment > GUARD_SIZE ? needs->alignment : GUARD_SIZE;
    const VkMemoryAllocateFlagsInfo addressable = {.sType =
                                                       VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                   .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .pNext = request->is_image ? NULL : &addressable,
                                       .allocationSize = offset + needs->size + GUARD_SIZE,
                                       .memoryTypeIndex = type};
    *out = (wn_gpu_allocation){.offset = offset};
    const VkResult result = vkAllocateMemory(watch->device, &info, NULL, &out->memory);
    if (result != VK_SUCCESS) {
        return result;
    }
    watch->gpu.live++;

    void *start;
    if (mappable &&
        vkMapMemory(watch->device, out->memory, 0, VK_WHOLE_SIZE, 0, &start) == VK_SUCCESS) {
        out->mapped = (uint8_t *)start + offset;
        out->handle = dirty_and_guard(out->mapped, needs->size, watch);
    }
    return VK_SUCCESS;
}

static bool intact(const uint8_t *guard)
{
    return guard[0] == GUARD_BYTE && memcmp(guard, guard + 1, GUARD_SIZE - 1) == 0;
}

static void release(void *user, const wn_gpu_allocation *allocation)
{
    memory_watch *watch = user;
    guards *ends = allocation->handle;
    if (ends) {
        watch->broken_guards += !intact(ends->before) || !intact(ends->after);
        free(ends);
    }
    vkFreeMemory(watch->device, allocation->memory, NULL);
    watch->gpu.live--;
}

wn_gpu_allocator memory_watch_gpu(memory_watch *watch)
{
    return (wn_gpu_allocator){.allocate = allocate, .free = release, .user = watch};
}
