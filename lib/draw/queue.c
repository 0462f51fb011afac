/* A queue: calls kept for later, and their replay. */
#include "draw/pass.h"
#include "draw/prepare.h"

#define NO_VERTICES UINT32_MAX

typedef struct entry {
    wn_call call;
    uint32_t vertices; /* An index into the queue's, which may move. */
} entry;

typedef struct watch {
    const uint64_t *version;
    uint64_t queued;
} watch;

struct wn_queue {
    wn_pass pass;
    wn_commons *commons;
    bool ready;

    entry *entries;
    size_t count, capacity;
    wn_vertices *vertices;
    size_t vertices_count, vertices_capacity;
    watch *watches;
    size_t watch_count, watch_capacity;
    wn_preparation preparation;
};

wn_result wn_queue_create(wn_context *context, wn_queue **out)
{
    if (!context) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_REQUIRE(&context->host, out, "out must not be null");
    wn_commons *commons;
    WN_TRY(wn_commons_get(context, &commons));
    wn_queue *queue = wn_allocate(&context->host, 1, sizeof *queue);
    if (!queue) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    queue->pass.context = context;
    queue->commons = commons;
    *out = queue;
    return WN_OK;
}

void wn_queue_destroy(wn_queue *queue)
{
    if (queue) {
        wn_context *context = queue->pass.context;
        wn_preparation_destroy(context, &queue->preparation);
        wn_free(&context->host, queue->entries);
        wn_free(&context->host, queue->vertices);
        wn_free(&context->host, queue->watches);
        wn_free(&context->host, queue);
    }
}

wn_result wn_begin_queue(wn_queue *queue, wn_pass **out)
{
    if (!queue) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    wn_context *context = queue->pass.context;
    WN_REQUIRE(&context->host, out, "out must not be null");
    wn_pass_open(&queue->pass, context, queue->commons);
    queue->pass.queue = queue;
    queue->ready = false;
    queue->count = 0;
    queue->vertices_count = 0;
    queue->watch_count = 0;
    wn_preparation_clear(&queue->preparation);
    *out = &queue->pass;
    return WN_OK;
}

/* To a queue's pass, vertices are bound once the queue has a copy of them. */
static wn_result keep_vertices(wn_queue *queue, const wn_vertices *vertices, uint32_t *index)
{
    if (vertices == &wn_no_vertices) {
        *index = NO_VERTICES;
        return WN_OK;
    }
    if (queue->pass.bound.vertices != vertices) {
        WN_TRY(WN_RESERVE(&queue->pass.context->host, queue->vertices, queue->vertices_capacity,
                          queue->vertices_count + 1));
        queue->vertices[queue->vertices_count++] = *vertices;
        queue->pass.bound.vertices = vertices;
    }
    *index = (uint32_t)queue->vertices_count - 1;
    return WN_OK;
}

wn_result wn_queue_add(wn_queue *queue, const wn_call *call, const wn_vertices *vertices)
{
    wn_context *context = queue->pass.context;
    WN_TRY(WN_RESERVE(&context->host, queue->entries, queue->capacity, queue->count + 1));
    entry *added = &queue->entries[queue->count];
    WN_TRY(keep_vertices(queue, vertices, &added->vertices));
    added->call = *call;
    if (wn_needs_preparation(context, call, vertices)) {
        WN_TRY(wn_preparation_add(context, &queue->preparation, &added->call, vertices));
    }
    queue->count++;
    return WN_OK;
}

wn_queue_mark wn_queue_get_mark(const wn_queue *queue)
{
    return (wn_queue_mark){queue->count, queue->preparation.job_count, queue->preparation.words};
}

void wn_queue_rewind(wn_queue *queue, wn_queue_mark mark)
{
    queue->count = mark.count;
    queue->preparation.job_count = mark.job_count;
    queue->preparation.words = mark.words;
}

wn_result wn_queue_watch(wn_queue *queue, const uint64_t *version)
{
    for (size_t i = 0; i < queue->watch_count; i++) {
        if (queue->watches[i].version == version) {
            return WN_OK;
        }
    }
    WN_TRY(WN_RESERVE(&queue->pass.context->host, queue->watches, queue->watch_capacity,
                      queue->watch_count + 1));
    queue->watches[queue->watch_count++] = (watch){version, *version};
    return WN_OK;
}

static wn_result check_watches(const wn_queue *queue)
{
    for (size_t i = 0; i < queue->watch_count; i++) {
        WN_CHECK(
            &queue->pass.context->host, *queue->watches[i].version == queue->watches[i].queued,
            WN_ERROR_INVALID_OPERATION,
            "a view must not be culled again after wn_cmd_draw_view has queued it, except with "
            "WN_PHASE_LATE");
    }
    return WN_OK;
}

wn_result wn_cmd_prepare_queue(VkCommandBuffer cmd, wn_queue *queue)
{
    if (!queue) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    wn_context *context = queue->pass.context;
    WN_REQUIRE(&context->host, cmd, "cmd must not be null");
    WN_CHECK(&context->host, queue->pass.open && queue->pass.frame == context->frame,
             WN_ERROR_INVALID_OPERATION,
             "wn_begin_queue must begin the queue in this frame, each time before it is prepared");
    WN_TRY(queue->pass.error);
    WN_TRY(check_watches(queue));
    const wn_buffer *scratch = queue->preparation.scratch;
    WN_TRY(wn_cmd_run_preparation(cmd, context, &queue->preparation));
    if (queue->preparation.scratch != scratch) {
        for (size_t i = 0; i < queue->count; i++) {
            wn_preparation_point(&queue->preparation, &queue->entries[i].call);
        }
    }
    queue->pass.open = false;
    queue->ready = true;
    return WN_OK;
}

wn_result wn_draw_queue(wn_pass *pass, const wn_queue *queue)
{
    WN_TRY(wn_pass_status(pass));
    const wn_context *context = pass->context;
    WN_REQUIRE(&context->host, queue && queue->pass.context == context,
               "queue must not be null, and must belong to this context");
    WN_CHECK(&context->host, !pass->queue, WN_ERROR_INVALID_OPERATION,
             "pass must record in place to draw a queue");
    WN_CHECK(&context->host, queue->ready && queue->pass.frame == context->frame,
             WN_ERROR_INVALID_OPERATION,
             "wn_cmd_prepare_queue must prepare the queue in this frame before it is drawn");
    WN_TRY(check_watches(queue));
    wn_result result = WN_OK;
    for (size_t i = 0; i < queue->count && result == WN_OK; i++) {
        const entry *e = &queue->entries[i];
        result =
            wn_record(pass, &e->call,
                      e->vertices == NO_VERTICES ? &wn_no_vertices : &queue->vertices[e->vertices]);
    }
    pass->bound.vertices = NULL; /* It may point into the queue, which may not last. */
    return result;
}
