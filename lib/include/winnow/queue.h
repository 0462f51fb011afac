/* A queue of draws: made once a frame, prepared once, and replayed for each camera and shadow view.
 *
 *     wn_begin_queue(queue, &queued);
 *     wn_draw_procedural_indirect(queued, &draw, &arguments);
 *     wn_cmd_prepare_queue(cmd, queue);
 *     ...and in each camera's render pass:
 *     wn_draw_queue(pass, queue);
 *
 * In a frame with two phases, replay each queue once: opaque draws early, and blended ones late. A
 * view's late draws need a queue that is filled after the late cull.
 *
 * One thread at a time fills and prepares a queue. After that, any number may replay it at once. */
#ifndef WINNOW_QUEUE_H
#define WINNOW_QUEUE_H

#include <winnow/pass.h>

typedef struct wn_queue wn_queue;

/* A frame no larger than the recent ones allocates nothing. A queue keeps its own memory, but the
 * context gives back what held properties and arguments once it has been idle for 16 frames. */
WN_API wn_result wn_queue_create(wn_context *context, wn_queue **out);
WN_API void wn_queue_destroy(wn_queue *queue);

/* Empties the queue, and gives the pass that fills it. The queue owns that pass. */
WN_API wn_result wn_begin_queue(wn_queue *queue, wn_pass **out);

/* In the same frame, outside a render pass. The draws see all earlier writes to their buffers,
 * which then stay unchanged until the last replay. Checks GPU-written arguments and rewrites the
 * indices that the device cannot draw. It ends the queue's pass, and fails with its error if that
 * is invalid. */
WN_API wn_result wn_cmd_prepare_queue(VkCommandBuffer cmd, wn_queue *queue);

/* Makes, in order, the draws that are visible to the camera of `pass`, which records in place. The
 * queue has been prepared in this frame. The state set on `pass` is neither used nor changed. If a
 * pipeline cannot be had it stops at that draw, and the pass stays valid. */
WN_API wn_result wn_draw_queue(wn_pass *pass, const wn_queue *queue);

#endif
