/* What all of a context's passes and materials share. Any thread. */
#ifndef WINNOW_DRAW_COMMONS_H
#define WINNOW_DRAW_COMMONS_H

#include "gpu/gpu.h"

#include <winnow/pass.h>

typedef struct wn_commons {
    wn_retiree retiree;
    wn_span zeros; /* For vertex inputs, and for addresses that would otherwise be null. */

    /* Under the context's lock. */
    wn_buffer *quad_pattern;
    struct wn_interned *interned;
    wn_pass *idle_passes;
} wn_commons;

/* Creates them on first use. The functions below come after this. */
wn_result wn_commons_get(wn_context *context, wn_commons **out);

/* A copy of `bytes` that lasts as long as the context. Equal bytes give the same pointer, so a
 * pipeline's key is a few words. */
const void *wn_intern(wn_context *context, const void *bytes, size_t size);

/* 32-bit indices that draw at least `vertex_count` vertices as quads, good for this frame. */
wn_result wn_quad_pattern(wn_context *context, uint32_t vertex_count, wn_span *out);

/* Passes are recycled, so that beginning one allocates nothing. NULL when memory has run out. */
wn_pass *wn_pass_take(wn_context *context);
void wn_pass_give_back(wn_pass *pass);

#endif
