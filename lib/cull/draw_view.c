/* Draws a view's ranges: as calls of a pass, or straight into a command buffer. */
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

static wn_result check_grain(const wn_view *view, const wn_range *range, const wn_call *call)
{
    const wn_host *host = &view->context->host;
    const wn_material *material = wn_material_for(call->material, view->desc.shadow);
    WN_CHECK(host, range->grain == WN_GRAIN_INSTANCES || call->topology == WN_TRIANGLES,
             WN_ERROR_INVALID_OPERATION, "a batch with meshlets must be drawn as WN_TRIANGLES");
    WN_CHECK(host,
             !range->loses_back_faces || material->is_hosts || material->desc.cull == WN_CULL_BACK,
             WN_ERROR_INVALID_OPERATION,
             "the material must cull back faces, unless the batch's parts are double_sided or the "
             "view has keep_back_faces");
    WN_CHECK(host, range->grain != WN_GRAIN_MESH_TASKS || material->mesh,
             WN_ERROR_INVALID_OPERATION,
             "the material must have a mesh shader for a batch of WN_GRAIN_MESH_TASKS");
    WN_CHECK(host, range->grain == WN_GRAIN_INSTANCES || !material->inputs.stand_in,
             WN_ERROR_UNSUPPORTED,
             "a material that calls wn_draw_id() needs WN_FEATURE_DRAW_PARAMETERS for a batch with "
             "meshlets");
    return WN_OK;
}

static wn_result check_facing(const wn_view *view, const wn_range *range, const wn_call *call)
{
    const wn_material *material = wn_material_for(call->material, view->desc.shadow);
    WN_CHECK(&view->context->host,
             range->facing != WN_FACING_MIXED || material->is_hosts || material->fragment ||
                 material->desc.cull == WN_CULL_NONE,
             WN_ERROR_INVALID_OPERATION,
             "the material must have a fragment shader to cull the faces of a sorted batch with "
             "mirrored instances");
    return WN_OK;
}

static wn_indirect records_of(const wn_range *range)
{
    return (wn_indirect){.indexed = range->indices.buffer != VK_NULL_HANDLE,
                         .commands = range->commands,
                         .stride = range->stride,
                         .max_count = range->max_count,
                         .count = range->count};
}

static wn_result call_for(wn_pass *pass, const wn_view *view, const wn_range *range, wn_call *call)
{
    WN_TRY(wn_pass_call(pass, call));
    const bool indexed = range->indices.buffer != VK_NULL_HANDLE;
    WN_CHECK(&pass->context->host, !indexed || wn_drawn_topology(call->topology) == call->topology,
             WN_ERROR_INVALID_OPERATION,
             "a batch with indexed parts must not be drawn as WN_QUADS or WN_LINE_LOOP: a view's "
             "indices cannot be rewritten");
    WN_TRY(check_grain(view, range, call));
    WN_TRY(check_facing(view, range, call));
    call->view = range->address;
    call->filter = filter_for(pass, view);
    call->facing = range->facing;
    call->indices = (wn_indices){
        .buffer = range->indices.buffer,
        .format = range->indices.type == VK_INDEX_TYPE_UINT16 ? WN_INDEX_UINT16 : WN_INDEX_UINT32,
        .count = UINT32_MAX};
    call->source =
        range->grain == WN_GRAIN_MESH_TASKS ? WN_SOURCE_MESH_TASKS : WN_SOURCE_OWN_RECORDS;
    call->records = records_of(range);
    return WN_OK;
}

static wn_result submit(wn_pass *pass, const wn_view *view, const wn_range *ranges, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        wn_call call;
        WN_TRY(call_for(pass, view, &ranges[i], &call));
        WN_TRY(wn_submit(pass, &call, &pass->vertices));
    }
    return WN_OK;
}

static wn_result queue_all_or_none(wn_pass *pass, const wn_view *view, const wn_range *ranges,
                                   uint32_t count)
{
    const wn_queue_mark mark = wn_queue_get_mark(pass->queue);
    wn_result result = submit(pass, view, ranges, count);
    if (result == WN_OK) {
        /* Even with no ranges, as the next cull may have some. */
        result = wn_queue_watch(pass->queue, &view->outputs_version);
    }
    if (result != WN_OK) {
        wn_queue_rewind(pass->queue, mark);
    }
    return result;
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
    for (uint32_t i = 1; i < count; i++) { /* The first fails before anything is drawn. */
        WN_TRY(call_for(pass, view, &ranges[i], &call));
        WN_TRY(wn_pass_rehearse(pass, &call));
    }
    return pass->queue ? queue_all_or_none(pass, view, ranges, count)
                       : submit(pass, view, ranges, count);
}

wn_result wn_cmd_draw_ranges(VkCommandBuffer cmd, const wn_view *view, uint32_t batch,
                             wn_phase phase, const VkPipeline *pipelines, uint32_t pipeline_count)
{
    if (!view) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_context *context = view->context;
    WN_REQUIRE(&context->host, cmd && pipelines, "cmd and pipelines must not be null");
    WN_TRY(wn_check_outputs(view, phase));
    uint32_t count;
    const wn_range *ranges = wn_view_ranges(view, batch, phase, &count);
    for (uint32_t i = 0; i < count; i++) {
        const wn_facing facing = ranges[i].facing;
        WN_CHECK(
            &context->host, !ranges[i].list.buffer && ranges[i].grain != WN_GRAIN_MESH_TASKS,
            WN_ERROR_INVALID_OPERATION,
            "a sorted batch or mesh tasks must be drawn with wn_cmd_draw_view, or range by range");
        WN_REQUIRE(&context->host, facing < pipeline_count && pipelines[facing],
                   "pipelines[%u] must be given, as the batch has that wn_facing", facing);
    }
    for (uint32_t i = 0; i < count; i++) {
        const wn_index_binding *indices = &ranges[i].indices;
        const wn_indirect records = records_of(&ranges[i]);
        context->vk.CmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                    pipelines[ranges[i].facing]);
        if (indices->buffer) {
            context->vk.CmdBindIndexBuffer(cmd, indices->buffer, 0, indices->type);
        }
        wn_cmd_indirect(cmd, context, &records);
    }
    return WN_OK;
}
