/* Grows a view's memory to fit its scene: first all that can fail, then the swap, which cannot. */
#include "cull/view.h"

static wn_result create_walk_memory(wn_context *context, uint32_t slots, wn_walk_memory *out)
{
    const VkDeviceSize branches = wn_round_up(wn_node_count(slots, 1), WN_FANOUT);
    wn_span *arrays = out->arrays;
    arrays[WN_WALK_LEAF_HISTORY].size =
        (VkDeviceSize)wn_node_count(slots, 0) * WN_LEAF_HISTORY_BYTES;
    arrays[WN_WALK_BRANCH_HISTORY].size = branches * sizeof(uint32_t);
    arrays[WN_WALK_BRANCHES].size = branches * sizeof(uint32_t);
    arrays[WN_WALK_SHARES].size = (WN_SHARES_OF_GRID + WN_MAX_GRID) * sizeof(uint32_t);
    WN_TRY(wn_arrays_allocate(context, 0, arrays, WN_WALK_ARRAYS, &out->buffer));
    wn_name_buffer(out->buffer, "view scratch");
    return WN_OK;
}

/* `pools` receives those that the view will have. */
static wn_result gather_pools(wn_view *view, wn_supplies *out, wn_pool pools[WN_SETS])
{
    WN_TRY(wn_heed_demand(view));
    for (uint32_t set = 0; set < wn_set_count(view); set++) {
        WN_TRY(wn_pool_grow(view, set, &out->pools[set]));
        pools[set] = out->pools[set].buffer ? out->pools[set] : view->pools[set];
    }
    return WN_OK;
}

static bool table_is_stale(const wn_view *view)
{
    const wn_draw_table *table = &view->table;
    return !table->ranges || table->list_version != view->draws.version ||
           table->demand_version != view->demand.version;
}

/* So that a bucket count which hovers at a further pass does not swap memory in every frame. */
static wn_sort_plan with_room_of(wn_sort_plan plan, const wn_sorter *old)
{
    plan.digit_bits = WN_MAX(plan.digit_bits, wn_bits_for(old->digits));
    plan.passes = WN_MAX(plan.passes, old->has_back ? 2U : 1U);
    return plan;
}

wn_result wn_supplies_gather(wn_view *view, wn_sort_plan sort, wn_supplies *out)
{
    wn_context *context = view->context;
    const wn_published *scene = &view->scene->published;
    wn_pool pools[WN_SETS] = {0};
    if (wn_may_expand(view)) {
        WN_TRY(gather_pools(view, out, pools));
    }
    WN_TRY(wn_draw_list_catch_up(view));
    const wn_draw_table *table = &view->table;
    if (table_is_stale(view) || out->pools[WN_FIRST_SET].buffer || out->pools[WN_LATE_SET].buffer) {
        table = &out->table;
        WN_TRY(wn_draw_table_create(view, pools, &out->table));
    }
    const uint32_t limit = view->desc.capacity > 0 ? view->desc.capacity : UINT32_MAX;
    const uint32_t capacity = WN_MIN(scene->instances.capacity, limit);
    if (wn_list_capacity(view->list) < capacity) {
        WN_TRY(wn_buffer_allocate(context, capacity * sizeof(uint32_t), WN_BUFFER_VERTEX,
                                  WN_MEMORY_DEVICE, &out->list));
        wn_name_buffer(out->list, "view list");
    }
    const bool tree_grew = view->sorter.capacity < scene->tree.capacity;
    if (!wn_sorter_suffices(&view->sorter, scene->tree.capacity, sort)) {
        WN_TRY(wn_sorter_create(context, scene->tree.capacity, with_room_of(sort, &view->sorter),
                                &out->sorter));
    }
    if (tree_grew) {
        WN_TRY(create_walk_memory(context, scene->tree.capacity, &out->walk));
    }
    return wn_report_acquire(view, table, pools, &out->report);
}

void wn_cmd_adopt_supplies(VkCommandBuffer cmd, wn_view *view, const wn_supplies *fresh)
{
    wn_context *context = view->context;
    if (fresh->table.ranges) {
        wn_cmd_adopt_draw_table(cmd, view, &fresh->table);
    }
    for (uint32_t set = 0; set < WN_SETS; set++) {
        if (fresh->pools[set].buffer) {
            wn_buffer_destroy(view->pools[set].buffer);
            view->pools[set] = fresh->pools[set];
            wn_cmd_init_pool(cmd, context, &view->pools[set]);
        }
    }
    if (fresh->list) {
        wn_buffer_destroy(view->list);
        view->list = fresh->list;
        const WnView header = {.scene = wn_scene_address(view->scene),
                               .list = view->list->span.address,
                               .records = wn_view_address(view), /* Shaders load from both. */
                               .source_triangles = wn_view_address(view)};
        wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
        context->vk.CmdUpdateBuffer(cmd, view->header->span.buffer, 0, sizeof header, &header);
    }
    if (fresh->sorter.buffer) {
        wn_buffer_destroy(view->sorter.buffer);
        view->sorter = fresh->sorter;
        wn_cmd_clear(cmd, context, view->sorter.state);
    }
    if (fresh->walk.buffer) {
        wn_buffer_destroy(view->walk.buffer);
        view->walk = fresh->walk;
        view->history.usable = false;
        wn_cmd_clear(cmd, context, view->walk.buffer->span);
    }
    if (fresh->table.ranges || fresh->list || fresh->sorter.buffer) {
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    }
    wn_report_push(view, fresh->report);
}

void wn_supplies_discard(wn_context *context, const wn_supplies *unused)
{
    wn_draw_table_discard(&context->host, &unused->table);
    wn_buffer_free(unused->list);
    wn_buffer_free(unused->sorter.buffer);
    wn_buffer_free(unused->walk.buffer);
    wn_buffer_free(unused->pools[WN_FIRST_SET].buffer);
    wn_buffer_free(unused->pools[WN_LATE_SET].buffer);
    wn_report_destroy(context, unused->report);
}
