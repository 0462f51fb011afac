/* wn_cmd_cull. With few enough buckets for one sort pass, a cull is two steps:
 *     cull | group
 * and otherwise:
 *     cull | scatter | count | scatter ... | commands
 * Several views share every step, after a census that weighs them. Sorted batches and the finer
 * grains follow. */
#include "cull/depth_sort.h"
#include "cull/expand.h"

#include <string.h>

typedef struct job {
    WnSort sort;
    WnCull cull;
} job;

_Static_assert(offsetof(job, cull) == WN_CULL_JOB_OFFSET, "the kernels find it there");
_Static_assert(sizeof(job) <= WN_JOB_STRIDE, "jobs do not overlap");
_Static_assert(sizeof(WnCullPush) <= WN_MAX_PUSH_BYTES, "every device takes the push constants");
_Static_assert(WN_MAX_VIEWS <= WN_MAX_JOBS, "each view is a job");
_Static_assert(WN_MAX_GRID + WN_MAX_RANGES <= WN_MAX_DISPATCH, "one dispatch groups a view");

typedef struct cull {
    wn_context *context;
    const wn_published *scene;
    wn_phase phase;
    wn_view *views[WN_MAX_VIEWS]; /* Those that have work in this phase. */
    uint32_t view_count;
    uint32_t set;
    uint32_t variant; /* Of the walk. */
    wn_sort_plan sort;
    wn_transient jobs;
    wn_expansion expansion;
    uint32_t next_stamp;
} cull;

static wn_result plan(cull *c, wn_view *const *views, uint32_t view_count)
{
    static const uint32_t variants[] = {[WN_PHASE_EARLY] = WN_VARIANT_EARLY,
                                        [WN_PHASE_LATE] = WN_VARIANT_LATE,
                                        [WN_PHASE_AGAINST_DEPTH] = WN_VARIANT_LATE};
    for (uint32_t i = 0; i < view_count; i++) {
        WN_TRY(wn_check_phase(views[i], i, c->phase));
        if (c->phase != WN_PHASE_LATE || views[i]->desc.occlusion) {
            c->views[c->view_count++] = views[i];
            c->variant |= views[i]->sight.criteria.eye_count > 1 ? WN_VARIANT_STEREO : 0;
        }
    }
    c->variant |= variants[c->phase] | (c->view_count > 1 ? WN_VARIANT_SHARED_GRID : 0);
    wn_buffer *const *arrays = c->scene->instances.buffers;
    c->variant |= arrays[WN_INSTANCE_REMAINDERS] ? WN_VARIANT_REMAINDERS : 0;
    c->variant |=
        arrays[WN_INSTANCE_OWN_BOUNDS] && c->variant & WN_VARIANT_LATE ? WN_VARIANT_OWN_BOUNDS : 0;
    c->set = wn_set_of(c->phase);
    c->sort = wn_plan_short_sort(c->context, c->scene->bucket_count);
    return WN_OK;
}

static wn_result load_kernels(const cull *c)
{
    static const wn_kernel on_the_grid[] = {WN_KERNEL_GROUP, WN_KERNEL_SORT_COUNT,
                                            WN_KERNEL_SORT_SCATTER};
    if (c->view_count > 1) {
        WN_TRY(wn_kernel_load(c->context, wn_specialised(WN_KERNEL_CENSUS, c->variant)));
        for (size_t i = 0; i < WN_COUNT_OF(on_the_grid); i++) {
            WN_TRY(
                wn_kernel_load(c->context, wn_specialised(on_the_grid[i], WN_VARIANT_SHARED_GRID)));
        }
    } else {
        WN_TRY(wn_kernel_load(c->context, WN_KERNEL_GROUP));
    }
    WN_TRY(wn_kernel_load(c->context, WN_KERNEL_COMMANDS));
    return wn_kernel_load(c->context, wn_specialised(WN_KERNEL_CULL, c->variant));
}

/* All that can fail. It records the views' growth only once nothing can. */
static wn_result prepare(VkCommandBuffer cmd, cull *c)
{
    WN_TRY(load_kernels(c));
    WN_TRY(wn_depth_sort_prepare(c->views, c->view_count));
    WN_TRY(wn_expansion_prepare(c->views, c->view_count, &c->expansion));
    WN_TRY(wn_transient_allocate(c->context, WN_MEMORY_PARAMETERS,
                                 (VkDeviceSize)c->view_count * WN_JOB_STRIDE, &c->jobs));
    if (c->phase == WN_PHASE_LATE) {
        return WN_OK; /* The early phase saw the same scene. */
    }
    wn_supplies fresh[WN_MAX_VIEWS];
    memset(fresh, 0, c->view_count * sizeof *fresh);
    wn_result result = WN_OK;
    for (uint32_t i = 0; i < c->view_count && result == WN_OK; i++) {
        result = wn_supplies_gather(c->views[i], c->sort, &fresh[i]);
    }
    for (uint32_t i = 0; i < c->view_count; i++) {
        if (result == WN_OK) {
            wn_cmd_adopt_supplies(cmd, c->views[i], &fresh[i]);
        } else {
            wn_supplies_discard(c->context, &fresh[i]);
        }
    }
    return result;
}

static void write_job(cull *c, uint32_t index)
{
    wn_view *view = c->views[index];
    const wn_span *table = view->table.arrays;
    const wn_span *walk = view->walk.arrays;
    const uint32_t range_count = wn_gpu_range_count(&view->table);
    job written = {
        .sort = wn_sorter_next_job(&view->sorter, c->sort),
        .cull = {.criteria = view->sight.criteria,
                 .origin = c->scene->origin,
                 .leaf_history = walk[WN_WALK_LEAF_HISTORY].address,
                 .branch_history = walk[WN_WALK_BRANCH_HISTORY].address,
                 .visible_branches = walk[WN_WALK_BRANCHES].address,
                 .ranges = table[WN_TABLE_RANGES].address,
                 .draws = table[WN_TABLE_DRAWS].address,
                 .commands = table[WN_TABLE_COMMANDS + c->set].address,
                 .counts = table[WN_TABLE_COUNTS + c->set].address,
                 .reports = wn_range_reports(view->reports, c->set),
                 .segments = table[WN_TABLE_SEGMENTS].address + c->set * sizeof(WnSegment),
                 .remainders = wn_instance_array(c->scene, WN_INSTANCE_REMAINDERS),
                 .own_bounds = wn_instance_array(c->scene, WN_INSTANCE_OWN_BOUNDS),
                 .range_count = range_count,
                 .zero_unused_commands = !(c->context->features & WN_FEATURE_DRAW_INDIRECT_COUNT),
                 .frusta = {view->sight.frusta[0], view->sight.frusta[1]},
                 .pyramids = {view->pyramids[0].test, view->pyramids[1].test}},
    };
    written.sort.values = view->list->span.address;
    written.sort.value_capacity = wn_list_capacity(view->list);
    for (uint32_t eye = 0; eye < WN_EYES; eye++) {
        WnPyramid *pyramid = &written.cull.pyramids[eye];
        pyramid->texels = pyramid->texels ? pyramid->texels : written.sort.state; /* Never null. */
    }
    wn_enter_phase(view, c->phase, &written.cull);
    view->reports->sets = c->set + 1;
    const size_t offset = (size_t)index * WN_JOB_STRIDE;
    memcpy((char *)c->jobs.mapped + offset, &written, sizeof written);
    wn_expansion_add(&c->expansion, view, c->phase,
                     c->jobs.span.address + offset + WN_CULL_JOB_OFFSET);
}

/* Stages that were skipped end here too. */
static void stamp(VkCommandBuffer cmd, cull *c, uint32_t which)
{
    const wn_functions *vk = &c->context->vk;
    const uint32_t first_query = c->set * WN_STAMPS;
    for (uint32_t i = 0; i < c->view_count; i++) {
        VkQueryPool pool = c->views[i]->reports->stamps;
        if (pool && which == WN_STAMP_START) {
            vk->CmdResetQueryPool(cmd, pool, first_query, WN_STAMPS);
        }
        for (uint32_t s = c->next_stamp; pool && s <= which; s++) {
            vk->CmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, first_query + s);
        }
        if (pool && c->context->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
            /* Lavapipe takes a timestamp only at the next barrier. */
            wn_cmd_barrier(cmd, c->context, WN_BARRIER_INTERNAL);
        }
    }
    c->next_stamp = which + 1;
}

/* It writes nothing that a draw reads, so it may overlap draws from the last outputs. */
static void record_walk(VkCommandBuffer cmd, const cull *c, WnSortPass pass)
{
    const wn_span *nodes = &c->scene->tree.arrays[WN_TREE_NODES];
    const WnCullPush push = {.pass = pass,
                             .instances = wn_instance_addresses(c->scene),
                             .lods = c->scene->meshes.arrays[WN_MESH_LODS].address,
                             .leaves = nodes[0].address,
                             .branches = nodes[1].address,
                             .trunks = nodes[2].address,
                             .branch_count = wn_node_count(c->scene->slot_count, 1),
                             .mesh_capacity = c->scene->meshes.capacity};
    if (c->view_count > 1) {
        wn_cmd_kernel(cmd, c->context, wn_specialised(WN_KERNEL_CENSUS, c->variant), &push,
                      sizeof push, c->view_count, 1);
        wn_cmd_barrier(cmd, c->context, WN_BARRIER_INTERNAL);
    }
    wn_cmd_kernel(cmd, c->context, wn_specialised(WN_KERNEL_CULL, c->variant), &push, sizeof push,
                  pass.grid, 1);
}

/* After a frame of rendering, a kernel's code is as cold as its data, and a small cull would spend
 * a tenth of its time fetching that. Idle workgroups do so during an earlier step. */
static void rehearse(VkCommandBuffer cmd, const cull *c, wn_kernel kernel, WnSortPass pass,
                     uint32_t columns, uint32_t rows)
{
    if (c->phase != WN_PHASE_LATE) {
        pass.flags = WN_SORT_REHEARSAL;
        pass.workgroups = pass.grid = pass.job_count = 1;
        wn_cmd_kernel(cmd, c->context, kernel, &pass, sizeof pass, columns, rows);
    }
}

static void record_grouping(VkCommandBuffer cmd, const cull *c, WnSortPass pass,
                            uint32_t range_groups)
{
    const wn_context *context = c->context;
    if (c->sort.passes == 1) {
        wn_cmd_kernel(cmd, context, wn_sort_kernel(WN_KERNEL_GROUP, &pass), &pass, sizeof pass,
                      pass.job_count, wn_divide_up(pass.grid, pass.job_count) + range_groups);
        return;
    }
    for (uint32_t i = 0; i < c->sort.passes; i++) {
        pass.flags |= i + 1 == c->sort.passes ? WN_SORT_APART : 0;
        wn_cmd_sort_pass(cmd, context, &pass, c->sort.key_bits, i == 0);
        if (i == 0) {
            /* This fetches a large table of draws too. */
            rehearse(cmd, c, WN_KERNEL_COMMANDS, pass,
                     WN_MIN(range_groups, 4 * wn_workgroups_to_fill(context)), 1);
        }
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
    }
    wn_cmd_kernel(cmd, context, WN_KERNEL_COMMANDS, &pass, sizeof pass, range_groups,
                  c->view_count);
}

static void record_expansion(VkCommandBuffer cmd, cull *c)
{
    if (c->expansion.finest != WN_GRAIN_INSTANCES) {
        wn_cmd_barrier(cmd, c->context, WN_BARRIER_INTERNAL);
        stamp(cmd, c, WN_STAMP_GROUPED);
        wn_cmd_expand_meshlets(cmd, &c->expansion);
    }
    if (c->expansion.finest == WN_GRAIN_TRIANGLES) {
        wn_cmd_barrier(cmd, c->context, WN_BARRIER_INTERNAL);
        stamp(cmd, c, WN_STAMP_MESHLETS);
        wn_cmd_expand_triangles(cmd, &c->expansion);
    }
}

static void record(VkCommandBuffer cmd, cull *c)
{
    uint32_t range_groups = 0;
    for (uint32_t i = 0; i < c->view_count; i++) {
        range_groups = WN_MAX(range_groups, wn_gpu_range_count(&c->views[i]->table));
        write_job(c, i);
    }
    const uint32_t slots = wn_round_up(c->scene->slot_count, WN_SLOTS_PER_BRANCH);
    WnSortPass pass =
        wn_first_sort_pass(c->context, c->jobs.span.address, c->view_count, slots, c->sort);
    pass.shares = c->views[0]->walk.arrays[WN_WALK_SHARES].address;
    pass.flags = c->phase == WN_PHASE_LATE ? WN_SORT_APPEND : 0;

    stamp(cmd, c, WN_STAMP_START);
    record_walk(cmd, c, pass);
    if (c->sort.passes == 1) {
        /* One to scatter, and one for a range. */
        rehearse(cmd, c, wn_sort_kernel(WN_KERNEL_GROUP, &pass), pass, 1, 2);
    } else {
        rehearse(cmd, c, wn_sort_kernel(WN_KERNEL_SORT_SCATTER, &pass), pass, 1, 1);
    }
    wn_cmd_barrier(cmd, c->context, WN_BARRIER_ACQUIRE);
    stamp(cmd, c, WN_STAMP_CULLED);
    record_grouping(cmd, c, pass, range_groups);
    wn_cmd_depth_sort(cmd, c->views, c->view_count, c->phase);
    record_expansion(cmd, c);
    /* Reaching the host costs more, and the late phase does it for both. */
    const bool late_follows = c->phase == WN_PHASE_EARLY && c->views[0]->desc.occlusion;
    wn_cmd_barrier(cmd, c->context, late_follows ? WN_BARRIER_RELEASE_TO_GPU : WN_BARRIER_RELEASE);
    stamp(cmd, c, WN_STAMP_END);
}

wn_result wn_cmd_cull(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count,
                      wn_phase phase)
{
    if (view_count == 0) {
        return WN_OK;
    }
    WN_TRY(wn_check_views(cmd, views, view_count));
    cull c = {.context = views[0]->context, .scene = &views[0]->scene->published, .phase = phase};
    WN_TRY(plan(&c, views, view_count));
    if (c.view_count > 0) {
        WN_TRY(prepare(cmd, &c));
        wn_cmd_begin_label(cmd, c.context, phase == WN_PHASE_LATE ? "late cull" : "cull");
        record(cmd, &c);
        wn_cmd_end_label(cmd, c.context);
    }
    return WN_OK;
}
