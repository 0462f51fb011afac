/* The part of a cull that puts sorted batches in order. */
#ifndef WINNOW_CULL_DEPTH_SORT_H
#define WINNOW_CULL_DEPTH_SORT_H

#include "cull/view.h"

/* All that can fail. */
wn_result wn_depth_sort_prepare(wn_view *const *views, uint32_t view_count);

/* After grouping. If any view has something to sort, it starts with a barrier, and needs one after.
 */
void wn_cmd_depth_sort(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count,
                       wn_phase phase);

/* The WN_SEGMENTS_OF that a phase draws, of those that the view's culls have found. */
uint32_t wn_segments_drawn(const wn_view *view, wn_phase phase);

/* For each of the view's sorted draws, a WnSegment for each set. */
VkDeviceAddress wn_sorted_segments(const wn_view *view);

#endif
