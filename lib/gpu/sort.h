/* Launches the radix sort that compute/include/internal/sort.h describes. */
#ifndef WINNOW_GPU_SORT_H
#define WINNOW_GPU_SORT_H

#include "gpu/gpu.h"
#include "internal/sort.h"

/* The memory of one sort. `state` must be cleared once, before its first use. */
typedef struct wn_sorter {
    wn_buffer *buffer;
    uint32_t capacity;
    bool has_back;
    wn_span state;
    WnSort job; /* Its values and readers are the caller's to fill in. */
} wn_sorter;

/* A sort of one pass that keeps only the values needs no back array. */
wn_result wn_sorter_create(wn_context *context, uint32_t capacity, bool with_back, wn_sorter *out);

uint32_t wn_sort_workgroups(const wn_context *context, uint32_t items);
uint32_t wn_sort_pass_count(const wn_context *context, uint32_t key_bits);

/* The first of the passes that sort `key_bits` bits of items in the front array. */
WnSortPass wn_first_sort_pass(const wn_context *context, VkDeviceAddress jobs, uint32_t items,
                              uint32_t key_bits);

/* Runs every pass, each followed by a barrier; the first may have been tallied already. Afterwards
 * the flags of `pass` tell which array holds the result. */
void wn_cmd_sort(VkCommandBuffer cmd, const wn_context *context, WnSortPass *pass,
                 uint32_t key_bits, uint32_t job_count, bool first_is_tallied);

#endif
