/* Launches the radix sort that compute/include/internal/sort.h describes. */
#ifndef WINNOW_GPU_SORT_H
#define WINNOW_GPU_SORT_H

#include "gpu/kernels.h"
#include "internal/sort.h"

/* The memory of one sort. `state` must be cleared once, before its first use. */
typedef struct wn_sorter {
    wn_buffer *buffer;
    uint32_t capacity;
    bool has_back;
    wn_span state;
    WnSort job; /* Its values and extra readers are the caller's to fill in. */
} wn_sorter;

/* A sort of one pass that keeps only the values needs no back array. */
wn_result wn_sorter_create(wn_context *context, uint32_t capacity, bool with_back, wn_sorter *out);

uint32_t wn_sort_workgroups(const wn_context *context, uint32_t items);
uint32_t wn_sort_pass_count(const wn_context *context, uint32_t key_bits);

/* The first of the passes that sort `key_bits` bits of up to `items` items in each job's front
 * array. For several jobs, the caller supplies the shares. */
WnSortPass wn_first_sort_pass(const wn_context *context, VkDeviceAddress jobs, uint32_t job_count,
                              uint32_t items, uint32_t key_bits);

/* The variant of a kernel that suits the pass's grid. */
wn_kernel wn_sort_kernel(wn_kernel kernel, const WnSortPass *pass);

/* Runs one pass, followed by a barrier, and makes `pass` the next. */
void wn_cmd_sort_pass(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                      uint32_t key_bits, bool is_tallied);

/* Runs every pass, of which the first has been tallied already and the last is WN_SORT_APART.
 * Afterwards the flags of `pass` tell which array holds the keys. */
void wn_cmd_sort_apart(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                       uint32_t key_bits);

#endif
