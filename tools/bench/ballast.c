#include "bench/ballast.h"

enum { VECTORS_A_WORKGROUP = 4096 };

static const uint32_t evict_code[] =
#include "evict.comp.inc"
    ;

typedef struct evict_push {
    VkDeviceAddress vectors;
    uint64_t count;
} evict_push;

bool ballast_create(const gpu *g, VkDeviceSize bytes, bool skim, ballast *out)
{
    const kernel_desc read = {
        .code = {evict_code, sizeof evict_code}, .push_size = sizeof(evict_push), .variant = skim};
    if (!kernel_create(g->handles->device, &read, &out->read)) {
        return false;
    }
    VkCommandBuffer cmd;
    TRY(wn_buffer_create(g->handles->context, &(wn_buffer_desc){.size = bytes}, &out->zeros));
    TRY(wn_device_begin_frame(g->device, &cmd));
    vkCmdFillBuffer(cmd, wn_buffer_span(out->zeros).buffer, 0, VK_WHOLE_SIZE, 0);
    return wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK;
}

void ballast_destroy(const ballast *b)
{
    kernel_destroy(&b->read);
    wn_buffer_destroy(b->zeros);
}

bool ballast_record_read(VkCommandBuffer cmd, void *user)
{
    const ballast *b = user;
    const wn_span zeros = wn_buffer_span(b->zeros);
    const evict_push push = {zeros.address, zeros.size / 16};
    kernel_dispatch(cmd, &b->read, &push, (uint32_t)((push.count - 1) / VECTORS_A_WORKGROUP + 1));
    return true;
}
