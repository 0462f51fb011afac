#include "gpu/sort.h"

#include "gpu/kernels.h"

uint32_t wn_sort_workgroups(const wn_context *context, uint32_t items)
{
    const uint32_t streams = wn_workgroup_size(context) / context->subgroup_size;
    const uint32_t useful = wn_divide_up(WN_MAX(items, 1), streams * WN_FANOUT);
    const uint32_t needed = wn_divide_up(items, WN_MAX_WORKGROUP_ITEMS);
    return WN_MAX(WN_MIN(useful, wn_workgroups_to_fill(context)), needed);
}

uint32_t wn_sort_pass_count(const wn_context *context, uint32_t key_bits)
{
    return wn_divide_up(WN_MAX(key_bits, 1), wn_bits_for(wn_workgroup_size(context)));
}

wn_result wn_sorter_create(wn_context *context, uint32_t capacity, bool with_back, wn_sorter *out)
{
    const VkDeviceSize workgroups = wn_sort_workgroups(context, capacity);
    const VkDeviceSize streams = workgroups * wn_workgroup_size(context) / context->subgroup_size;
    const VkDeviceSize row = wn_workgroup_size(context) * sizeof(uint32_t);
    const VkDeviceSize items = capacity * sizeof(WnItem);

    enum { STATE, WORKGROUP_ROWS, STREAM_ROWS, STREAMS, FRONT, BACK, ARRAYS };
    wn_span arrays[ARRAYS] = {
        [STATE].size =
            WN_SORT_CLUSTER_ROWS * sizeof(uint32_t) + (workgroups / WN_CLUSTER + 1) * row,
        [WORKGROUP_ROWS].size = workgroups * row,
        [STREAM_ROWS].size = streams * row,
        [STREAMS].size = streams * sizeof(WnRun),
        [FRONT].size = items,
        [BACK].size = with_back ? items : 0,
    };
    WN_TRY(wn_arrays_allocate(context, 0, arrays, ARRAYS, &out->buffer));
    out->capacity = capacity;
    out->has_back = with_back;
    out->state = arrays[STATE];
    out->job = (WnSort){.state = arrays[STATE].address,
                        .workgroup_rows = arrays[WORKGROUP_ROWS].address,
                        .stream_rows = arrays[STREAM_ROWS].address,
                        .streams = arrays[STREAMS].address,
                        .front = arrays[FRONT].address,
                        .back = arrays[BACK].address,
                        .values = arrays[BACK].address};
    return WN_OK;
}

WnSortPass wn_first_sort_pass(const wn_context *context, VkDeviceAddress jobs, uint32_t items,
                              uint32_t key_bits)
{
    return (WnSortPass){.sorts = jobs,
                        .bits = wn_divide_up(key_bits, wn_sort_pass_count(context, key_bits)),
                        .workgroups = wn_sort_workgroups(context, items)};
}

void wn_cmd_sort(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                 uint32_t key_bits, uint32_t job_count, bool first_is_tallied)
{
    for (pass->shift = 0; pass->shift < key_bits; pass->shift += pass->bits) {
        pass->bits = WN_MIN(pass->bits, key_bits - pass->shift);
        if (pass->shift > 0 || !first_is_tallied) {
            wn_cmd_kernel(cmd, context, WN_KERNEL_SORT_COUNT, pass, sizeof *pass, pass->workgroups,
                          job_count);
            wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        }
        wn_cmd_kernel(cmd, context, WN_KERNEL_SORT_SCATTER, pass, sizeof *pass, pass->workgroups,
                      job_count);
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        pass->flags ^= WN_SORT_FROM_BACK;
    }
}
