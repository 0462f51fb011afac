#include "gpu/gpu.h"

#include <string.h>
#include <winnow/capabilities.h>

bool wn_supports_compute_shaders(const wn_context_desc *desc)
{
    if (!desc) {
        return false;
    }
    wn_context_desc silent = *desc;
    silent.logger = (wn_logger){0};
    wn_requirements requirements;
    return wn_get_requirements(&silent, &requirements) == WN_OK;
}

wn_capabilities wn_context_capabilities(const wn_context *context)
{
    if (!context) {
        return (wn_capabilities){0};
    }
    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    wn_capabilities can = {.features = context->features,
                           .subgroup_size = context->subgroup_size,
                           .max_workgroup_invocations = limits->maxComputeWorkGroupInvocations,
                           .max_shared_bytes = limits->maxComputeSharedMemorySize,
                           .max_indirect_draws = limits->maxDrawIndirectCount,
                           .max_buffer_size = context->max_allocation};
    memcpy(can.max_workgroups, limits->maxComputeWorkGroupCount, sizeof can.max_workgroups);
    memcpy(can.max_workgroup_size, limits->maxComputeWorkGroupSize, sizeof can.max_workgroup_size);
    return can;
}
