#include "gpu/sort.h"

static uint32_t most_digits(const wn_context *context)
{
    return WN_MIN(wn_workgroup_size(context), WN_MAX_DIGITS);
}

static uint32_t fewest_workgroups(const wn_context *context, uint32_t items)
{
    return wn_divide_up(items, wn_workgroup_size(context) * WN_MAX_ITEMS_PER_THREAD);
}

uint32_t wn_sort_workgroups(const wn_context *context, uint32_t items)
{
    const uint32_t useful = wn_divide_up(WN_MAX(items, 1), wn_workgroup_size(context));
    return WN_MAX(WN_MIN(useful, wn_workgroups_to_fill(context)),
                  fewest_workgroups(context, items));
}

uint32_t wn_sort_pass_count(const wn_context *context, uint32_t key_bits)
{
    return wn_divide_up(WN_MAX(key_bits, 1), WN_MAX(wn_bits_for(most_digits(context)), 1));
}

wn_result wn_sorter_create(wn_context *context, uint32_t capacity, bool with_back, wn_sorter *out)
{
    const VkDeviceSize workgroups = wn_sort_workgroups(context, capacity);
    const VkDeviceSize items = capacity * sizeof(WnItem);

    enum { STATE, RUNS, FRONT, BACK, ARRAYS };
    wn_span arrays[ARRAYS] = {
        [STATE].size =
            (WN_SORT_WORKGROUP_ROWS + workgroups * most_digits(context)) * sizeof(uint32_t),
        [RUNS].size = workgroups * WN_RUN_COPIES * sizeof(WnRun),
        [FRONT].size = items,
        [BACK].size = with_back ? items : 0,
    };
    WN_TRY(wn_arrays_allocate(context, 0, arrays, ARRAYS, &out->buffer));
    wn_name_buffer(out->buffer, "sort scratch");
    out->capacity = capacity;
    out->has_back = with_back;
    out->state = arrays[STATE];
    out->job = (WnSort){.state = arrays[STATE].address,
                        .runs = arrays[RUNS].address,
                        .front = arrays[FRONT].address,
                        .back = arrays[BACK].address,
                        .values = arrays[BACK].address};
    return WN_OK;
}

WnSortPass wn_first_sort_pass(const wn_context *context, VkDeviceAddress jobs, uint32_t job_count,
                              uint32_t items, uint32_t key_bits)
{
    const uint32_t passes = wn_sort_pass_count(context, key_bits);
    const uint32_t workgroups = wn_sort_workgroups(context, items);
    const uint32_t useful = WN_MIN(job_count * workgroups, wn_workgroups_to_fill(context));
    const uint32_t needed = job_count * (fewest_workgroups(context, items) + 1);
    return (WnSortPass){.sorts = jobs,
                        .bits = wn_divide_up(key_bits, WN_MAX(passes, 1)),
                        .workgroups = workgroups,
                        .grid = job_count > 1 ? WN_MIN(WN_MAX(useful, needed), WN_MAX_GRID)
                                              : workgroups,
                        .job_count = job_count};
}

wn_kernel wn_sort_kernel(wn_kernel kernel, const WnSortPass *pass)
{
    return wn_specialised(kernel, pass->job_count > 1 ? WN_VARIANT_SHARED_GRID : 0);
}

static void run(VkCommandBuffer cmd, const wn_context *context, wn_kernel kernel,
                const WnSortPass *pass)
{
    wn_cmd_kernel(cmd, context, wn_sort_kernel(kernel, pass), pass, sizeof *pass, pass->grid, 1);
    wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
}

void wn_cmd_sort_pass(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                      uint32_t key_bits, bool is_tallied)
{
    pass->bits = WN_MIN(pass->bits, key_bits - pass->shift);
    if (!is_tallied) {
        run(cmd, context, WN_KERNEL_SORT_COUNT, pass);
    }
    run(cmd, context, WN_KERNEL_SORT_SCATTER, pass);
    pass->flags ^= WN_SORT_FROM_BACK;
    pass->shift += pass->bits;
}

void wn_cmd_sort_apart(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                       uint32_t key_bits)
{
    while (pass->shift < key_bits) {
        pass->flags |= pass->shift + pass->bits >= key_bits ? WN_SORT_APART : 0;
        wn_cmd_sort_pass(cmd, context, pass, key_bits, pass->shift == 0);
    }
}
