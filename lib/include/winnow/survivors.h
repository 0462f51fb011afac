/* A batch's survivors as an append buffer, for drawing or processing them in a way of your own.
 * Threads as for the view. */
#ifndef WINNOW_SURVIVORS_H
#define WINNOW_SURVIVORS_H

#include <winnow/view.h>

/* Gathers the list entries that wn_cmd_draw_view would draw for `batch` and `phase`: a uint32_t for
 * each instance with any part there, in the order of wn_view_list, even for a sorted batch. Shaders
 * read one with wn_decode_entry of <winnow/instance.glsl>. The buffer's counter is their number,
 * for wn_cmd_copy_count.
 *
 * The view owns the buffer, which is as large as its list. It lasts, unchanged by culls, until this
 * batch is next gathered in any phase, and that may give another buffer. */
WN_API wn_result wn_cmd_gather_survivors(VkCommandBuffer cmd, wn_view *view, uint32_t batch,
                                         wn_phase phase, wn_buffer **out);

#endif
