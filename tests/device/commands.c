#include "device/commands.h"

typedef struct owned {
    VkDevice device;
    VkCommandPool pool;
    VkSemaphore semaphore;
} owned;

static void destroy_owned(void *object)
{
    const owned *o = object;
    vkDestroyCommandPool(o->device, o->pool, NULL);
    vkDestroySemaphore(o->device, o->semaphore, NULL);
}

static owned *own(fixture *f)
{
    owned *o = fixture_allocate(f, 1, sizeof *o);
    o->device = f->handles->device;
    fixture_defer(f, destroy_owned, o);
    return o;
}

VkCommandBuffer commands_begin(fixture *f, uint32_t queue_family)
{
    owned *o = own(f);
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = queue_family};
    assert_int_equal(vkCreateCommandPool(o->device, &pool, NULL, &o->pool), VK_SUCCESS);
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = o->pool, .commandBufferCount = 1};
    VkCommandBuffer cmd = NULL;
    assert_int_equal(vkAllocateCommandBuffers(o->device, &one, &cmd), VK_SUCCESS);
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_int_equal(vkBeginCommandBuffer(cmd, &begin), VK_SUCCESS);
    return cmd;
}

void commands_submit(VkQueue queue, VkCommandBuffer cmd, VkSemaphore wait, VkSemaphore signal)
{
    assert_int_equal(vkEndCommandBuffer(cmd), VK_SUCCESS);
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = wait ? 1 : 0,
                                 .pWaitSemaphores = &wait,
                                 .pWaitDstStageMask = &stages,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &cmd,
                                 .signalSemaphoreCount = signal ? 1 : 0,
                                 .pSignalSemaphores = &signal};
    assert_int_equal(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), VK_SUCCESS);
}

VkSemaphore own_semaphore(fixture *f)
{
    owned *o = own(f);
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    assert_int_equal(vkCreateSemaphore(o->device, &info, NULL, &o->semaphore), VK_SUCCESS);
    return o->semaphore;
}
