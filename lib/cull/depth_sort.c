/* Sorts the survivors of sorted batches; internal/depth_sort.h has the scheme.
 *
 *     [plan] | blocks | merge | merge ... | runs | commands, finish
 *
 * Several views share every barrier, with a dispatch each. */
#include "cull/depth_sort.h"

_Static_assert(sizeof(WnDepthSortPush) <= WN_MAX_PUSH_BYTES,
               "every device takes the push constants");
_Static_assert(WN_MAX_INSTANCES <= WN_ENTRY_INDEX_MASK, "a key has a next higher one");
_Static_assert(WN_MAX_RANGES <= WN_MAX_DISPATCH, "one dispatch finishes a view");

typedef struct job {
    WnDepthSortPush push;
    uint32_t most_keys; /* In this phase. */
    uint32_t range_count;
} job;

typedef struct depth_sort {
    wn_context *context;
    job jobs[WN_MAX_VIEWS];
    uint32_t job_count, most_merges;
} depth_sort;

wn_result wn_depth_sort_prepare(wn_view *const *views, uint32_t view_count)
{
    for (uint32_t i = 0; i < view_count; i++) {
        if (views[i]->sorts) {
            return wn_kernels_load(views[i]->context, WN_KERNEL_DEPTH_PLAN, WN_KERNEL_DEPTH_FINISH);
        }
    }
    return WN_OK;
}

uint32_t wn_segments_drawn(const wn_view *view, wn_phase phase)
{
    const uint32_t early = WN_SEGMENTS_OF(WN_FIRST_SET, false);
    uint32_t late = WN_SEGMENTS_OF(WN_FIRST_SET, true);
    if (view->reports->sets == WN_SETS) {
        late |= WN_SEGMENTS_OF(WN_LATE_SET, false) | WN_SEGMENTS_OF(WN_LATE_SET, true);
    }
    return (phase == WN_PHASE_LATE ? 0 : early) | (phase == WN_PHASE_EARLY ? 0 : late);
}

VkDeviceAddress wn_sorted_segments(const wn_view *view)
{
    return view->table.arrays[WN_TABLE_SEGMENTS].address +
           sizeof(WnSegment) * WN_SETS * view->table.expanded_draw_count;
}

/* Between the eyes, in stereo. */
static wn_vec4 eye_of(const wn_sight *sight)
{
    const wn_vec4 to_eye = sight->apex;
    const float *eye = sight->criteria.eye;
    const float offset = to_eye.x * eye[0] + to_eye.y * eye[1] + to_eye.z * eye[2];
    return to_eye.w != 0 ? to_eye : (wn_vec4){-to_eye.x, -to_eye.y, -to_eye.z, offset};
}

/* In the phase that the view has entered. */
static uint32_t most_keys_of(const wn_view *view)
{
    return view->awaits_late ? view->table.sorted.early_room : view->table.sorted.room;
}

static uint32_t merges_for(const wn_context *context, uint32_t keys)
{
    uint32_t merges = 0;
    for (uint32_t run = wn_workgroup_size(context); run < keys; run *= WN_MOST_MERGE_WAYS) {
        merges++;
    }
    return merges;
}

static job job_for(const wn_view *view, wn_phase phase)
{
    const wn_sorted_table *table = &view->table.sorted;
    const wn_span *arrays = table->arrays;
    const uint32_t set = wn_set_of(phase);
    const bool has_one_cull = !view->awaits_late && set == WN_FIRST_SET;
    return (job){.push = {.eye = eye_of(&view->sight),
                          .sorted = arrays[WN_SORTED_HEADER].address,
                          .list = view->list->span.address,
                          .segments = wn_sorted_segments(view),
                          .draws = arrays[WN_SORTED_DRAWS].address,
                          .ranges = arrays[WN_SORTED_RANGES].address,
                          .segment_ledger = arrays[WN_SORTED_SEGMENT_LEDGER].address,
                          .run_ledger = arrays[WN_SORTED_RUN_LEDGER].address,
                          .keys = arrays[WN_SORTED_KEYS].address,
                          .words = arrays[WN_SORTED_WORDS].address,
                          .reports = wn_range_reports(view->reports, set),
                          .draw_count = table->draw_count,
                          .room = table->room,
                          .first_entry = set == WN_LATE_SET ? table->early_room : 0,
                          .set = set,
                          .taken = wn_segments_drawn(view, has_one_cull ? WN_PHASE_ALL : phase),
                          .orthographic = view->sight.apex.w == 0,
                          .most_merges = merges_for(view->context, most_keys_of(view))},
                 .most_keys = most_keys_of(view),
                 .range_count = table->range_count};
}

/* For a device that draws every command, used or not. */
static void zero_commands(VkCommandBuffer cmd, const wn_view *view, const WnDepthSortPush *push)
{
    const wn_sorted_table *table = &view->table.sorted;
    for (const wn_sorted_range *r = table->ranges; r < table->ranges + table->range_count; r++) {
        if (push->taken & WN_SEGMENTS_OF(push->set, r->gpu.late_only)) {
            wn_cmd_clear(cmd, view->context, wn_sorted_words(table, r, push->set));
        }
    }
}

static bool needs_plan(const wn_context *context, const job *j)
{
    return !WN_PLANS_ALONE(j->push.draw_count, wn_workgroup_size(context));
}

static uint32_t workgroups_for(const wn_context *context, const job *j, wn_kernel kernel)
{
    switch (kernel) {
    case WN_KERNEL_DEPTH_PLAN:
        return !needs_plan(context, j)
                   ? 0
                   : WN_MIN(wn_workgroups_for(context, WN_SETS * j->push.draw_count + 1),
                            wn_ledger_chunks(context));
    case WN_KERNEL_DEPTH_RUNS:
        return WN_MIN(wn_workgroups_for(context, j->most_keys + 1), wn_ledger_chunks(context));
    case WN_KERNEL_DEPTH_FINISH:
        return j->range_count;
    default:
        return wn_sort_workgroups(context, j->most_keys);
    }
}

static void launch(VkCommandBuffer cmd, const depth_sort *s, wn_kernel kernel)
{
    for (const job *j = s->jobs; j < s->jobs + s->job_count; j++) {
        wn_cmd_kernel(cmd, s->context, kernel, &j->push, sizeof j->push,
                      workgroups_for(s->context, j, kernel), 1);
    }
}

static void step(VkCommandBuffer cmd, const depth_sort *s, wn_kernel kernel)
{
    wn_cmd_barrier(cmd, s->context, WN_BARRIER_INTERNAL);
    launch(cmd, s, kernel);
}

static void merge(VkCommandBuffer cmd, depth_sort *s)
{
    for (uint32_t done = 0; done < s->most_merges; done++) {
        for (uint32_t i = 0; i < s->job_count; i++) {
            s->jobs[i].push.merges_done = done;
        }
        step(cmd, s, WN_KERNEL_DEPTH_MERGE);
    }
}

void wn_cmd_depth_sort(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count,
                       wn_phase phase)
{
    depth_sort s; /* Not zeroed: views without sorted batches come by here too. */
    s.context = views[0]->context;
    s.job_count = s.most_merges = 0;
    bool any_needs_plan = false;
    for (uint32_t i = 0; i < view_count; i++) {
        if (most_keys_of(views[i]) == 0) {
            continue;
        }
        job *j = &s.jobs[s.job_count++];
        *j = job_for(views[i], phase);
        s.most_merges = WN_MAX(s.most_merges, j->push.most_merges);
        any_needs_plan |= needs_plan(s.context, j);
        if (!(s.context->features & WN_FEATURE_DRAW_INDIRECT_COUNT)) {
            zero_commands(cmd, views[i], &j->push);
        }
    }
    if (s.job_count > 0) {
        if (any_needs_plan) {
            step(cmd, &s, WN_KERNEL_DEPTH_PLAN);
        }
        step(cmd, &s, WN_KERNEL_DEPTH_BLOCKS);
        merge(cmd, &s);
        step(cmd, &s, WN_KERNEL_DEPTH_RUNS);
        step(cmd, &s, WN_KERNEL_DEPTH_FINISH);
        launch(cmd, &s, WN_KERNEL_DEPTH_COMMANDS);
    }
}
