/* From SPIR-V to shader modules and compute pipelines. */
#ifndef WINNOW_GPU_SHADER_H
#define WINNOW_GPU_SHADER_H

#include "gpu/gpu.h"

#include <winnow/compute.h>

/* Checks a user's module for the vertex, mesh, fragment or compute stage, and ORs into
 * `texture_slots` a bit for each slot that it declares. `name` is for messages, such as
 * "desc->vertex". */
wn_result wn_spirv_check(const wn_host *host, wn_spirv spirv, VkShaderStageFlagBits stage,
                         const char *name, uint32_t *texture_slots);

/* Of a module that has passed that check. */
bool wn_spirv_reads_view_index(wn_spirv spirv);

wn_result wn_shader_module_create(const wn_context *context, wn_spirv spirv, VkShaderModule *out);

/* For the constants with ids 0, 1, ... It points into both arrays. */
VkSpecializationInfo wn_specialization(const uint32_t *constants, uint32_t count,
                                       VkSpecializationMapEntry entries[WN_MAX_CONSTANTS]);

/* With the shared layout. `shape` is NULL to leave subgroups to the driver. */
wn_result wn_compute_pipeline_create(const wn_context *context, const wn_program_desc *desc,
                                     const char *name, const wn_kernel_shape *shape,
                                     VkPipeline *out);

#endif
