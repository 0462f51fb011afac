/* What Winnow needs of a device, and what it can use besides. */
#include "gpu/gpu.h"

#include <string.h>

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

wn_result wn_find_extension(const wn_context_desc *desc, const char *name, bool *found)
{
    const wn_host host = wn_host_of(desc);
    wn_functions vk;
    WN_TRY(wn_load_instance_functions(&host, desc, &vk));
    uint32_t count = 0;
    VkResult result =
        vk.EnumerateDeviceExtensionProperties(desc->physical_device, NULL, &count, NULL);
    VkExtensionProperties *offered = wn_allocate(&host, count, sizeof *offered);
    if (!offered) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    if (result == VK_SUCCESS) {
        result =
            vk.EnumerateDeviceExtensionProperties(desc->physical_device, NULL, &count, offered);
    }
    *found = false;
    for (uint32_t i = 0; i < count && !*found; i++) {
        *found = strcmp(offered[i].extensionName, name) == 0;
    }
    wn_free(&host, offered);
    return wn_vulkan(&host, result, "vkEnumerateDeviceExtensionProperties");
}

/* With every feature off. */
static void chain(wn_requirements *r, uint32_t extensions)
{
    *r = (wn_requirements){
        .features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &r->vulkan11},
        .vulkan11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &r->vulkan12},
        .vulkan12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .subgroup_control = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT,
                             .pNext = &r->vulkan11},
        .index_uint8.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INDEX_TYPE_UINT8_FEATURES_EXT,
        .mesh_shader.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    if (extensions & WN_FEATURE_SUBGROUP_CONTROL) {
        r->features.pNext = &r->subgroup_control;
    }
    r->index_uint8.pNext = extensions & WN_FEATURE_MESH_SHADER ? &r->mesh_shader : NULL;
    r->vulkan12.pNext =
        extensions & WN_FEATURE_INDEX_UINT8 ? &r->index_uint8 : r->index_uint8.pNext;
}

/* Lavapipe 22.3 has the fault and gives no driver version, so go by the Vulkan that it offers. */
static bool ignores_index_offset(const VkPhysicalDeviceProperties *properties)
{
    return properties->vendorID == VK_VENDOR_ID_MESA &&
           properties->apiVersion < VK_MAKE_API_VERSION(0, 1, 4, 0);
}

static uint32_t optional_features(const wn_requirements *has,
                                  const VkPhysicalDeviceProperties *properties)
{
    const bool controls =
        has->subgroup_control.subgroupSizeControl && has->subgroup_control.computeFullSubgroups;
    return (controls ? WN_FEATURE_SUBGROUP_CONTROL : 0U) |
           (has->vulkan12.drawIndirectCount ? WN_FEATURE_DRAW_INDIRECT_COUNT : 0U) |
           (has->index_uint8.indexTypeUint8 ? WN_FEATURE_INDEX_UINT8 : 0U) |
           (has->vulkan11.shaderDrawParameters ? WN_FEATURE_DRAW_PARAMETERS : 0U) |
           (has->features.features.depthClamp ? WN_FEATURE_DEPTH_CLAMP : 0U) |
           (has->mesh_shader.meshShader ? WN_FEATURE_MESH_SHADER : 0U) |
           (ignores_index_offset(properties) ? 0U : WN_FEATURE_INDIRECT_INDEX_OFFSET);
}

static void require(uint32_t optional, const wn_requirements *has, wn_requirements *out)
{
    optional &= optional & WN_FEATURE_DRAW_PARAMETERS ? ~0U : ~(uint32_t)WN_FEATURE_MESH_SHADER;
    chain(out, optional);
    out->features.features.multiDrawIndirect = VK_TRUE;
    out->features.features.drawIndirectFirstInstance = VK_TRUE;
    out->vulkan11.multiview = VK_TRUE; /* <winnow/draw.glsl> reads gl_ViewIndex. */
    out->vulkan12.bufferDeviceAddress = VK_TRUE;

    out->optional_features = optional;
    out->vulkan12.drawIndirectCount = (optional & WN_FEATURE_DRAW_INDIRECT_COUNT) != 0;
    out->vulkan11.shaderDrawParameters = (optional & WN_FEATURE_DRAW_PARAMETERS) != 0;
    out->features.features.depthClamp = (optional & WN_FEATURE_DEPTH_CLAMP) != 0;
    if (optional & WN_FEATURE_INDEX_UINT8) {
        out->index_uint8.indexTypeUint8 = VK_TRUE;
        out->extensions[out->extension_count++] = VK_EXT_INDEX_TYPE_UINT8_EXTENSION_NAME;
    }
    if (optional & WN_FEATURE_SUBGROUP_CONTROL) {
        out->subgroup_control.subgroupSizeControl = VK_TRUE;
        out->subgroup_control.computeFullSubgroups = VK_TRUE;
        out->extensions[out->extension_count++] = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
    }
    if (optional & WN_FEATURE_MESH_SHADER) {
        out->mesh_shader.meshShader = VK_TRUE;
        out->mesh_shader.multiviewMeshShader = has->mesh_shader.multiviewMeshShader;
        out->extensions[out->extension_count++] = VK_EXT_MESH_SHADER_EXTENSION_NAME;
    }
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

    bool offers_uint8;
    WN_TRY(wn_find_extension(desc, VK_EXT_INDEX_TYPE_UINT8_EXTENSION_NAME, &offers_uint8));
    bool offers_mesh;
    WN_TRY(wn_find_extension(desc, VK_EXT_MESH_SHADER_EXTENSION_NAME, &offers_mesh));
    bool offers_control;
    WN_TRY(wn_find_extension(desc, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, &offers_control));
    wn_requirements has;
    chain(&has, (offers_control ? WN_FEATURE_SUBGROUP_CONTROL : 0U) |
                    (offers_uint8 ? WN_FEATURE_INDEX_UINT8 : 0U) |
                    (offers_mesh ? WN_FEATURE_MESH_SHADER : 0U));
    vk.GetPhysicalDeviceFeatures2(desc->physical_device, &has.features);
    WN_CHECK(&host, has.vulkan12.bufferDeviceAddress, WN_ERROR_UNSUPPORTED,
             "%s lacks bufferDeviceAddress", name);
    WN_CHECK(&host, has.features.features.multiDrawIndirect, WN_ERROR_UNSUPPORTED,
             "%s lacks multiDrawIndirect", name);
    WN_CHECK(&host, has.features.features.drawIndirectFirstInstance, WN_ERROR_UNSUPPORTED,
             "%s lacks drawIndirectFirstInstance", name);
    WN_CHECK(&host, has.vulkan11.multiview, WN_ERROR_UNSUPPORTED, "%s lacks multiview", name);
    require(optional_features(&has, &properties) & ~desc->disabled_features, &has, out);
    return WN_OK;
}
