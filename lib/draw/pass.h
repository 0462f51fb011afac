/* A pass as the files of this folder see it. */
#ifndef WINNOW_DRAW_PASS_H
#define WINNOW_DRAW_PASS_H

#include "draw/call.h"
#include "draw/commons.h"
#include "winnow/draw.h"

#include <winnow/queue.h>

/* What the command buffer has now, so that nothing is set twice. */
typedef struct wn_bound {
    const wn_material *material;
    wn_variant variant;
    VkPipelineLayout layout; /* That `constants` were pushed with. */
    WnDrawConstants constants;
    VkDescriptorSet textures;
    const wn_vertices *vertices;
    wn_indices indices;
    bool zeros;
} wn_bound;

struct wn_pass {
    wn_context *context;
    wn_span zeros;
    uint64_t frame; /* In which it began: its calls point into that frame's memory. */
    wn_arena arena;
    bool open;
    wn_result error; /* That made it invalid. */

    /* What has been set. */
    wn_call state; /* All but the indices and arguments. */
    wn_span index_range;
    wn_index_format index_format;
    wn_span vertex_ranges[WN_MAX_VERTEX_BUFFERS];
    wn_vertices vertices;
    bool vertices_changed; /* Since `vertices` was brought up to date. */

    /* A queue's pass has only the first of these. */
    wn_queue *queue;
    VkCommandBuffer cmd;
    wn_viewpoint viewpoint;
    const wn_attachments *attachments;
    VkRenderPass render_pass;
    wn_bound bound;

    wn_pass *next_idle;
};

/* ---- pass.c ---- */

/* With the default state, and nowhere to record yet. */
void wn_pass_open(wn_pass *pass, wn_context *context, const wn_commons *commons);

/* Every public call begins with this. */
static inline wn_result wn_pass_status(const wn_pass *pass)
{
    if (!pass) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_CHECK(&pass->context->host, pass->open && pass->frame == pass->context->frame,
             WN_ERROR_INVALID_OPERATION, "pass must have begun in this frame, and not have ended");
    return pass->error;
}

/* For the calls whose failure makes the pass invalid. */
static inline wn_result wn_pass_outcome(wn_pass *pass, wn_result result)
{
    pass->error = result;
    return result;
}

/* Gives a call its material and a snapshot of its properties. */
wn_result wn_call_shade(wn_pass *pass, const wn_material *material, const wn_properties *overrides,
                        wn_call *call);

/* A call with the pass's state and no indices, once that state is fit to draw with. */
wn_result wn_pass_call(wn_pass *pass, wn_call *out);

/* ---- geometry.c ---- */

/* Checks the arguments of wn_set_index_buffer. */
wn_result wn_index_range(const wn_context *context, const wn_buffer *buffer, wn_index_format format,
                         VkDeviceSize offset, VkDeviceSize size, wn_span *out);

/* Refuses a range with no buffer. */
wn_result wn_indices_in(const wn_host *host, const wn_span *range, wn_index_format format,
                        wn_indices *out);

wn_result wn_pass_update_vertices(wn_pass *pass);

/* ---- record.c ---- */

/* Records a call that the device can draw as it is, if the pass's camera sees it. */
wn_result wn_record(wn_pass *pass, const wn_call *call, const wn_vertices *vertices);

/* Does what could fail in drawing the call with the pass's vertices, and draws nothing. */
wn_result wn_pass_rehearse(wn_pass *pass, const wn_call *call);

/* ---- queue.c ---- */

wn_result wn_queue_add(wn_queue *queue, const wn_call *call, const wn_vertices *vertices);

/* How full a queue was, for taking back the calls that were added since. */
typedef struct wn_queue_mark {
    size_t count, job_count;
    uint32_t words;
} wn_queue_mark;

wn_queue_mark wn_queue_get_mark(const wn_queue *queue);
void wn_queue_rewind(wn_queue *queue, wn_queue_mark mark);

/* Makes the queue stale once this version of a view's outputs changes. It must last the frame. */
wn_result wn_queue_watch(wn_queue *queue, const uint64_t *version);

#endif
