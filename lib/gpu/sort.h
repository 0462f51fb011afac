/* Launches the radix sort that compute/include/internal/sort.h describes. */
#ifndef WINNOW_GPU_SORT_H
#define WINNOW_GPU_SORT_H

#include "gpu/kernels.h"
#include "internal/sort.h"

typedef struct wn_sort_plan {
    uint32_t key_bits, passes, digit_bits;
} wn_sort_plan;

/* For so many items that a pass is bound by memory. */
wn_sort_plan wn_plan_narrow_sort(const wn_context *context, uint32_t key_bits);

/* In the fewest passes, for keys below `key_count`. */
wn_sort_plan wn_plan_short_sort(const wn_context *context, uint32_t key_count);

/* The memory of one sort. `state` must be cleared once, before its first use. */
typedef struct wn_sorter {
    wn_buffer *buffer;
    uint32_t capacity, digits;
    bool has_back;
    wn_span state;
    WnSort job; /* Its values are the caller's to fill in. */
} wn_sorter;

/* With room for any narrow pass, too. A sort of one pass must keep only the values, as it has no
 * back array. */
wn_result wn_sorter_create(wn_context *context, uint32_t capacity, wn_sort_plan plan,
                           wn_sorter *out);
bool wn_sorter_suffices(const wn_sorter *sorter, uint32_t items, wn_sort_plan plan);

/* For a sort that will be recorded whole, from the front. It leaves the sums that the next starts
 * with. */
WnSort wn_sorter_next_job(wn_sorter *sorter, wn_sort_plan plan);

uint32_t wn_sort_workgroups(const wn_context *context, uint32_t items);

/* The first of the passes that sort up to `items` items in each job's front
 * array. For several jobs, the caller supplies the shares. */
WnSortPass wn_first_sort_pass(const wn_context *context, VkDeviceAddress jobs, uint32_t job_count,
                              uint32_t items, wn_sort_plan plan);

/* The variant of a kernel that suits the pass's grid. */
wn_kernel wn_sort_kernel(wn_kernel kernel, const WnSortPass *pass);

/* Runs one pass and makes `pass` the next. A barrier must follow. */
void wn_cmd_sort_pass(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                      uint32_t key_bits, bool is_tallied);

#endif
