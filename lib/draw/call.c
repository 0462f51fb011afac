/* Where a call goes, and what it needs on the way. */
#include "draw/pass.h"
#include "internal/prepare.h"

uint32_t wn_call_rewrite(const wn_context *context, const wn_call *call)
{
    const bool indexed = call->indices.buffer != VK_NULL_HANDLE;
    if (call->topology == WN_QUADS) {
        return indexed ? WN_REWRITE_QUADS : WN_REWRITE_PATTERN;
    }
    if (call->topology == WN_LINE_LOOP) {
        return WN_REWRITE_LOOPS;
    }
    const bool too_narrow = indexed && call->indices.format == WN_INDEX_UINT8 &&
                            !(context->features & WN_FEATURE_INDEX_UINT8);
    return too_narrow ? WN_REWRITE_WIDEN : WN_REWRITE_NONE;
}

/* The name of what keeps a call from being recorded in place; NULL if nothing does. */
static const char *obstacle(const wn_pass *pass, const wn_call *call)
{
    static const char *const rewrites[] = {[WN_REWRITE_PATTERN] = "indirect quads",
                                           [WN_REWRITE_WIDEN] =
                                               "8-bit indices without WN_FEATURE_INDEX_UINT8",
                                           [WN_REWRITE_QUADS] = "indexed quads",
                                           [WN_REWRITE_LOOPS] = "indexed or indirect line loops"};
    const uint32_t rewrite = wn_call_rewrite(pass->context, call);
    if (rewrite != WN_REWRITE_NONE || call->source != WN_SOURCE_USER_RECORDS) {
        return rewrites[rewrite];
    }
    const uint32_t features = pass->context->features;
    if (call->indices.first > 0 && call->indices.count > 0 &&
        !(features & WN_FEATURE_INDIRECT_INDEX_OFFSET)) {
        return "index offsets in indirect draws without WN_FEATURE_INDIRECT_INDEX_OFFSET";
    }
    if (!call->records.count.buffer) {
        return NULL;
    }
    if (!(features & WN_FEATURE_DRAW_INDIRECT_COUNT)) {
        return "count buffers without WN_FEATURE_DRAW_INDIRECT_COUNT";
    }
    const wn_material *material = wn_material_for(call->material, pass->viewpoint.shadow);
    if (call->records.max_count <= wn_records_at_once(material)) {
        return NULL;
    }
    return material->inputs.stand_in
               ? "count buffers with wn_draw_id() but without WN_FEATURE_DRAW_PARAMETERS"
               : "count buffers with more commands than max_indirect_draws";
}

wn_result wn_submit(wn_pass *pass, const wn_call *call, const wn_vertices *vertices)
{
    if (pass->queue) {
        WN_TRY(wn_material_check(call->material, call->topology, call->facing));
        return wn_queue_add(pass->queue, call, vertices);
    }
    const char *refused = call->source == WN_SOURCE_DIRECT ? NULL : obstacle(pass, call);
    WN_CHECK(&pass->context->host, !refused, WN_ERROR_INVALID_OPERATION,
             "%s must be drawn through a wn_queue, which prepares them outside the render pass",
             refused);
    return wn_record(pass, call, vertices);
}
