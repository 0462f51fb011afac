#include "gpu/sort.h"

static uint32_t narrow_digits(const wn_context *context)
{
    return WN_MIN(wn_workgroup_size(context), WN_MAX_NARROW_DIGITS);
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

static wn_sort_plan plan_for(uint32_t key_bits, uint32_t most_digits)
{
    key_bits = WN_MAX(key_bits, WN_LEAST_DIGIT_BITS);
    const uint32_t most_bits = WN_MAX(wn_bits_for(most_digits), WN_LEAST_DIGIT_BITS);
    const uint32_t passes = wn_divide_up(key_bits, most_bits);
    return (wn_sort_plan){key_bits, passes, wn_divide_up(key_bits, passes)};
}

wn_sort_plan wn_plan_narrow_sort(const wn_context *context, uint32_t key_bits)
{
    return plan_for(key_bits, narrow_digits(context));
}

wn_sort_plan wn_plan_short_sort(const wn_context *context, uint32_t key_count)
{
    return plan_for(wn_bits_for(key_count), wn_workgroup_size(context) * WN_MAX_DIGITS_A_THREAD);
}

wn_result wn_sorter_create(wn_context *context, uint32_t capacity, wn_sort_plan plan,
                           wn_sorter *out)
{
    const uint32_t workgroups = wn_sort_workgroups(context, capacity);
    const uint32_t digits = WN_MAX(1U << plan.digit_bits, narrow_digits(context));
    const VkDeviceSize row = digits * sizeof(uint32_t);
    const VkDeviceSize items = capacity * sizeof(WnItem);

    const VkDeviceSize sums = (1 + wn_divide_up(workgroups, WN_CLUSTER)) * row;

    enum { STATE, ROWS, RUNS, FRONT, BACK, ARRAYS };
    wn_span arrays[ARRAYS] = {
        [STATE].size = 2 * sums + WN_SORT_STATE_WORDS * sizeof(uint32_t),
        [ROWS].size = workgroups * row,
        [RUNS].size = sizeof(WnRun) * WN_RUN_COPIES * workgroups,
        [FRONT].size = items,
        [BACK].size = plan.passes > 1 ? items : 0,
    };
    WN_TRY(wn_arrays_allocate(context, 0, arrays, ARRAYS, &out->buffer));
    wn_name_buffer(out->buffer, "sort scratch");
    out->capacity = capacity;
    out->digits = digits;
    out->has_back = plan.passes > 1;
    out->state = arrays[STATE];
    out->job = (WnSort){.sums = {arrays[STATE].address, arrays[STATE].address + sums},
                        .sum_words = (uint32_t)(sums / sizeof(uint32_t)),
                        .state = arrays[STATE].address + 2 * sums,
                        .rows = arrays[ROWS].address,
                        .runs = arrays[RUNS].address,
                        .front = arrays[FRONT].address,
                        .back = arrays[BACK].address,
                        .values = arrays[BACK].address};
    return WN_OK;
}

bool wn_sorter_suffices(const wn_sorter *sorter, uint32_t items, wn_sort_plan plan)
{
    return sorter->capacity >= items && sorter->digits >= 1U << plan.digit_bits &&
           (sorter->has_back || plan.passes == 1);
}

WnSort wn_sorter_next_job(wn_sorter *sorter, wn_sort_plan plan)
{
    const WnSort job = sorter->job;
    sorter->job.sums[0] = job.sums[plan.passes % 2];
    sorter->job.sums[1] = job.sums[1 - plan.passes % 2];
    return job;
}

WnSortPass wn_first_sort_pass(const wn_context *context, VkDeviceAddress jobs, uint32_t job_count,
                              uint32_t items, wn_sort_plan plan)
{
    const uint32_t workgroups = wn_sort_workgroups(context, items);
    const uint32_t useful = WN_MIN(job_count * workgroups, wn_workgroups_to_fill(context));
    const uint32_t needed = job_count * (fewest_workgroups(context, items) + 1);
    return (WnSortPass){.sorts = jobs,
                        .bits = plan.digit_bits,
                        .workgroups = workgroups,
                        .grid = job_count > 1 ? WN_MIN(WN_MAX(useful, needed), WN_MAX_GRID)
                                              : workgroups,
                        .job_count = job_count};
}

wn_kernel wn_sort_kernel(wn_kernel kernel, const WnSortPass *pass)
{
    return wn_specialised(kernel, pass->job_count > 1 ? WN_VARIANT_SHARED_GRID : 0);
}

static void launch(VkCommandBuffer cmd, const wn_context *context, wn_kernel kernel,
                   const WnSortPass *pass)
{
    wn_cmd_kernel(cmd, context, wn_sort_kernel(kernel, pass), pass, sizeof *pass, pass->grid, 1);
}

void wn_cmd_sort_pass(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                      uint32_t key_bits, bool is_tallied)
{
    pass->bits = WN_MIN(pass->bits, WN_MAX(key_bits - pass->shift, WN_LEAST_DIGIT_BITS));
    if (!is_tallied) {
        launch(cmd, context, WN_KERNEL_SORT_COUNT, pass);
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    }
    launch(cmd, context, WN_KERNEL_SORT_SCATTER, pass);
    pass->flags ^= WN_SORT_FROM_BACK;
    pass->shift = WN_MIN(pass->shift + pass->bits, key_bits);
}
