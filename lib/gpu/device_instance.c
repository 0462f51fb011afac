/* The ready-made device's instance: validation, and the window system's surface. */
#include "gpu/device.h"

#include <stdio.h>
#include <string.h>

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

static VKAPI_ATTR VkBool32 VKAPI_CALL log_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                  VkDebugUtilsMessageTypeFlagsEXT types,
                                                  const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                  void *user)
{
    (void)types;
    const wn_logger *logger = user;
    if (logger->write) {
        char line[4096];
        (void)snprintf(line, sizeof line, "%s", data->pMessage);
        for (char *at = strchr(line, '\n'); at; at = strchr(at, '\n')) {
            *at = ' ';
        }
        const bool is_error = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
        logger->write(logger->user, is_error ? WN_LOG_ERROR : WN_LOG_WARNING, line);
    }
    return VK_FALSE;
}

/* General messages are left out: they are the loader's remarks on drivers that are not in use. */
static VkDebugUtilsMessengerCreateInfoEXT messenger_info(wn_device *device)
{
    return (VkDebugUtilsMessengerCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = log_message,
        .pUserData = &device->host.logger};
}

static wn_result create_instance(wn_device *device, const wn_device_desc *desc)
{
    const wn_host *host = &device->host;
    uint32_t extension_count = desc->instance_extension_count;
    const char **extensions = wn_allocate(host, (size_t)extension_count + 2, sizeof *extensions);
    if (!extensions) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < extension_count; i++) {
        extensions[i] = desc->instance_extensions[i];
    }
    if (desc->validate) {
        extensions[extension_count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[extension_count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }

    /* A messenger in this chain also hears about the instance's own creation and destruction. */
    const VkDebugUtilsMessengerCreateInfoEXT messenger = messenger_info(device);
    const VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT validation = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                                .pNext = &messenger,
                                                .enabledValidationFeatureCount = 1,
                                                .pEnabledValidationFeatures = &synchronisation};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "Winnow",
                                           .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pNext = desc->validate ? &validation : NULL,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = desc->validate ? 1 : 0,
                                       .ppEnabledLayerNames = &validation_layer,
                                       .enabledExtensionCount = extension_count,
                                       .ppEnabledExtensionNames = extensions};
    VkInstance instance;
    const VkResult result = WN_SETUP_FUNCTION(device, CreateInstance)(&info, NULL, &instance);
    wn_free(host, (void *)extensions);

    WN_CHECK(host, result != VK_ERROR_INCOMPATIBLE_DRIVER, WN_ERROR_UNSUPPORTED,
             "no Vulkan 1.2 driver is installed");
    WN_CHECK(host, result != VK_ERROR_LAYER_NOT_PRESENT, WN_ERROR_UNSUPPORTED,
             "validation needs %s, which is not installed", validation_layer);
    WN_CHECK(host, result != VK_ERROR_EXTENSION_NOT_PRESENT, WN_ERROR_UNSUPPORTED,
             "the Vulkan driver lacks an instance extension that was asked for");
    WN_TRY(wn_vulkan(host, result, "vkCreateInstance"));
    device->handles.instance = instance;
    return WN_OK;
}

wn_result wn_device_open_instance(wn_device *device, const wn_device_desc *desc)
{
    const wn_host *host = &device->host;
    WN_CHECK(host, WN_SETUP_FUNCTION(device, CreateInstance), WN_ERROR_UNSUPPORTED,
             "desc->context.get_proc_addr must give vkCreateInstance");
    WN_TRY(create_instance(device, desc));
    VkInstance instance = device->handles.instance;

    if (desc->validate) {
        const VkDebugUtilsMessengerCreateInfoEXT info = messenger_info(device);
        const VkResult result = WN_SETUP_FUNCTION(device, CreateDebugUtilsMessengerEXT)(
            instance, &info, NULL, &device->messenger);
        WN_TRY(wn_created(host, result, "vkCreateDebugUtilsMessengerEXT", &device->messenger));
    }
    if (desc->create_surface) {
        WN_REQUIRE(host, WN_SETUP_FUNCTION(device, DestroySurfaceKHR),
                   "desc->instance_extensions must include VK_KHR_surface for create_surface");
        VkSurfaceKHR surface = VK_NULL_HANDLE;
        WN_TRY(wn_vulkan(host, desc->create_surface(desc->surface_user, instance, &surface),
                         "desc->create_surface"));
        device->handles.surface = surface;
    }
    return WN_OK;
}

void wn_device_close_instance(wn_device *device)
{
    VkInstance instance = device->handles.instance;
    if (device->handles.surface) {
        WN_SETUP_FUNCTION(device, DestroySurfaceKHR)(instance, device->handles.surface, NULL);
    }
    if (device->messenger) {
        WN_SETUP_FUNCTION(device, DestroyDebugUtilsMessengerEXT)(instance, device->messenger, NULL);
    }
    if (instance) {
        WN_SETUP_FUNCTION(device, DestroyInstance)(instance, NULL);
    }
}
