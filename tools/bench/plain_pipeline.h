/* A graphics pipeline in plain Vulkan, as an engine would build its own: no vertex inputs, culling
 * or depth test, and one colour attachment. */
#ifndef WINNOW_BENCH_PLAIN_PIPELINE_H
#define WINNOW_BENCH_PLAIN_PIPELINE_H

#include <winnow/shader.h>
#include <winnow/target.h>

#define PLAIN_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

typedef struct plain_pipeline_desc {
    wn_spirv vertex, fragment;
    VkPrimitiveTopology topology;
    const wn_target *target; /* With one sample. */
    uint32_t push_size;      /* For PLAIN_STAGES. */
} plain_pipeline_desc;

typedef struct plain_pipeline {
    VkDevice device;
    VkShaderModule modules[2];
    VkPipelineLayout layout;
    VkPipeline pipeline;
} plain_pipeline;

/* `out` is to be destroyed even after a failure. */
VkResult plain_pipeline_create(VkDevice device, const plain_pipeline_desc *desc,
                               plain_pipeline *out);

/* Accepts a zeroed one. */
void plain_pipeline_destroy(const plain_pipeline *p);

#endif
