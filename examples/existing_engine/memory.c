#include "engine.h"

#include <string.h>

/* The alignment is the largest bufferImageGranularity that Vulkan allows. */
enum { BLOCK_SIZE = 32 << 20, LEAST_ALIGNMENT = 128 << 10 };

static block *add_block(gpu *g, uint32_t type, VkDeviceSize size, bool host_visible)
{
    EXPECT(g->block_count < MAX_BLOCKS);
    block *b = &g->blocks[g->block_count++];
    *b = (block){.type = type, .size = size > BLOCK_SIZE ? size : BLOCK_SIZE};

    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO};
#ifdef WITH_WINNOW
    flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
#endif
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .pNext = &flags,
                                       .allocationSize = b->size,
                                       .memoryTypeIndex = type};
    VK(vkAllocateMemory(g->device, &info, NULL, &b->memory));
    if (host_visible) {
        VK(vkMapMemory(g->device, b->memory, 0, VK_WHOLE_SIZE, 0, (void **)&b->mapped));
    }
    return b;
}

static allocation take(block *b, VkDeviceSize offset, VkDeviceSize size)
{
    b->used = offset + size;
    return (allocation){b->memory, offset, b->mapped ? b->mapped + offset : NULL};
}

static uint32_t types_with(const VkPhysicalDeviceMemoryProperties *memory,
                           VkMemoryPropertyFlags flags)
{
    uint32_t types = 0;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        types |= (uint32_t)((memory->memoryTypes[i].propertyFlags & flags) == flags) << i;
    }
    return types;
}

allocation gpu_allocate(gpu *g, VkMemoryRequirements needs, VkMemoryPropertyFlags required,
                        VkMemoryPropertyFlags preferred)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(g->physical_device, &memory);
    const uint32_t usable = needs.memoryTypeBits & types_with(&memory, required);
    const uint32_t best = usable & types_with(&memory, preferred);
    uint32_t type = 0;
    while (!((best ? best : usable) >> type & 1)) {
        EXPECT(++type < memory.memoryTypeCount);
    }

    const VkDeviceSize mask = (needs.alignment - 1) | (LEAST_ALIGNMENT - 1);
    for (block *b = g->blocks; b < g->blocks + g->block_count; b++) {
        const VkDeviceSize offset = (b->used + mask) & ~mask;
        if (b->type == type && offset + needs.size <= b->size) {
            return take(b, offset, needs.size);
        }
    }
    const bool host_visible =
        memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    return take(add_block(g, type, needs.size, host_visible), 0, needs.size);
}

buffer gpu_buffer(gpu *g, VkBufferUsageFlags usage, const void *contents, size_t size)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkBuffer handle;
    VkMemoryRequirements needs;
    VK(vkCreateBuffer(g->device, &info, NULL, &handle));
    vkGetBufferMemoryRequirements(g->device, handle, &needs);
    const allocation a = gpu_allocate(
        g, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 0);
    VK(vkBindBufferMemory(g->device, handle, a.memory, a.offset));
    EXPECT(a.mapped);
    if (contents) {
        memcpy(a.mapped, contents, size);
    }
    return (buffer){handle, a.mapped};
}
