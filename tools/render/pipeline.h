/* Graphics pipelines for a wn_target with reversed Z. */
#ifndef WINNOW_RENDER_PIPELINE_H
#define WINNOW_RENDER_PIPELINE_H

#include <winnow/winnow.h>

#define PUSH_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

typedef struct spirv {
    const uint32_t *words;
    size_t size; /* Bytes. */
} spirv;

typedef struct pipeline_desc {
    VkPipelineLayout layout;
    const wn_target *target;
    spirv vertex, fragment;
    uint32_t variant;    /* Specialisation constant 0. */
    bool reads_vertices; /* A model_vertex from binding 0: position and normal. */
    wn_facing facing;
} pipeline_desc;

/* Push constants for PUSH_STAGES, and no descriptors. */
bool pipeline_layout_create(VkDevice device, uint32_t push_size, VkPipelineLayout *out);

bool pipeline_create(VkDevice device, const pipeline_desc *desc, VkPipeline *out);

#endif
