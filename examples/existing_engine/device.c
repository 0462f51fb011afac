#include "engine.h"

static VKAPI_ATTR VkBool32 VKAPI_CALL fail(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *user)
{
    (void)severity, (void)types, (void)user;
    example_fail(data->pMessage);
}

#define INSTANCE_FUNCTION(g, name) ((PFN_##name)vkGetInstanceProcAddr((g)->instance, #name))

static void create_instance(gpu *g, bool validate)
{
    const char *const layer = "VK_LAYER_KHRONOS_validation";
    const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                      VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeaturesEXT synchronisation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &(VkValidationFeatureEnableEXT){
            VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT}};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pNext = validate ? &synchronisation : NULL,
                                           .pApplicationInfo = &application,
                                           .enabledLayerCount = validate ? 1 : 0,
                                           .ppEnabledLayerNames = &layer,
                                           .enabledExtensionCount = validate ? 2 : 1,
                                           .ppEnabledExtensionNames = extensions};
    VK(vkCreateInstance(&instance, NULL, &g->instance));

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = fail};
    VK(INSTANCE_FUNCTION(g, vkCreateDebugUtilsMessengerEXT)(g->instance, &messenger, NULL,
                                                            &g->messenger));
}

static void choose_device_and_queue(gpu *g)
{
    uint32_t count = 1;
    EXPECT(vkEnumeratePhysicalDevices(g->instance, &count, &g->physical_device) >= 0 && count == 1);

    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(g->physical_device, &count, families);
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    while ((families[g->queue_family].queueFlags & wanted) != wanted) {
        EXPECT(++g->queue_family < count);
    }
}

#ifdef WITH_WINNOW
static VkResult lend_memory(void *g, const wn_gpu_request *wanted, wn_gpu_allocation *out)
{
    const allocation a = gpu_allocate(g, wanted->requirements, wanted->required, wanted->preferred);
    *out = (wn_gpu_allocation){.memory = a.memory, .offset = a.offset, .mapped = a.mapped};
    return VK_SUCCESS;
}
#endif

void gpu_open(gpu *g, bool validate)
{
    *g = (gpu){0};
    create_instance(g, validate);
    choose_device_and_queue(g);

    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = g->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
#ifdef WITH_WINNOW
    wn_context_desc winnow = {g->instance, g->physical_device,
                              .get_proc_addr = vkGetInstanceProcAddr,
                              .gpu_allocator = {lend_memory, .user = g}};
    wn_requirements needs;
    MUST(wn_get_requirements(&winnow, &needs));
    device.pNext = &needs.features;
    device.enabledExtensionCount = needs.extension_count;
    device.ppEnabledExtensionNames = needs.extensions;
#endif
    VK(vkCreateDevice(g->physical_device, &device, NULL, &g->device));
    vkGetDeviceQueue(g->device, g->queue_family, 0, &g->queue);
#ifdef WITH_WINNOW
    winnow.device = g->device;
    MUST(wn_context_create(&winnow, &g->winnow));
#endif
}

void gpu_close(const gpu *g)
{
#ifdef WITH_WINNOW
    wn_context_destroy(g->winnow);
#endif
    for (uint32_t i = 0; i < g->block_count; i++) {
        vkFreeMemory(g->device, g->blocks[i].memory, NULL);
    }
    vkDestroyDevice(g->device, NULL);
    INSTANCE_FUNCTION(g, vkDestroyDebugUtilsMessengerEXT)(g->instance, g->messenger, NULL);
    vkDestroyInstance(g->instance, NULL);
}
