/* The ready-made device's GPU: choosing one, and creating its VkDevice and context. */
#include "gpu/device.h"

#include <string.h>

/* Far more than any machine has; Vulkan cuts a longer list short. */
enum { MAX_GPUS = 64, MAX_QUEUE_FAMILIES = 32 };

typedef struct candidate {
    VkPhysicalDeviceProperties properties;
    wn_requirements requirements;
    uint32_t queue_family;
} candidate;

static bool presents(const wn_device *device, VkPhysicalDevice gpu, uint32_t queue_family)
{
    VkBool32 supported = VK_FALSE;
    const VkResult result = WN_SETUP_FUNCTION(device, GetPhysicalDeviceSurfaceSupportKHR)(
        gpu, queue_family, device->handles.surface, &supported);
    return result == VK_SUCCESS && supported;
}

/* Fails, saying why to the descriptor's logger, if its physical device will not do. */
static wn_result examine(const wn_device *device, const wn_context_desc *desc, candidate *out)
{
    WN_TRY(wn_get_requirements(desc, &out->requirements));
    VkPhysicalDevice gpu = desc->physical_device;
    WN_SETUP_FUNCTION(device, GetPhysicalDeviceProperties)(gpu, &out->properties);

    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    WN_SETUP_FUNCTION(device, GetPhysicalDeviceQueueFamilyProperties)(gpu, &count, families);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t family = 0; family < count; family++) {
        if ((families[family].queueFlags & needed) == needed &&
            (!device->handles.surface || presents(device, gpu, family))) {
            out->queue_family = family;
            return WN_OK;
        }
    }
    const wn_host host = wn_host_of(desc);
    return WN_FAIL(&host, WN_ERROR_UNSUPPORTED, "%s lacks a queue for graphics and compute%s",
                   out->properties.deviceName,
                   device->handles.surface ? " that presents to the surface" : "");
}

static int strength(VkPhysicalDeviceType type)
{
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 1;
    default:
        return 2;
    }
}

/* If none will do this picks the first, so that examining it says what is missing. */
static wn_result choose(const wn_device *device, const wn_device_desc *desc,
                        wn_context_desc *context)
{
    const wn_host *host = &device->host;
    VkPhysicalDevice gpus[MAX_GPUS];
    uint32_t count = MAX_GPUS;
    const VkResult result =
        WN_SETUP_FUNCTION(device, EnumeratePhysicalDevices)(context->instance, &count, gpus);
    WN_CHECK(host, result != VK_ERROR_INITIALIZATION_FAILED && count > 0, WN_ERROR_UNSUPPORTED,
             "no Vulkan device was found");
    WN_TRY(wn_vulkan(host, result, "vkEnumeratePhysicalDevices"));

    if (desc->use_device_index) {
        WN_REQUIRE(host, desc->device_index < count,
                   "device_index (%u) must be below the number of Vulkan devices (%u)",
                   desc->device_index, count);
        context->physical_device = gpus[desc->device_index];
        return WN_OK;
    }
    int best = -1;
    for (uint32_t i = 0; i < count; i++) {
        wn_context_desc silent = *context;
        silent.physical_device = gpus[i];
        silent.logger = (wn_logger){0};
        candidate found;
        const wn_result examined = examine(device, &silent, &found);
        /* That is no reason to settle for a weaker one. */
        WN_CHECK(host, examined != WN_ERROR_OUT_OF_MEMORY, examined,
                 "out of memory while choosing a device");
        const int score = examined == WN_OK ? strength(found.properties.deviceType) : 0;
        if (score > best) {
            best = score;
            context->physical_device = gpus[i];
        }
    }
    return WN_OK;
}

static wn_result create_device(wn_device *device, const wn_context_desc *context,
                               wn_requirements *requirements)
{
    wn_device_handles *handles = &device->handles;
    const char *extensions[WN_MAX_EXTENSIONS + 2];
    uint32_t extension_count = requirements->extension_count;
    memcpy(extensions, requirements->extensions, sizeof requirements->extensions);
    if (handles->surface) {
        extensions[extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    }

    /* Winnow needs none of these, but large meshes, fragment shaders that read gl_PrimitiveID and
     * programs with no render pass do. */
    VkPhysicalDeviceFeatures2 has = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    WN_SETUP_FUNCTION(device, GetPhysicalDeviceFeatures2)(handles->physical_device, &has);
    requirements->features.features.fullDrawIndexUint32 = has.features.fullDrawIndexUint32;
    requirements->features.features.geometryShader = has.features.geometryShader;
    const VkPhysicalDeviceDynamicRenderingFeaturesKHR dynamic_rendering = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES_KHR,
        .pNext = &requirements->features,
        .dynamicRendering = VK_TRUE};
    const void *features = &requirements->features;
    WN_TRY(wn_find_extension(context, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME,
                             &handles->dynamic_rendering));
    if (handles->dynamic_rendering) {
        extensions[extension_count++] = VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME;
        features = &dynamic_rendering;
    }

    const float priority = 1.0F;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = handles->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = features,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = extension_count,
                                     .ppEnabledExtensionNames = extensions};
    VkDevice created;
    const VkResult result =
        WN_SETUP_FUNCTION(device, CreateDevice)(handles->physical_device, &info, NULL, &created);
    WN_TRY(wn_vulkan(&device->host, result, "vkCreateDevice"));
    handles->device = created;
    WN_SETUP_FUNCTION(device, GetDeviceQueue)(created, handles->queue_family, 0, &handles->queue);
    return WN_OK;
}

wn_result wn_device_open_gpu(wn_device *device, const wn_device_desc *desc)
{
    wn_device_handles *handles = &device->handles;
    wn_context_desc context = desc->context;
    context.instance = handles->instance;
    WN_TRY(choose(device, desc, &context));

    candidate chosen;
    WN_TRY(examine(device, &context, &chosen));
    handles->physical_device = context.physical_device;
    handles->properties = chosen.properties;
    handles->queue_family = chosen.queue_family;
    WN_TRY(create_device(device, &context, &chosen.requirements));

    context.device = handles->device;
    return wn_context_create(&context, &handles->context);
}

void wn_device_close_gpu(wn_device *device)
{
    wn_context_destroy(device->handles.context);
    if (device->handles.device) {
        WN_SETUP_FUNCTION(device, DestroyDevice)(device->handles.device, NULL);
    }
}
