/* The context: Winnow's handle on a Vulkan device that the host owns. */
#ifndef WINNOW_CONTEXT_H
#define WINNOW_CONTEXT_H

#include <vulkan/vulkan_core.h>
#include <winnow/base.h>

typedef struct wn_context wn_context;

/* Device features that Winnow uses where they exist, and works without. */
typedef enum wn_feature {
    /* Without it, a draw costs what its capacity does rather than what is visible. */
    WN_FEATURE_DRAW_INDIRECT_COUNT = 1 << 0,

    /* Without it, a queue widens 8-bit indices. */
    WN_FEATURE_INDEX_UINT8 = 1 << 1,

    /* Without it, a multi-draw whose shader calls wn_draw_id() is made one draw at a time.
     * In a view's draws that gives 0, and is refused at the finer grains. */
    WN_FEATURE_DRAW_PARAMETERS = 1 << 2,

    /* Without it, wn_clip_position() clamps each vertex's depth instead. In perspective, what is
     * beyond the far plane may then round to just inside it, though a cull still removes it. */
    WN_FEATURE_DEPTH_CLAMP = 1 << 3,

    /* Indirect draws heed an index buffer's offset, as Vulkan requires but old versions of lavapipe
     * do not. Without it, a queue adds the offset to each first index. */
    WN_FEATURE_INDIRECT_INDEX_OFFSET = 1 << 4,

    /* Without it, meshlets are drawn by indexed commands alone. It needs draw parameters too. */
    WN_FEATURE_MESH_SHADER = 1 << 5,

    /* Winnow asks for full subgroups, as near to 32 wide as there are. Without it, it trusts the
     * driver to fill subgroups of the size that it reports, which Vulkan does not promise. */
    WN_FEATURE_SUBGROUP_CONTROL = 1 << 6
} wn_feature;

/* Memory that the host allocated for one buffer or image. */
typedef struct wn_gpu_allocation {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void *mapped; /* The byte at `offset`. Needed when the request requires HOST_VISIBLE. */
    void *handle; /* The host's own, such as a VmaAllocation. */
} wn_gpu_allocation;

typedef struct wn_gpu_request {
    VkMemoryRequirements requirements;
    VkMemoryPropertyFlags required;
    VkMemoryPropertyFlags preferred; /* Heed these: DEVICE_LOCAL is never more than preferred. */
    bool is_image;
} wn_gpu_request;

/* GPU memory. Memory for buffers is allocated with VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT. Both
 * callbacks must be safe to call from every thread that calls Winnow, and must not call Winnow. */
typedef struct wn_gpu_allocator {
    VkResult (*allocate)(void *user, const wn_gpu_request *request, wn_gpu_allocation *out);
    void (*free)(void *user, const wn_gpu_allocation *allocation); /* Optional, for an arena. */
    void *user;
} wn_gpu_allocator;

#define WN_MAX_QUEUE_FAMILIES 8U

typedef struct wn_context_desc {
    /* Borrowed: they outlive the context. The instance asks for Vulkan 1.2 or later, and the
     * device has what wn_get_requirements names. */
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    PFN_vkGetInstanceProcAddr get_proc_addr;

    uint32_t disabled_features; /* wn_feature bits to leave unused, though the device has them. */
    wn_logger logger;           /* Default: silence. */
    wn_allocator allocator;     /* Default: realloc. */
    wn_gpu_allocator gpu_allocator; /* Default: blocks from vkAllocateMemory. */

    /* Borrowed; optional. A pipeline is compiled by the first call that uses its feature, such as a
     * cull, a pyramid or a queue. */
    VkPipelineCache pipeline_cache;

    /* For using more than one, as in culling on a compute queue: Winnow's buffers and targets are
     * then concurrent among these. Copied; repeats are ignored. Default: they are exclusive. */
    const uint32_t *queue_families;
    uint32_t queue_family_count;
} wn_context_desc;

#define WN_MAX_EXTENSIONS 8U

/* What to enable in VkDeviceCreateInfo. `features` heads a pNext chain inside this struct, so do
 * not copy it: add your own bits and pass &features as pNext, or merge them into your own chain. */
typedef struct wn_requirements {
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan11Features vulkan11;
    VkPhysicalDeviceVulkan12Features vulkan12;
    VkPhysicalDeviceIndexTypeUint8FeaturesEXT index_uint8; /* Chained only with its extension. */
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh_shader;     /* Likewise. */
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT
        subgroup_control;                      /* Likewise, before vulkan11. */
    const char *extensions[WN_MAX_EXTENSIONS]; /* Static strings. */
    uint32_t extension_count;
    uint32_t optional_features; /* The wn_feature bits among the above. */
} wn_requirements;

/* Call before creating the device; desc->device is ignored. Gives WN_ERROR_UNSUPPORTED, and logs
 * what is missing, for a device that cannot run Winnow. */
WN_API wn_result wn_get_requirements(const wn_context_desc *desc, wn_requirements *out);

/* The context starts in frame 0, which is for loading. */
WN_API wn_result wn_context_create(const wn_context_desc *desc, wn_context **out);

/* Destroy the context's objects first, and let the GPU finish all that Winnow recorded. */
WN_API void wn_context_destroy(wn_context *context);

/* The wn_feature bits in use. Any thread. */
WN_API uint32_t wn_context_features(const wn_context *context);

/* The size of all the buffers that Winnow holds, with staging and what waits for a frame to
 * complete. Any thread. */
WN_API VkDeviceSize wn_context_buffer_bytes(wn_context *context);

/* For wn_begin_frame, until a first frame has completed. */
#define WN_NO_FRAME UINT64_MAX

/* Starts a frame: what is recorded from now on belongs to `frame`. `completed` is the host's word
 * that the GPU has finished that frame and all before it, and it alone governs when Winnow reuses
 * memory, destroys objects and hands over read-backs. Neither number ever goes down, and
 * completed < frame < 2^63. Repeating the current `frame` only reports a newer `completed`.
 * No other call on the context or its objects may run at the same time. */
WN_API wn_result wn_begin_frame(wn_context *context, uint64_t frame, uint64_t completed);

#endif
