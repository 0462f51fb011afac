/* A small Vulkan renderer that knows nothing of Winnow, except between #ifdef WITH_WINNOW and its
 * #else or #endif. It is built both ways, and a test checks that the two pictures are the same.
 *
 *     existing_engine [--validate] [PICTURE.png] */
#ifndef WINNOW_EXAMPLES_EXISTING_ENGINE_ENGINE_H
#define WINNOW_EXAMPLES_EXISTING_ENGINE_ENGINE_H

#include "support/program.h"

#include <vulkan/vulkan_core.h>
#ifdef WITH_WINNOW
#include <winnow/winnow.h>
#endif

enum { WIDTH = 768, HEIGHT = 512, FRAMES_IN_FLIGHT = 2, MAX_BLOCKS = 16 };

#define VK(call) EXPECT((call) == VK_SUCCESS)

/* ---- device.c ---- */

typedef struct block {
    VkDeviceMemory memory;
    uint32_t type;
    VkDeviceSize size, used;
    char *mapped;
} block;

typedef struct gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    block blocks[MAX_BLOCKS];
    uint32_t block_count;
#ifdef WITH_WINNOW
    wn_context *winnow;
#endif
} gpu;

void gpu_open(gpu *g, bool validate);
void gpu_close(const gpu *g);

/* ---- memory.c: memory is cut from large blocks, and lasts until the device closes. ---- */

typedef struct allocation {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void *mapped;
} allocation;

typedef struct buffer {
    VkBuffer handle;
    void *mapped;
} buffer;

allocation gpu_allocate(gpu *g, VkMemoryRequirements needs, VkMemoryPropertyFlags required,
                        VkMemoryPropertyFlags preferred);

/* Host-visible. `contents` may be NULL. */
buffer gpu_buffer(gpu *g, VkBufferUsageFlags usage, const void *contents, size_t size);

/* ---- renderer.c: one render pass, which leaves its colour image ready to be copied. ---- */

typedef struct push_constants {
    float view_projection[16];
#ifdef WITH_WINNOW
    VkDeviceAddress view;
#else
    float transform[3][4];
    uint32_t colour;
#endif
} push_constants;

typedef struct attachment {
    VkImage image;
    VkImageView view;
} attachment;

typedef struct renderer {
    attachment colour, depth;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkPipelineLayout layout;
    VkPipeline pipelines[2]; /* The second is for mirrored objects. */
} renderer;

renderer renderer_create(gpu *g);
void renderer_destroy(const gpu *g, const renderer *r);
void renderer_begin(VkCommandBuffer cmd, const renderer *r);

/* After the render pass: copies its RGBA bytes for the host to read. */
void renderer_copy(VkCommandBuffer cmd, const renderer *r, VkBuffer picture);

/* ---- world.c: the objects and the camera. ---- */

typedef struct world world;

world *world_create(gpu *g);
void world_destroy(const gpu *g, world *w);
void world_advance(world *w, uint64_t frame);
void world_draw(VkCommandBuffer cmd, const world *w, const renderer *r);

#endif
