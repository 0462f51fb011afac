/* Expands the survivors of a cull into meshlets and triangles; internal/expand.h has the scheme.
 *
 *     plan | test | count | commands, finish                                   for meshlets
 *     plan | test | count | list, commands, finish                             for mesh tasks
 *     plan | test | count | list | test | count | indices, commands, finish    for triangles
 *
 * Several views share every step, with a row of workgroups each. */
#include "cull/expand.h"

#include <string.h>

_Static_assert(sizeof(WnExpansion) <= WN_JOB_STRIDE, "jobs do not overlap");
_Static_assert(sizeof(WnExpandPush) <= WN_MAX_PUSH_BYTES, "every device takes the push constants");
_Static_assert(sizeof(WnView) == WN_VIEW_WORDS * sizeof(uint32_t), "a range starts with one");
_Static_assert(WN_GRAIN_INSTANCES == WN_GRAIN_OF_INSTANCES &&
                   WN_GRAIN_MESHLETS == WN_GRAIN_OF_MESHLETS &&
                   WN_GRAIN_MESH_TASKS == WN_GRAIN_OF_MESH_TASKS &&
                   WN_GRAIN_TRIANGLES == WN_GRAIN_OF_TRIANGLES,
               "shaders have the same values");

wn_result wn_expansion_prepare(wn_view *const *views, uint32_t view_count, wn_expansion *out)
{
    static const wn_kernel last_needed[] = {[WN_GRAIN_MESHLETS] = WN_KERNEL_EXPAND_FINISH,
                                            [WN_GRAIN_MESH_TASKS] = WN_KERNEL_MESHLET_LIST,
                                            [WN_GRAIN_TRIANGLES] = WN_KERNEL_TRIANGLE_INDICES};
    wn_context *context = views[0]->context;
    wn_grain finest = WN_GRAIN_INSTANCES;
    for (uint32_t i = 0; i < view_count; i++) {
        finest = wn_may_expand(views[i]) ? WN_MAX(finest, wn_expansion_grain(views[i])) : finest;
    }
    *out = (wn_expansion){.context = context, .scene = &views[0]->scene->published};
    if (finest == WN_GRAIN_INSTANCES) {
        return WN_OK;
    }
    WN_TRY(wn_kernels_load(context, WN_KERNEL_EXPAND_PLAN, last_needed[finest]));
    return wn_transient_allocate(context, WN_MEMORY_PARAMETERS,
                                 (VkDeviceSize)view_count * WN_JOB_STRIDE, &out->jobs);
}

static uint32_t flags_for(const wn_view *view, wn_phase phase)
{
    const bool tests_depth = view->awaits_late ? view->recalls_depth : phase >= WN_PHASE_LATE;
    return (phase == WN_PHASE_LATE ? WN_EXPAND_LATE : 0) |
           (view->awaits_late ? WN_EXPAND_LATE_FOLLOWS : 0) |
           (tests_depth ? WN_EXPAND_TESTS_DEPTH : 0);
}

void wn_expansion_add(wn_expansion *e, const wn_view *view, wn_phase phase, VkDeviceAddress cull)
{
    const wn_draw_table *table = &view->table;
    if (table->expanded_range_count == 0) {
        return;
    }
    const uint32_t set = wn_set_of(phase);
    const wn_pool *pool = &view->pools[set];
    const wn_span *arrays = pool->arrays;
    const WnExpansion job = {.rasters = {view->sight.rasters[0], view->sight.rasters[1]},
                             .apex = view->sight.apex,
                             .apex_radius = view->sight.apex_radius,
                             .flags = flags_for(view, phase),
                             .cull = cull,
                             .scene = wn_scene_address(view->scene),
                             .list = view->list->span.address,
                             .ranges = table->arrays[WN_TABLE_EXPANDED_RANGES].address,
                             .draws = table->arrays[WN_TABLE_EXPANDED_DRAWS].address,
                             .segments = table->arrays[WN_TABLE_SEGMENTS].address,
                             .words = table->arrays[WN_TABLE_EXPANDED_WORDS + set].address,
                             .segment_ledger = table->arrays[WN_TABLE_SEGMENT_LEDGER].address,
                             .item_ledger = arrays[WN_POOL_ITEM_LEDGER].address,
                             .meshlet_ledger = arrays[WN_POOL_MESHLET_LEDGER].address,
                             .items = arrays[WN_POOL_ITEMS].address,
                             .early_items = view->pools[WN_FIRST_SET].arrays[WN_POOL_ITEMS].address,
                             .listed = arrays[WN_POOL_LISTED].address,
                             .triangle_masks = arrays[WN_POOL_MASKS].address,
                             .indices = arrays[WN_POOL_INDICES].address,
                             .source_triangles = arrays[WN_POOL_SOURCE_TRIANGLES].address,
                             .reports = view->reports->expansions[set].address,
                             .room = pool->room,
                             .mask_words = pool->mask_words,
                             .range_count = table->expanded_range_count,
                             .draw_count = table->expanded_draw_count,
                             .grain = wn_expansion_grain(view),
                             .workgroups = pool->workgroups};
    memcpy((char *)e->jobs.mapped + (size_t)e->job_count * WN_JOB_STRIDE, &job, sizeof job);
    e->commands[e->job_count++] = table->arrays[WN_TABLE_EXPANDED_WORDS + set];
    e->finest = WN_MAX(e->finest, wn_expansion_grain(view));
    e->workgroups = WN_MAX(e->workgroups, pool->workgroups);
    e->range_count = WN_MAX(e->range_count, table->expanded_range_count);
}

static void launch(VkCommandBuffer cmd, const wn_expansion *e, wn_kernel kernel,
                   uint32_t workgroups)
{
    const WnExpandPush push = {.jobs = e->jobs.span.address,
                               .meshlets = wn_meshlet_addresses(e->scene),
                               .instances = wn_instance_addresses(e->scene),
                               .placements = wn_placements(e->scene),
                               .workgroups_to_fill = wn_workgroups_to_fill(e->context)};
    wn_cmd_kernel(cmd, e->context, kernel, &push, sizeof push, workgroups, e->job_count);
}

static void step(VkCommandBuffer cmd, const wn_expansion *e, wn_kernel kernel, uint32_t workgroups)
{
    wn_cmd_barrier(cmd, e->context, WN_BARRIER_INTERNAL);
    launch(cmd, e, kernel, workgroups);
}

static void write_commands(VkCommandBuffer cmd, const wn_expansion *e)
{
    step(cmd, e, WN_KERNEL_EXPAND_FINISH, e->range_count);
    launch(cmd, e, WN_KERNEL_MESHLET_COMMANDS, e->workgroups);
}

void wn_cmd_expand_meshlets(VkCommandBuffer cmd, const wn_expansion *e)
{
    for (uint32_t i = 0; i < e->job_count; i++) {
        if (!(e->context->features & WN_FEATURE_DRAW_INDIRECT_COUNT)) {
            wn_cmd_clear(cmd, e->context, e->commands[i]);
        }
    }
    launch(cmd, e, WN_KERNEL_EXPAND_PLAN, wn_ledger_chunks(e->context));
    step(cmd, e, WN_KERNEL_MESHLET_TEST, e->workgroups);
    step(cmd, e, WN_KERNEL_MESHLET_COUNT, wn_ledger_chunks(e->context));
    if (e->finest == WN_GRAIN_TRIANGLES) {
        step(cmd, e, WN_KERNEL_MESHLET_LIST, e->workgroups);
        return;
    }
    write_commands(cmd, e);
    if (e->finest == WN_GRAIN_MESH_TASKS) {
        launch(cmd, e, WN_KERNEL_MESHLET_LIST, e->workgroups);
    }
}

void wn_cmd_expand_triangles(VkCommandBuffer cmd, const wn_expansion *e)
{
    launch(cmd, e, WN_KERNEL_TRIANGLE_TEST, e->workgroups);
    step(cmd, e, WN_KERNEL_TRIANGLE_COUNT, wn_ledger_chunks(e->context));
    write_commands(cmd, e);
    launch(cmd, e, WN_KERNEL_TRIANGLE_INDICES, e->workgroups);
}
