/* A ready-made Vulkan device, context and frame loop, for programs that have none of their own.
 * An engine skips this header and calls wn_context_create. One thread at a time. */
#ifndef WINNOW_DEVICE_H
#define WINNOW_DEVICE_H

#include <winnow/context.h>

typedef struct wn_device wn_device;

typedef struct wn_device_desc {
    /* Set get_proc_addr, and any options. The three Vulkan handles are ignored. */
    wn_context_desc context;

    /* By default, the strongest suitable device: discrete, then integrated, then software. */
    bool use_device_index;
    uint32_t device_index; /* In the order of vkEnumeratePhysicalDevices. */

    /* Runs under the Khronos layer with synchronisation validation. Its warnings and errors go to
     * the logger, possibly from the driver's threads. Fails if the layer is not installed. */
    bool validate;

    uint32_t frames_in_flight; /* Default 2, at most 8. */

    /* For a presentable device: the window system's instance extensions, and a callback such as a
     * wrapper of glfwCreateWindowSurface. The device then has VK_KHR_swapchain and a queue that
     * presents to the surface, which it owns. */
    const char *const *instance_extensions;
    uint32_t instance_extension_count;
    VkResult (*create_surface)(void *user, VkInstance instance, VkSurfaceKHR *out);
    void *surface_user;
} wn_device_desc;

/* All owned by the device. */
typedef struct wn_device_handles {
    wn_context *context;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue; /* Graphics and compute. */
    uint32_t queue_family;
    VkSurfaceKHR surface; /* Null when headless. */
    VkPhysicalDeviceProperties properties;
    bool dynamic_rendering; /* VK_KHR_dynamic_rendering is enabled, as it is wherever it exists. */
} wn_device_handles;

WN_API wn_result wn_device_create(const wn_device_desc *desc, wn_device **out);

/* Waits for the GPU. Destroy the context's objects first. */
WN_API void wn_device_destroy(wn_device *device);

WN_API const wn_device_handles *wn_device_get_handles(const wn_device *device);

/* Waits until fewer than frames_in_flight frames are unfinished, calls wn_begin_frame and gives a
 * command buffer that is recording. Frames count from 1. */
WN_API wn_result wn_device_begin_frame(wn_device *device, VkCommandBuffer *out);

/* Ends and submits the frame without waiting. The semaphores are optional, for a swapchain.
 *
 * Once this has failed, or any of these three has found the device lost, they all give
 * WN_ERROR_DEVICE_LOST and no further frame completes. Everything can still be destroyed. */
WN_API wn_result wn_device_submit(wn_device *device, VkSemaphore wait, VkSemaphore signal);

/* Waits for every submitted frame, so that their read-backs and statistics are ready. */
WN_API wn_result wn_device_wait(wn_device *device);

#endif
