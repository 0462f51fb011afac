#include "draw/commons.h"

#include "draw/pass.h"
#include "internal/prepare.h"

#include <string.h>

enum { FEWEST_QUADS = 1024 };

typedef struct wn_interned {
    struct wn_interned *next;
    uint64_t size; /* Of the bytes that follow. */
} wn_interned;

static wn_commons *commons_of(const wn_context *context)
{
    return (wn_commons *)context->drawing;
}

static void destroy(wn_context *context, wn_retiree *self)
{
    wn_commons *commons = (wn_commons *)self;
    while (commons->interned) {
        wn_interned *first = commons->interned;
        commons->interned = first->next;
        wn_free(&context->host, first);
    }
    while (commons->idle_passes) {
        wn_pass *first = commons->idle_passes;
        commons->idle_passes = first->next_idle;
        wn_free(&context->host, first);
    }
    wn_buffer_free(commons->quad_pattern);
    wn_free(&context->host, commons);
}

static wn_result create(wn_context *context, wn_span zeros)
{
    wn_commons *commons = wn_allocate(&context->host, 1, sizeof *commons);
    if (!commons) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    commons->zeros = zeros;
    commons->retiree.destroy = destroy;
    context->drawing = &commons->retiree;
    return WN_OK;
}

wn_result wn_commons_get(wn_context *context, wn_commons **out)
{
    wn_span zeros;
    WN_TRY(wn_zeros(context, &zeros));
    wn_lock_acquire(&context->lock);
    const wn_result result = context->drawing ? WN_OK : create(context, zeros);
    *out = commons_of(context);
    wn_lock_release(&context->lock);
    return result;
}

const void *wn_intern(wn_context *context, const void *bytes, size_t size)
{
    wn_lock_acquire(&context->lock);
    wn_interned **link = &commons_of(context)->interned;
    while (*link && ((*link)->size != size || memcmp(*link + 1, bytes, size) != 0)) {
        link = &(*link)->next;
    }
    wn_interned *found = *link;
    if (!found) {
        found = *link = wn_allocate(&context->host, 1, sizeof *found + size);
        if (found) {
            found->size = size;
            memcpy(found + 1, bytes, size);
        }
    }
    wn_lock_release(&context->lock);
    return found ? found + 1 : NULL;
}

/* The CPU writes it, so that it can grow inside a render pass. */
static wn_result create_pattern(wn_context *context, uint32_t quads, wn_buffer **out)
{
    WN_TRY(wn_buffer_allocate(context, quads * sizeof(uint32_t[6]), WN_BUFFER_INDEX,
                              WN_MEMORY_PARAMETERS, out));
    uint32_t *indices = (*out)->allocation.mapped;
    for (uint32_t quad = 0; quad < quads; quad++) {
        for (uint32_t i = 0; i < 6; i++) {
            *indices++ = 4 * quad + WN_QUAD_CORNER(i);
        }
    }
    return WN_OK;
}

wn_result wn_quad_pattern(wn_context *context, uint32_t vertex_count, wn_span *out)
{
    const uint32_t quads = 1U << wn_bits_for(WN_MAX(vertex_count / 4, FEWEST_QUADS));
    wn_commons *commons = commons_of(context);
    wn_result result = WN_OK;
    wn_buffer *outgrown = NULL;
    wn_lock_acquire(&context->lock);
    if (wn_buffer_span(commons->quad_pattern).size < quads * sizeof(uint32_t[6])) {
        wn_buffer *before = commons->quad_pattern;
        result = create_pattern(context, quads, &commons->quad_pattern);
        outgrown = result == WN_OK ? before : NULL;
    }
    *out = wn_buffer_span(commons->quad_pattern);
    wn_lock_release(&context->lock);
    wn_buffer_destroy(outgrown);
    return result;
}

wn_pass *wn_pass_take(wn_context *context)
{
    wn_commons *commons = commons_of(context);
    wn_lock_acquire(&context->lock);
    wn_pass *pass = commons->idle_passes;
    if (pass) {
        commons->idle_passes = pass->next_idle;
    }
    wn_lock_release(&context->lock);
    return pass ? pass : wn_allocate(&context->host, 1, sizeof *pass);
}

void wn_pass_give_back(wn_pass *pass)
{
    wn_context *context = pass->context;
    wn_lock_acquire(&context->lock);
    pass->next_idle = commons_of(context)->idle_passes;
    commons_of(context)->idle_passes = pass;
    wn_lock_release(&context->lock);
}
