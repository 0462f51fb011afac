/* wn_cmd_draw_view: a view's ranges as calls of a pass. */
#include "cull/view.h"
#include "draw/pass.h"

/* The cull has judged each instance's layer, bounds and shadows, but only for its own view. */
static wn_filter filter_for(const wn_pass *pass, const wn_view *view)
{
    const wn_filter *set = &pass->state.filter;
    const VkDeviceAddress replayer = set->camera ? set->camera : wn_view_address(view);
    return (wn_filter){.camera = pass->queue ? replayer : 0,
                       .ignore_shadows = set->ignore_shadows,
                       .culled = true};
}

static wn_result call_for(wn_pass *pass, const wn_view *view, const wn_range *range, wn_call *call)
{
    WN_TRY(wn_pass_call(pass, call));
    const bool indexed = range->indices.buffer != VK_NULL_HANDLE;
    WN_CHECK(&pass->context->host, !indexed || wn_drawn_topology(call->topology) == call->topology,
             WN_ERROR_INVALID_OPERATION,
             "a batch with indexed parts must not be drawn as WN_QUADS or WN_LINE_LOOP: a view's "
             "indices cannot be rewritten");
    call->view = wn_view_address(view);
    call->filter = filter_for(pass, view);
    call->facing = range->facing;
    call->indices = (wn_indices){
        .buffer = range->indices.buffer,
        .format = range->indices.type == VK_INDEX_TYPE_UINT16 ? WN_INDEX_UINT16 : WN_INDEX_UINT32,
        .count = UINT32_MAX};
    call->source = WN_SOURCE_OWN_RECORDS;
    call->records = (wn_indirect){.indexed = indexed,
                                  .commands = range->commands,
                                  .stride = range->stride,
                                  .max_count = range->max_count,
                                  .count = range->count};
    return WN_OK;
}

wn_result wn_cmd_draw_view(wn_pass *pass, const wn_view *view, uint32_t batch, wn_phase phase)
{
    WN_TRY(wn_pass_status(pass));
    const wn_host *host = &pass->context->host;
    WN_REQUIRE(host, view && view->context == pass->context,
               "view must not be null, and must belong to this context");
    WN_TRY(wn_check_outputs(view, phase));
    WN_CHECK(host, !pass->queue || view->reports->frame == pass->frame, WN_ERROR_INVALID_OPERATION,
             "view must be culled with wn_cmd_cull in this frame before its draws are queued");
    uint32_t count;
    const wn_range *ranges = wn_view_ranges(view, batch, phase, &count);
    wn_call call;
    for (uint32_t i = 0; i < count; i++) {
        WN_TRY(call_for(pass, view, &ranges[i], &call));
        WN_TRY(wn_pass_rehearse(pass, &call));
    }
    if (pass->queue) {
        /* Even with no ranges, as the next cull may have some. */
        WN_TRY(wn_queue_watch(pass->queue, &view->outputs_version));
    }
    for (uint32_t i = 0; i < count; i++) {
        WN_TRY(call_for(pass, view, &ranges[i], &call));
        WN_TRY(wn_submit(pass, &call, &pass->vertices));
    }
    return WN_OK;
}
