/* What Winnow needs of a device, and what it can use besides. */
#include "gpu/gpu.h"

static wn_result check_subgroups(const wn_host *host, const wn_functions *vk,
                                 VkPhysicalDevice device, const char *name)
{
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vk->GetPhysicalDeviceProperties2(device, &properties);

    const VkSubgroupFeatureFlags needed =
        VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    WN_CHECK(host,
             (subgroups.supportedOperations & needed) == needed && subgroups.subgroupSize >= 4 &&
                 (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT),
             WN_ERROR_UNSUPPORTED,
             "%s lacks ballot and arithmetic over compute subgroups of 4 or more", name);
    return WN_OK;
}

wn_result wn_get_requirements(const wn_context_desc *desc, wn_requirements *out)
{
    if (!desc) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host host = wn_host_of(desc);
    WN_REQUIRE(&host, out, "out must not be null");
    wn_functions vk;
    WN_TRY(wn_load_instance_functions(&host, desc, &vk));

    VkPhysicalDeviceProperties properties;
    vk.GetPhysicalDeviceProperties(desc->physical_device, &properties);
    const char *name = properties.deviceName;
    WN_CHECK(&host, properties.apiVersion >= VK_API_VERSION_1_2, WN_ERROR_UNSUPPORTED,
             "%s lacks Vulkan 1.2", name);
    WN_TRY(check_subgroups(&host, &vk, desc->physical_device, name));

    VkPhysicalDeviceVulkan12Features has12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 has = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &has12};
    vk.GetPhysicalDeviceFeatures2(desc->physical_device, &has);
    WN_CHECK(&host, has12.bufferDeviceAddress, WN_ERROR_UNSUPPORTED, "%s lacks bufferDeviceAddress",
             name);
    WN_CHECK(&host, has.features.multiDrawIndirect, WN_ERROR_UNSUPPORTED,
             "%s lacks multiDrawIndirect", name);
    WN_CHECK(&host, has.features.drawIndirectFirstInstance, WN_ERROR_UNSUPPORTED,
             "%s lacks drawIndirectFirstInstance", name);

    uint32_t optional = has12.drawIndirectCount ? WN_FEATURE_DRAW_INDIRECT_COUNT : 0;
    optional &= ~desc->disabled_features;
    *out = (wn_requirements){
        .features = {.sType = has.sType,
                     .pNext = &out->vulkan12,
                     .features = {.multiDrawIndirect = VK_TRUE,
                                  .drawIndirectFirstInstance = VK_TRUE}},
        .vulkan12 = {.sType = has12.sType,
                     .bufferDeviceAddress = VK_TRUE,
                     .drawIndirectCount = (optional & WN_FEATURE_DRAW_INDIRECT_COUNT) != 0},
        .optional_features = optional,
    };
    return WN_OK;
}
