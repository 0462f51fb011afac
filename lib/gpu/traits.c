/* What a context keeps of its device: limits, queue families, and the shape of its kernels. */
#include "gpu/gpu.h"

/* The kernels are tuned for subgroups of this size, and use no more than so many of them. */
enum { BEST_LANES = 32, MOST_SUBGROUPS = 16 };

static uint32_t threads_for(const VkPhysicalDeviceProperties *properties, uint32_t lanes)
{
    const VkPhysicalDeviceLimits *limits = &properties->limits;
    /* The sort keeps a kilobyte of shared memory for each subgroup, and on a CPU every barrier
     * switches through them all. */
    const bool roomy = limits->maxComputeSharedMemorySize >= 32 << 10 &&
                       properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    uint32_t threads = (roomy ? MOST_SUBGROUPS : MOST_SUBGROUPS / 2) * WN_MIN(lanes, BEST_LANES);
    while (threads >
           WN_MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0])) {
        threads /= 2;
    }
    return threads;
}

/* Below SPIR-V 1.6, a pipeline that asks for no size gets the one that the device reports. */
static wn_kernel_shape shape_for(const wn_context *context,
                                 const VkPhysicalDeviceSubgroupSizeControlPropertiesEXT *control)
{
    const bool full = context->features & WN_FEATURE_SUBGROUP_CONTROL;
    if (full && (control->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) {
        const uint32_t lanes =
            WN_MIN(WN_MAX(BEST_LANES, control->minSubgroupSize), control->maxSubgroupSize);
        const uint32_t threads = threads_for(&context->properties, lanes);
        if (threads / lanes <= control->maxComputeWorkgroupSubgroups) {
            return (wn_kernel_shape){threads, lanes, .full = true, .pinned = true};
        }
    }
    const uint32_t lanes = context->subgroup_size;
    return (wn_kernel_shape){threads_for(&context->properties, lanes), lanes, .full = full};
}

static wn_result read_queue_families(wn_context *context, const wn_context_desc *desc)
{
    const wn_host *host = &context->host;
    WN_REQUIRE(host, desc->queue_families || desc->queue_family_count == 0,
               "desc->queue_families must not be null when its count is not zero");
    WN_CHECK(host, desc->queue_family_count <= WN_MAX_QUEUE_FAMILIES, WN_ERROR_LIMIT,
             "desc->queue_family_count (%u) must not pass WN_MAX_QUEUE_FAMILIES",
             desc->queue_family_count);
    uint32_t offered = 0;
    context->vk.GetPhysicalDeviceQueueFamilyProperties(context->physical_device, &offered, NULL);
    for (uint32_t i = 0; i < desc->queue_family_count; i++) {
        const uint32_t family = desc->queue_families[i];
        WN_REQUIRE(host, family < offered,
                   "desc->queue_families[%u] (%u) must be below the device's count (%u)", i, family,
                   offered);
        uint32_t place = 0;
        while (place < context->queue_family_count && context->queue_families[place] != family) {
            place++;
        }
        context->queue_families[place] = family;
        context->queue_family_count = WN_MAX(context->queue_family_count, place + 1);
    }
    context->sharing =
        context->queue_family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE;
    return WN_OK;
}

static void prepend(VkPhysicalDeviceProperties2 *head, void *link, bool wanted)
{
    if (wanted) {
        ((VkBaseOutStructure *)link)->pNext = head->pNext;
        head->pNext = link;
    }
}

wn_result wn_read_traits(wn_context *context, const wn_context_desc *desc,
                         const wn_requirements *enabled)
{
    bool limits_buffers;
    WN_TRY(wn_find_extension(desc, VK_KHR_MAINTENANCE_4_EXTENSION_NAME, &limits_buffers));
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceMaintenance3Properties allocations = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, .pNext = &subgroups};
    VkPhysicalDeviceMultiviewProperties multiview = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_PROPERTIES, .pNext = &allocations};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &multiview};
    VkPhysicalDeviceMaintenance4PropertiesKHR buffers = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES_KHR,
        .maxBufferSize = UINT64_MAX};
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT control = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT};
    prepend(&all, &buffers, limits_buffers);
    prepend(&all, &control, context->features & WN_FEATURE_SUBGROUP_CONTROL);
    prepend(&all, &mesh, context->features & WN_FEATURE_MESH_SHADER);
    context->vk.GetPhysicalDeviceProperties2(context->physical_device, &all);
    context->vk.GetPhysicalDeviceMemoryProperties(context->physical_device, &context->memory);

    context->properties = all.properties;
    context->subgroup_size = subgroups.subgroupSize;
    context->shape = shape_for(context, &control);
    context->max_allocation = WN_MIN(allocations.maxMemoryAllocationSize, buffers.maxBufferSize);
    context->max_views = multiview.maxMultiviewViewCount;
    context->multiview_mesh_shaders = enabled->mesh_shader.multiviewMeshShader;
    context->max_mesh_views = mesh.maxMeshMultiviewViewCount;
    return read_queue_families(context, desc);
}
