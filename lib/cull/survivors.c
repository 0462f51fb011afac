/* A batch's survivors on demand: mark | count | gather. */
#include "internal/survivors.h"
#include "cull/depth_sort.h"
#include "gpu/counter.h"
#include "gpu/kernels.h"

#include <winnow/survivors.h>

enum { MOST_WORKGROUPS_PER_COMMAND = 8 };

/* A batch that has been gathered before. */
typedef struct wn_gathered {
    struct wn_gathered *next;
    uint32_t batch;
    wn_buffer *entries;
    wn_buffer *scratch; /* A WnSurvivorTally, then the marks. */
} wn_gathered;

static void release(const wn_gathered *gathered)
{
    wn_buffer_destroy(gathered->entries);
    wn_buffer_destroy(gathered->scratch);
}

void wn_gathered_destroy(wn_context *context, wn_gathered *gathered)
{
    while (gathered) {
        wn_gathered *next = gathered->next;
        release(gathered);
        wn_free(&context->host, gathered);
        gathered = next;
    }
}

/* Leaves `gathered` as it was on failure. */
static wn_result grow(wn_context *context, wn_gathered *gathered, uint32_t capacity)
{
    const VkDeviceSize word = sizeof(uint32_t);
    const wn_buffer_desc entries = {.size = capacity * word,
                                    .usage = WN_BUFFER_APPEND | WN_BUFFER_VERTEX,
                                    .stride = sizeof(uint32_t)};
    const wn_buffer_desc scratch = {.size = sizeof(WnSurvivorTally) +
                                            wn_divide_up(capacity, 32) * word};
    wn_gathered grown = *gathered;
    WN_TRY(wn_buffer_create(context, &entries, &grown.entries));
    const wn_result result = wn_buffer_create(context, &scratch, &grown.scratch);
    if (result != WN_OK) {
        wn_buffer_free(grown.entries);
        return result;
    }
    release(gathered);
    *gathered = grown;
    return WN_OK;
}

static wn_result find_room(wn_view *view, uint32_t batch, wn_gathered **out)
{
    wn_gathered *gathered = view->gathered;
    while (gathered && gathered->batch != batch) {
        gathered = gathered->next;
    }
    if (!gathered) {
        gathered = wn_allocate(&view->context->host, 1, sizeof *gathered);
        if (!gathered) {
            return WN_ERROR_OUT_OF_MEMORY;
        }
        *gathered = (wn_gathered){.next = view->gathered, .batch = batch};
        view->gathered = gathered;
    }
    *out = gathered;
    const uint32_t capacity = wn_list_capacity(view->list);
    const bool fits = gathered->entries && wn_buffer_capacity(gathered->entries) >= capacity;
    return fits ? WN_OK : grow(view->context, gathered, capacity);
}

/* Their commands select from another list, so it goes by the segments that they were sorted from.
 */
static void mark_sorted(VkCommandBuffer cmd, const wn_view *view, const wn_sorted_range *range,
                        wn_phase phase, WnSurvivorsPush push, uint32_t workgroups)
{
    const WnSortedRange *gpu = &range->gpu;
    push.step = WN_SURVIVORS_MARK_SEGMENTS;
    for (uint32_t set = 0; set < WN_SETS; set++) {
        const bool drawn = wn_segments_drawn(view, phase) & WN_SEGMENTS_OF(set, gpu->late_only);
        for (uint32_t done = 0; drawn && done < gpu->draw_count; done += WN_MAX_DISPATCH) {
            const size_t segment = (size_t)(gpu->first_draw + done) * WN_SETS + set;
            push.commands = wn_sorted_segments(view) + segment * sizeof(WnSegment);
            wn_cmd_kernel(cmd, view->context, WN_KERNEL_SURVIVORS, &push, sizeof push, workgroups,
                          WN_MIN(gpu->draw_count - done, WN_MAX_DISPATCH));
        }
    }
}

static void record(VkCommandBuffer cmd, const wn_view *view, wn_phase phase,
                   const wn_gathered *gathered)
{
    const wn_context *context = view->context;
    const wn_span scratch = gathered->scratch->span;
    const wn_span counter = gathered->entries->counter->state->span;
    WnSurvivorsPush push = {.tally = scratch.address,
                            .marks = scratch.address + sizeof(WnSurvivorTally),
                            .list = wn_view_list(view).address,
                            .survivors = gathered->entries->span.address,
                            .counter = counter.address,
                            .commands = scratch.address, /* Never null: some drivers load anyway. */
                            .command_count = scratch.address,
                            .expanded = wn_view_address(view)};
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    wn_cmd_clear(cmd, context, scratch);
    wn_cmd_clear(cmd, context, counter);
    wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);

    const uint32_t words = wn_divide_up(wn_buffer_capacity(gathered->entries), 32);
    const uint32_t workgroups = wn_workgroups_for(context, words);
    const uint32_t row = WN_MIN(workgroups, MOST_WORKGROUPS_PER_COMMAND);
    const wn_sorted_table *sorted = &view->table.sorted;
    for (uint32_t i = 0; i < sorted->range_count; i++) {
        if (sorted->ranges[i].batch == gathered->batch) {
            mark_sorted(cmd, view, &sorted->ranges[i], phase, push, row);
        }
    }
    uint32_t range_count;
    const wn_range *ranges = wn_view_ranges(view, gathered->batch, phase, &range_count);
    for (uint32_t i = 0; i < range_count && ranges[i].order == WN_ORDER_ANY; i++) {
        if (ranges[i].grain != WN_GRAIN_INSTANCES) {
            push.step = WN_SURVIVORS_MARK_EXPANDED;
            push.expanded = ranges[i].address;
            wn_cmd_kernel(cmd, context, WN_KERNEL_SURVIVORS, &push, sizeof push,
                          view->pools[WN_FIRST_SET].workgroups, 1);
            continue;
        }
        push.step = WN_SURVIVORS_MARK;
        push.commands = ranges[i].commands.address;
        push.command_count = ranges[i].count.address;
        push.command_words = ranges[i].stride / (uint32_t)sizeof(uint32_t);
        wn_cmd_kernel(cmd, context, WN_KERNEL_SURVIVORS, &push, sizeof push, row,
                      ranges[i].max_count);
    }
    for (push.step = WN_SURVIVORS_COUNT; push.step <= WN_SURVIVORS_GATHER; push.step++) {
        wn_cmd_barrier(cmd, context, WN_BARRIER_INTERNAL);
        wn_cmd_kernel(cmd, context, WN_KERNEL_SURVIVORS, &push, sizeof push,
                      WN_MIN(workgroups, WN_MAX_SURVIVOR_CHUNKS), 1);
    }
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
}

wn_result wn_cmd_gather_survivors(VkCommandBuffer cmd, wn_view *view, uint32_t batch,
                                  wn_phase phase, wn_buffer **out)
{
    if (!view) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &view->context->host;
    WN_REQUIRE(host, cmd && out, "cmd and out must not be null");
    WN_CHECK(host, batch < WN_MAX_BATCHES, WN_ERROR_LIMIT,
             "batch (%u) must be below WN_MAX_BATCHES", batch);
    WN_TRY(wn_check_outputs(view, phase));
    WN_TRY(wn_kernel_load(view->context, WN_KERNEL_SURVIVORS));
    wn_gathered *gathered;
    WN_TRY(find_room(view, batch, &gathered));
    record(cmd, view, phase, gathered);
    gathered->entries->counter->has_value = true;
    *out = gathered->entries;
    return WN_OK;
}
