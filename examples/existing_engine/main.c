/* The frame loop. Start reading at engine.h. */
#include "engine.h"

enum { LAST_FRAME = 8 };

typedef struct frame_slot {
    VkCommandPool pool;
    VkCommandBuffer cmd;
    VkFence done;
} frame_slot;

static frame_slot create_slot(const gpu *g)
{
    frame_slot slot;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = g->queue_family};
    VK(vkCreateCommandPool(g->device, &pool, NULL, &slot.pool));
    const VkCommandBufferAllocateInfo cmd = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = slot.pool,
                                             .commandBufferCount = 1};
    VK(vkAllocateCommandBuffers(g->device, &cmd, &slot.cmd));
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    VK(vkCreateFence(g->device, &fence, NULL, &slot.done));
    return slot;
}

static void begin_frame(const gpu *g, const frame_slot *slot)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkWaitForFences(g->device, 1, &slot->done, VK_TRUE, UINT64_MAX));
    VK(vkResetFences(g->device, 1, &slot->done));
    VK(vkResetCommandPool(g->device, slot->pool, 0));
    VK(vkBeginCommandBuffer(slot->cmd, &begin));
}

static void submit_frame(const gpu *g, const frame_slot *slot)
{
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &slot->cmd};
    VK(vkEndCommandBuffer(slot->cmd));
    VK(vkQueueSubmit(g->queue, 1, &submit, slot->done));
}

/* The red wedge has kept ahead of the camera. Below it, a blue one stands beside a green one. */
static void check_picture(const uint8_t (*rows)[WIDTH][4])
{
    const uint8_t *ahead = rows[260][384], *blue = rows[440][384], *green = rows[440][576];
    EXPECT(ahead[0] > 100 && ahead[1] == 0);
    EXPECT(blue[2] > 100 && blue[2] > blue[1]);
    EXPECT(green[1] > 100 && green[1] > green[2]);
}

int main(int argc, char **argv)
{
    const example_options options = example_parse(argc, argv, "existing_engine.png");
    gpu g;
    gpu_open(&g, options.validate);
    const renderer r = renderer_create(&g);
    world *w = world_create(&g);
    const buffer picture =
        gpu_buffer(&g, VK_BUFFER_USAGE_TRANSFER_DST_BIT, NULL, (size_t)WIDTH * HEIGHT * 4);
    const frame_slot slots[FRAMES_IN_FLIGHT] = {create_slot(&g), create_slot(&g)};

    /* The fences start signalled, as if the frames before the first had completed. */
    for (uint64_t frame = FRAMES_IN_FLIGHT; frame <= LAST_FRAME; frame++) {
        const frame_slot *slot = &slots[frame % FRAMES_IN_FLIGHT];
        begin_frame(&g, slot);
#ifdef WITH_WINNOW
        MUST(wn_begin_frame(g.winnow, frame, frame - FRAMES_IN_FLIGHT));
#endif
        world_advance(w, frame);
        world_draw(slot->cmd, w, &r);
        if (frame == LAST_FRAME) {
            renderer_copy(slot->cmd, &r, picture.handle);
        }
        submit_frame(&g, slot);
    }
    VK(vkDeviceWaitIdle(g.device));
    example_write_png(options.path, picture.mapped, WIDTH, HEIGHT);
    check_picture(picture.mapped);

    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        vkDestroyFence(g.device, slots[i].done, NULL);
        vkDestroyCommandPool(g.device, slots[i].pool, NULL);
    }
    vkDestroyBuffer(g.device, picture.handle, NULL);
    world_destroy(&g, w);
    renderer_destroy(&g, &r);
    gpu_close(&g);
    return 0;
}
