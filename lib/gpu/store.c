#include "gpu/store.h"

wn_result wn_store_fit(wn_context *context, uint32_t usage, const char *name, wn_span *arrays,
                       size_t count, wn_store *store)
{
    const bool is_first = !store->buffer;
    bool fits = !is_first;
    for (size_t i = 0; i < count; i++) {
        fits &= arrays[i].size <= store->rooms[i].size;
    }
    if (!fits) {
        for (size_t i = 0; i < count; i++) {
            const VkDeviceSize size = arrays[i].size;
            const VkDeviceSize ample = WN_AMPLE(size / sizeof(uint32_t)) * sizeof(uint32_t);
            store->rooms[i].size = is_first ? size : WN_MAX(ample, store->rooms[i].size);
        }
        WN_TRY(wn_arrays_allocate(context, usage, store->rooms, count, &store->buffer));
        wn_name_buffer(store->buffer, name);
        store->is_new = true;
    }
    for (size_t i = 0; i < count; i++) {
        arrays[i] = wn_subspan(store->rooms[i], 0, arrays[i].size);
    }
    return WN_OK;
}

void wn_cmd_adopt_store(VkCommandBuffer cmd, wn_store *fitted, const wn_store *old, size_t kept)
{
    if (!fitted->is_new) {
        return;
    }
    const wn_context *context = fitted->buffer->context;
    for (size_t i = 0; i < kept; i++) {
        const wn_span from = old->rooms[i];
        const wn_span to = fitted->rooms[i];
        wn_cmd_copy(cmd, context, from, to);
        wn_cmd_clear(cmd, context, wn_subspan(to, from.size, to.size - from.size));
    }
    wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    wn_buffer_destroy(old->buffer);
    fitted->is_new = false;
}

void wn_store_discard(const wn_store *fitted)
{
    wn_buffer_free(fitted->is_new ? fitted->buffer : NULL);
}
