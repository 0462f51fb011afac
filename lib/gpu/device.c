/* The ready-made device's life and its frame loop. */
#include "gpu/device.h"

static wn_result create_slot(const wn_device *device, wn_frame_slot *slot)
{
    const wn_context *context = device->handles.context;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = device->handles.queue_family};
    WN_TRY(WN_CREATE(context, CommandPool, &pool, &slot->pool));
    const VkCommandBufferAllocateInfo buffer = {.sType =
                                                    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = slot->pool,
                                                .commandBufferCount = 1};
    WN_TRY(wn_vulkan(&device->host,
                     context->vk.AllocateCommandBuffers(context->device, &buffer, &slot->cmd),
                     "vkAllocateCommandBuffers"));
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return WN_CREATE(context, Fence, &fence, &slot->fence);
}

static wn_result set_up(wn_device *device, const wn_device_desc *desc)
{
    WN_TRY(wn_device_open_instance(device, desc));
    WN_TRY(wn_device_open_gpu(device, desc));
    for (uint32_t i = 0; i < device->frames_in_flight; i++) {
        WN_TRY(create_slot(device, &device->slots[i]));
    }
    return WN_OK;
}

wn_result wn_device_create(const wn_device_desc *desc, wn_device **out)
{
    if (!desc) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host host = wn_host_of(&desc->context);
    WN_REQUIRE(&host, out, "out must not be null");
    WN_REQUIRE(&host, desc->context.get_proc_addr, "desc->context.get_proc_addr must not be null");
    WN_REQUIRE(&host, desc->frames_in_flight <= WN_MAX_FRAMES_IN_FLIGHT,
               "desc->frames_in_flight (%u) must be at most %u", desc->frames_in_flight,
               WN_MAX_FRAMES_IN_FLIGHT);
    WN_REQUIRE(&host, desc->instance_extensions || desc->instance_extension_count == 0,
               "desc->instance_extensions must not be null when its count is not zero");
    for (uint32_t i = 0; i < desc->instance_extension_count; i++) {
        WN_REQUIRE(&host, desc->instance_extensions[i],
                   "desc->instance_extensions[%u] must not be null", i);
    }

    wn_device *device = wn_allocate(&host, 1, sizeof *device);
    if (!device) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    device->host = host;
    device->get_proc_addr = desc->context.get_proc_addr;
    device->frames_in_flight = desc->frames_in_flight ? desc->frames_in_flight : 2;
    device->frame = 1;
    const wn_result result = set_up(device, desc);
    if (result != WN_OK) {
        wn_device_destroy(device);
        return result;
    }
    *out = device;
    return WN_OK;
}

void wn_device_destroy(wn_device *device)
{
    if (!device) {
        return;
    }
    const wn_context *context = device->handles.context;
    if (context) {
        (void)context->vk.QueueWaitIdle(device->handles.queue);
        for (uint32_t i = 0; i < device->frames_in_flight; i++) {
            context->vk.DestroyFence(context->device, device->slots[i].fence, NULL);
            context->vk.DestroyCommandPool(context->device, device->slots[i].pool, NULL);
        }
    }
    wn_device_close_gpu(device);
    wn_device_close_instance(device);
    const wn_host host = device->host;
    wn_free(&host, device);
}

const wn_device_handles *wn_device_get_handles(const wn_device *device)
{
    return device ? &device->handles : NULL;
}

static wn_frame_slot *current_slot(wn_device *device)
{
    return &device->slots[device->frame % device->frames_in_flight];
}

/* Vulkan may let a wait succeed once the device is lost, so Winnow remembers. */
static wn_result check_not_lost(const wn_device *device)
{
    WN_CHECK(
        &device->host, !device->lost, WN_ERROR_DEVICE_LOST,
        "the device is lost, or a frame could not be submitted: destroy it and create another");
    return WN_OK;
}

static wn_result noting_loss(wn_device *device, wn_result result)
{
    device->lost |= result == WN_ERROR_DEVICE_LOST;
    return result;
}

static wn_result report_progress(const wn_device *device)
{
    /* While no frame has finished, this wraps to WN_NO_FRAME. */
    const uint64_t completed = device->first_unfinished_frame - 1;
    return wn_begin_frame(device->handles.context, device->frame, completed);
}

/* Waits for the frame that last used the slot. Later ones may have finished too, but asking would
 * make what Winnow reuses depend on timing. */
static wn_result reclaim(wn_device *device, wn_frame_slot *slot)
{
    const wn_host *host = &device->host;
    const wn_functions *vk = &device->handles.context->vk;
    VkDevice gpu = device->handles.device;
    if (slot->pending) {
        WN_TRY(wn_vulkan(host, vk->WaitForFences(gpu, 1, &slot->fence, VK_TRUE, UINT64_MAX),
                         "vkWaitForFences"));
        WN_TRY(wn_vulkan(host, vk->ResetFences(gpu, 1, &slot->fence), "vkResetFences"));
        slot->pending = false;
        device->first_unfinished_frame =
            WN_MAX(device->first_unfinished_frame, device->frame - device->frames_in_flight + 1);
    }
    return wn_vulkan(host, vk->ResetCommandPool(gpu, slot->pool, 0), "vkResetCommandPool");
}

wn_result wn_device_begin_frame(wn_device *device, VkCommandBuffer *out)
{
    if (!device) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &device->host;
    WN_REQUIRE(host, out, "out must not be null");
    WN_CHECK(host, !device->recording, WN_ERROR_INVALID_OPERATION,
             "wn_device_submit must end a frame before the next begins");

    wn_frame_slot *slot = current_slot(device);
    WN_TRY(check_not_lost(device));
    WN_TRY(noting_loss(device, reclaim(device, slot)));
    WN_TRY(report_progress(device));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    WN_TRY(wn_vulkan(host, device->handles.context->vk.BeginCommandBuffer(slot->cmd, &begin),
                     "vkBeginCommandBuffer"));
    device->recording = true;
    *out = slot->cmd;
    return WN_OK;
}

wn_result wn_device_submit(wn_device *device, VkSemaphore wait, VkSemaphore signal)
{
    if (!device) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &device->host;
    const wn_functions *vk = &device->handles.context->vk;
    WN_CHECK(host, device->recording, WN_ERROR_INVALID_OPERATION,
             "wn_device_begin_frame must begin a frame before it is submitted");

    /* The frame is over even if it cannot be submitted. */
    wn_frame_slot *slot = current_slot(device);
    device->recording = false;
    device->frame++;
    WN_TRY(check_not_lost(device));
    device->lost = true; /* Until it has been. */
    WN_TRY(wn_vulkan(host, vk->EndCommandBuffer(slot->cmd), "vkEndCommandBuffer"));

    /* The frame may reach a swapchain image from any stage: a draw, a blit or a dispatch. */
    const VkPipelineStageFlags wait_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = wait ? 1 : 0,
                                 .pWaitSemaphores = &wait,
                                 .pWaitDstStageMask = &wait_stage,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &slot->cmd,
                                 .signalSemaphoreCount = signal ? 1 : 0,
                                 .pSignalSemaphores = &signal};
    WN_TRY(wn_vulkan(host, vk->QueueSubmit(device->handles.queue, 1, &submit, slot->fence),
                     "vkQueueSubmit"));
    slot->pending = true;
    device->lost = false;
    return WN_OK;
}

wn_result wn_device_wait(wn_device *device)
{
    if (!device) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_functions *vk = &device->handles.context->vk;
    const VkResult result = vk->QueueWaitIdle(device->handles.queue);
    WN_TRY(noting_loss(device, wn_vulkan(&device->host, result, "vkQueueWaitIdle")));
    WN_TRY(check_not_lost(device));
    device->first_unfinished_frame = device->frame;
    return report_progress(device);
}
