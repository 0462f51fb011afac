#include "support/disguise.h"

#include "support/check.h"

#include <string.h>

static disguise worn;

#define OVERRIDE(member, value) ((member) = (value) ? (value) : (member))

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice gpu,
                                                 VkPhysicalDeviceProperties *out)
{
    vkGetPhysicalDeviceProperties(gpu, out);
    OVERRIDE(out->limits.maxComputeSharedMemorySize, worn.shared_bytes);
    OVERRIDE(out->limits.maxComputeWorkGroupInvocations, worn.invocations);
    OVERRIDE(out->limits.maxComputeWorkGroupSize[0], worn.invocations);
    OVERRIDE(out->limits.maxDrawIndirectCount, worn.draws);
    out->limits.timestampComputeAndGraphics &= !worn.no_timestamps;
}

static void alter_control(VkPhysicalDeviceSubgroupSizeControlProperties *control)
{
    if (worn.lanes) {
        control->minSubgroupSize = worn.least_lanes;
        control->maxSubgroupSize = worn.most_lanes;
        control->maxComputeWorkgroupSubgroups = worn.most_subgroups;
        control->requiredSubgroupSizeStages = worn.most_subgroups ? VK_SHADER_STAGE_COMPUTE_BIT : 0;
    }
}

static void alter(VkBaseOutStructure *link)
{
    if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
        OVERRIDE(((VkPhysicalDeviceSubgroupProperties *)link)->subgroupSize, worn.lanes);
    } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
        alter_control((VkPhysicalDeviceSubgroupSizeControlProperties *)link);
    } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) {
        OVERRIDE(((VkPhysicalDeviceMaintenance3Properties *)link)->maxMemoryAllocationSize,
                 worn.largest_allocation);
    } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES) {
        OVERRIDE(((VkPhysicalDeviceMaintenance4Properties *)link)->maxBufferSize,
                 worn.largest_buffer);
    }
}

static VKAPI_ATTR void VKAPI_CALL get_properties2(VkPhysicalDevice gpu,
                                                  VkPhysicalDeviceProperties2 *out)
{
    vkGetPhysicalDeviceProperties2(gpu, out);
    get_properties(gpu, &out->properties);
    OVERRIDE(out->properties.deviceType, worn.type);
    for (VkBaseOutStructure *link = out->pNext; link; link = link->pNext) {
        alter(link);
    }
}

static PFN_vkVoidFunction replace(const stand_in *functions, size_t count, const char *name,
                                  PFN_vkVoidFunction real)
{
    for (const stand_in *s = functions; real && s < functions + count && s->name; s++) {
        if (strcmp(s->name, name) == 0) {
            return s->function;
        }
    }
    return real;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice device,
                                                                    const char *name)
{
    return replace(worn.functions, LENGTH(worn.functions), name, vkGetDeviceProcAddr(device, name));
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_function(VkInstance instance, const char *name)
{
    const stand_in own[] = {STAND_IN(vkGetDeviceProcAddr, get_device_function),
                            STAND_IN(vkGetPhysicalDeviceProperties, get_properties),
                            STAND_IN(vkGetPhysicalDeviceProperties2, get_properties2)};
    return replace(worn.functions, LENGTH(worn.functions), name,
                   replace(own, LENGTH(own), name, vkGetInstanceProcAddr(instance, name)));
}

PFN_vkGetInstanceProcAddr disguise_put_on(const disguise *d)
{
    worn = *d;
    return get_function;
}

PFN_vkGetInstanceProcAddr disguise_by_name(const char *name)
{
    static const disguise least = {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, .shared_bytes = 16 << 10,
                                   .invocations = 128, .draws = 65535,
                                   .largest_allocation = 1 << 30};
    static const disguise card = {.type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    const bool is_least = strcmp(name, "least") == 0;
    assert_true(is_least || strcmp(name, "card") == 0);
    return disguise_put_on(is_least ? &least : &card);
}
