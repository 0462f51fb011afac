/* A compute pipeline in plain Vulkan, for the work that the benchmark does without Winnow. */
#ifndef WINNOW_BENCH_KERNEL_H
#define WINNOW_BENCH_KERNEL_H

#include "cli/gpu.h"

#include <winnow/shader.h>

typedef struct kernel_desc {
    wn_spirv code;
    uint32_t push_size;
    uint32_t variant;  /* Specialisation constant 0. */
    VkImageView image; /* Optional: a sampled image at binding 0. */
} kernel_desc;

typedef struct kernel {
    VkDevice device;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    uint32_t push_size;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} kernel;

/* `out` is to be destroyed even after a failure. */
bool kernel_create(VkDevice device, const kernel_desc *desc, kernel *out);
void kernel_destroy(const kernel *k);

/* Spreads the workgroups over two axes if one cannot hold them, so a few extra may run. */
VkExtent2D grid_of(uint32_t workgroups);

/* Dispatches that grid. */
void kernel_dispatch(VkCommandBuffer cmd, const kernel *k, const void *push, uint32_t workgroups);

/* Makes the writes of some stages visible to others. */
void memory_barrier(VkCommandBuffer cmd, VkPipelineStageFlags from, VkPipelineStageFlags to);

#endif
