/* wn_cmd_cull: first all that can fail, then the recording, which cannot.
 *
 * With few enough buckets for one sort pass, a cull is two steps:
 *     cull | group
 * and otherwise:
 *     cull | scatter | count | scatter ... | spans | commands
 * Each view is a row of workgroups in the same dispatches. */
#include "cull/view.h"
#include "gpu/kernels.h"

#include <string.h>

typedef struct job {
    WnSort sort;
    WnCull cull;
} job;

_Static_assert(offsetof(job, cull) == WN_CULL_JOB_OFFSET, "the kernels find it there");
_Static_assert(sizeof(job) <= WN_JOB_STRIDE, "jobs do not overlap");
_Static_assert(sizeof(WnCullPush) <= WN_MAX_PUSH_BYTES, "every device takes the push constants");

/* What a view lacks for the scene as it is now. What it does not lack stays zeroed. */
typedef struct supplies {
    wn_draw_table table;
    wn_buffer *list;
    wn_sorter sorter;
    wn_report *report;
} supplies;

typedef struct cull {
    wn_context *context;
    const wn_published *scene;
    wn_view *const *views;
    uint32_t view_count;
    uint32_t key_bits;
    bool single_pass;
    wn_transient jobs;
} cull;

static wn_result check_views(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count)
{
    const wn_host *host = &views[0]->context->host;
    WN_REQUIRE(host, cmd, "cmd must not be null");
    WN_CHECK(host, view_count <= WN_MAX_VIEWS, WN_ERROR_LIMIT,
             "view_count (%u) must not pass WN_MAX_VIEWS", view_count);
    for (uint32_t i = 0; i < view_count; i++) {
        WN_REQUIRE(host, views[i], "views[%u] must not be null", i);
        WN_REQUIRE(host, views[i]->scene == views[0]->scene,
                   "views[%u] must be of the same scene as views[0]", i);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            WN_REQUIRE(host, views[i] != views[earlier], "views[%u] must differ from views[%u]", i,
                       earlier);
        }
        WN_CHECK(host, views[i]->has_camera, WN_ERROR_INVALID_OPERATION,
                 "views[%u] must be given a camera with wn_view_set_camera first", i);
    }
    WN_CHECK(host, views[0]->scene->published.mesh_version > 0, WN_ERROR_INVALID_OPERATION,
             "the scene must be updated with wn_cmd_update_scene before it is culled");
    return WN_OK;
}

static wn_result supply(const cull *c, wn_view *view, supplies *out)
{
    const wn_published *scene = c->scene;
    const wn_draw_table *table = &view->table;
    if (table->mesh_version != scene->mesh_version) {
        table = &out->table;
        WN_TRY(wn_draw_table_create(view, &out->table));
    }
    const uint32_t limit = view->desc.capacity > 0 ? view->desc.capacity : UINT32_MAX;
    const uint32_t capacity = WN_MIN(scene->instances.capacity, limit);
    if (wn_list_capacity(view->list) < capacity) {
        WN_TRY(wn_buffer_allocate(c->context, capacity * sizeof(uint32_t), WN_BUFFER_VERTEX,
                                  WN_MEMORY_DEVICE, &out->list));
    }
    if (view->sorter.capacity < scene->tree.capacity ||
        (!c->single_pass && !view->sorter.has_back)) {
        WN_TRY(wn_sorter_create(c->context, scene->tree.capacity, !c->single_pass, &out->sorter));
    }
    return wn_report_acquire(view, wn_gpu_range_count(table), &out->report);
}

static wn_result prepare(cull *c, supplies *fresh)
{
    for (uint32_t i = 0; i < c->view_count; i++) {
        WN_TRY(supply(c, c->views[i], &fresh[i]));
    }
    return wn_transient_allocate(c->context, WN_MEMORY_PARAMETERS,
                                 (VkDeviceSize)c->view_count * WN_JOB_STRIDE, &c->jobs);
}

static void discard(wn_context *context, const supplies *unused)
{
    wn_draw_table_destroy(context, &unused->table);
    wn_buffer_free(unused->list);
    wn_buffer_free(unused->sorter.buffer);
    wn_report_destroy(context, unused->report);
}

static void adopt(VkCommandBuffer cmd, wn_view *view, const supplies *fresh)
{
    wn_context *context = view->context;
    if (fresh->table.buffer) {
        wn_draw_table_destroy(context, &view->table);
        view->table = fresh->table;
        wn_cmd_copy(cmd, context, view->table.staged_ranges, view->table.arrays[WN_TABLE_RANGES]);
        wn_cmd_copy(cmd, context, view->table.staged_draws, view->table.arrays[WN_TABLE_DRAWS]);
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    }
    if (fresh->list) {
        wn_buffer_destroy(view->list);
        view->list = fresh->list;
        const WnView header = {wn_scene_address(view->scene), view->list->span.address};
        wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
        context->vk.CmdUpdateBuffer(cmd, view->header->span.buffer, 0, sizeof header, &header);
    }
    if (fresh->sorter.buffer) {
        wn_buffer_destroy(view->sorter.buffer);
        view->sorter = fresh->sorter;
        wn_cmd_clear(cmd, context, view->sorter.state);
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    }
    wn_report_push(view, fresh->report);
}

static void write_job(const cull *c, uint32_t index, uint32_t readers)
{
    const wn_view *view = c->views[index];
    const wn_span *arrays = view->table.arrays;
    job written = {
        .sort = view->sorter.job,
        .cull = {.frustum = view->frustum,
                 .origin = c->scene->origin,
                 .spans = arrays[WN_TABLE_SPANS].address,
                 .ranges = arrays[WN_TABLE_RANGES].address,
                 .draws = arrays[WN_TABLE_DRAWS].address,
                 .commands = arrays[WN_TABLE_COMMANDS].address,
                 .counts = arrays[WN_TABLE_COUNTS].address,
                 .reports = view->reports->ranges->span.address,
                 .range_count = wn_gpu_range_count(&view->table),
                 .zero_unused_commands = !(c->context->features & WN_FEATURE_DRAW_INDIRECT_COUNT)},
    };
    written.sort.values = view->list->span.address;
    written.sort.value_capacity = wn_list_capacity(view->list);
    written.sort.readers = readers;
    memcpy((char *)c->jobs.mapped + (size_t)index * WN_JOB_STRIDE, &written, sizeof written);
}

static void stamp(VkCommandBuffer cmd, const cull *c, uint32_t which)
{
    for (uint32_t i = 0; i < c->view_count; i++) {
        VkQueryPool pool = c->views[i]->reports->stamps;
        if (pool && which == WN_STAMP_START) {
            c->context->vk.CmdResetQueryPool(cmd, pool, 0, WN_STAMPS);
        }
        if (pool) {
            c->context->vk.CmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool,
                                             which);
        }
    }
}

static void record_walk(VkCommandBuffer cmd, const cull *c, WnSortPass pass)
{
    const wn_span *nodes = &c->scene->tree.arrays[WN_TREE_NODES];
    const WnCullPush push = {.pass = pass,
                             .instances = wn_instance_addresses(c->scene),
                             .lods = c->scene->meshes.arrays[WN_MESH_LODS].address,
                             .leaves = nodes[0].address,
                             .branches = nodes[1].address,
                             .trunks = nodes[2].address,
                             .trunk_count = wn_node_count(c->scene->slot_count, 2)};
    wn_cmd_kernel(cmd, c->context, WN_KERNEL_CULL, &push, sizeof push, pass.workgroups,
                  c->view_count);
}

/* After a frame of rendering, a kernel's code is as cold as its data, and a small cull spends a
 * tenth of its time fetching the second one's. Two idle workgroups do that during the walk. */
static void rehearse_grouping(VkCommandBuffer cmd, const wn_context *context, WnSortPass pass)
{
    pass.flags = WN_SORT_REHEARSAL;
    pass.workgroups = 1;
    wn_cmd_kernel(cmd, context, WN_KERNEL_GROUP, &pass, sizeof pass, 2, 1);
}

static void record(VkCommandBuffer cmd, const cull *c)
{
    const wn_context *context = c->context;
    const uint32_t rows = c->view_count;
    const uint32_t slots = wn_round_up(c->scene->slot_count, WN_SLOTS_PER_BRANCH);
    WnSortPass pass = wn_first_sort_pass(context, c->jobs.span.address, slots, c->key_bits);
    uint32_t range_groups = 0;
    for (uint32_t i = 0; i < rows; i++) {
        range_groups = WN_MAX(range_groups, wn_gpu_range_count(&c->views[i]->table));
    }
    const uint32_t readers = pass.workgroups + (c->single_pass ? range_groups : 0);
    for (uint32_t i = 0; i < rows; i++) {
        write_job(c, i, readers);
    }

    /* The walk writes only scratch memory, so it may overlap draws from the last outputs. */
    stamp(cmd, c, WN_STAMP_START);
    record_walk(cmd, c, pass);
    if (c->single_pass) {
        rehearse_grouping(cmd, context, pass);
    }
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    stamp(cmd, c, WN_STAMP_CULLED);

    if (c->single_pass) {
        wn_cmd_kernel(cmd, context, WN_KERNEL_GROUP, &pass, sizeof pass, readers, rows);
    } else {
        wn_cmd_sort(cmd, context, &pass, c->key_bits, rows, true);
        wn_cmd_kernel(cmd, context, WN_KERNEL_SPANS, &pass, sizeof pass, 2 * pass.workgroups, rows);
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        wn_cmd_kernel(cmd, context, WN_KERNEL_COMMANDS, &pass, sizeof pass, range_groups, rows);
    }
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
    stamp(cmd, c, WN_STAMP_END);
}

wn_result wn_cmd_cull(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count)
{
    if (view_count == 0) {
        return WN_OK;
    }
    if (!views || !views[0]) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    WN_TRY(check_views(cmd, views, view_count));
    cull c = {.context = views[0]->context,
              .scene = &views[0]->scene->published,
              .views = views,
              .view_count = view_count};
    c.key_bits = wn_bits_for(c.scene->bucket_count);
    c.single_pass = wn_sort_pass_count(c.context, c.key_bits) == 1;

    supplies fresh[WN_MAX_VIEWS];
    memset(fresh, 0, view_count * sizeof *fresh);
    const wn_result result = prepare(&c, fresh);
    for (uint32_t i = 0; i < view_count; i++) {
        if (result == WN_OK) {
            adopt(cmd, views[i], &fresh[i]);
        } else {
            discard(c.context, &fresh[i]);
        }
    }
    if (result == WN_OK) {
        record(cmd, &c);
    }
    return result;
}
