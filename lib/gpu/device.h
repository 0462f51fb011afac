/* The ready-made device, shared by the files that set it up and the one that runs its frames. */
#ifndef WINNOW_GPU_DEVICE_H
#define WINNOW_GPU_DEVICE_H

#include "gpu/gpu.h"

#include <winnow/device.h>

#define WN_MAX_FRAMES_IN_FLIGHT 8U

typedef struct wn_frame_slot {
    VkCommandPool pool;
    VkCommandBuffer cmd;
    VkFence fence;
    bool pending; /* Submitted, and its fence has not been waited for since. */
} wn_frame_slot;

struct wn_device {
    wn_host host;
    wn_device_handles handles;
    PFN_vkGetInstanceProcAddr get_proc_addr;
    VkDebugUtilsMessengerEXT messenger;

    wn_frame_slot slots[WN_MAX_FRAMES_IN_FLIGHT];
    uint32_t frames_in_flight;
    uint64_t frame; /* The one being recorded, or else the next to be. */
    uint64_t first_unfinished_frame;
    bool recording;
    bool lost; /* Or a frame was, which later ones would build on. */
};

/* A function for setting up or tearing down, when there is no context to take it from. Until the
 * instance exists, these are the global functions. */
#define WN_SETUP_FUNCTION(device, name)                                                            \
    ((PFN_vk##name)(device)->get_proc_addr((device)->handles.instance, "vk" #name))

/* The instance, with its validation messenger and surface. */
wn_result wn_device_open_instance(wn_device *device, const wn_device_desc *desc);
void wn_device_close_instance(wn_device *device);

/* Picks the physical device, and creates the VkDevice, its queue and the context. */
wn_result wn_device_open_gpu(wn_device *device, const wn_device_desc *desc);
void wn_device_close_gpu(wn_device *device);

#endif
