/* Lays out a view's sorted ranges. Each has room for every instance of its meshes, so nothing is
 * ever dropped, and a few panes of glass in a large scene cost a few entries. */
#include "cull/view.h"

enum { WORD_SIZE = sizeof(uint32_t) };

static uint64_t most_keys(const wn_view *view, const wn_shelf *shelf)
{
    uint64_t keys = 0;
    for (uint32_t p = 0; p < shelf->page_count; p++) {
        keys += shelf->pages[p].weight;
    }
    const uint64_t capacity = view->desc.capacity;
    return WN_MAX(capacity > 0 ? WN_MIN(keys, capacity * shelf->most_parts) : keys, 1);
}

/* The pipeline can go on culling faces until some instance is mirrored. */
static wn_facing facing_of(const wn_shelf *shelf)
{
    const wn_facing facing = shelf->state.facing;
    return facing == WN_FACING_MIXED && shelf->mirrored_count == 0 ? WN_FACING_NORMAL : facing;
}

static uint32_t word_count(const wn_sorted_range *range)
{
    return range->gpu.slice_count + range->most_commands * range->gpu.command_words;
}

/* `report` is the number of its first page among all of the view's. */
static wn_result add_range(const wn_view *view, const wn_shelf *shelf, uint32_t report,
                           wn_sorted_table *table)
{
    const uint64_t keys = most_keys(view, shelf);
    WN_CHECK(&view->context->host, table->room + keys <= WN_MAX_SORTED_PARTS, WN_ERROR_LIMIT,
             "the parts that the view's sorted batches could hold must not pass "
             "WN_MAX_SORTED_PARTS: give the view a capacity");
    const bool has_late_set = view->desc.occlusion && !shelf->state.late_only;
    table->room += (uint32_t)keys;
    table->early_room += has_late_set ? (uint32_t)keys : 0;

    wn_span *words = &table->arrays[WN_SORTED_WORDS];
    wn_sorted_range *r = &table->ranges[shelf->pages->number];
    *r = (wn_sorted_range){.gpu = {.first_word = (uint32_t)(words->size / WORD_SIZE),
                                   .first_draw = shelf->room.first,
                                   .draw_count = shelf->count,
                                   .command_words = wn_command_words(&shelf->state),
                                   .late_only = shelf->state.late_only,
                                   .report = report},
                           .batch = shelf->state.batch,
                           .most_commands = shelf->part_count == 1 ? 1 : (uint32_t)keys,
                           .facing = facing_of(shelf)};
    const uint32_t most_at_once = view->context->properties.limits.maxDrawIndirectCount;
    r->gpu.slice_length = WN_MIN(r->most_commands, most_at_once);
    r->gpu.slice_count = wn_divide_up(r->most_commands, r->gpu.slice_length);
    r->gpu.words_between_sets = has_late_set ? word_count(r) : 0;
    table->slice_count += r->gpu.slice_count;
    words->size += (VkDeviceSize)(r->gpu.words_between_sets + word_count(r)) * WORD_SIZE;
    return WN_OK;
}

static wn_result allocate(const wn_view *view, wn_sorted_table *table)
{
    const VkDeviceSize room = table->room;
    wn_span *arrays = table->arrays;
    arrays[WN_SORTED_HEADER].size = sizeof(WnView);
    arrays[WN_SORTED_RANGES].size = table->range_count * sizeof(WnSortedRange);
    arrays[WN_SORTED_DRAWS].size = table->draw_count * sizeof(WnSortedDraw);
    arrays[WN_SORTED_SEGMENT_LEDGER].size =
        wn_ledger_size((VkDeviceSize)table->draw_count * WN_SETS);
    arrays[WN_SORTED_RUN_LEDGER].size = wn_ledger_size(room);
    arrays[WN_SORTED_KEYS].size = 2 * room * WN_DEPTH_KEY_BYTES;
    arrays[WN_SORTED_LIST].size = (room + table->early_room) * WORD_SIZE;
    /* wn_first_triangle loads from a first record whatever the grain. */
    arrays[WN_SORTED_BATCHES].size = WN_MAX(room + table->early_room, WN_COMMAND_WORDS) * WORD_SIZE;
    WN_TRY(wn_store_fit(view->context, WN_BUFFER_INDIRECT | WN_BUFFER_VERTEX, "view sorted batches",
                        arrays, WN_SORTED_ARRAYS, &table->store));
    return wn_transient_allocate(view->context, WN_MEMORY_UPLOAD, arrays[WN_SORTED_RANGES].size,
                                 &table->staged_ranges);
}

wn_result wn_sorted_table_create(const wn_view *view, wn_sorted_table *out)
{
    const wn_draw_list *list = &view->draws;
    out->store = view->table.sorted.store;
    out->draw_count = list->records[WN_DRAWS_SORTED].end;
    out->range_count = (uint32_t)list->records[WN_DRAWS_SORTED].taken_count;
    if (out->range_count == 0) {
        return WN_OK;
    }
    out->ranges = wn_allocate(&view->context->host, out->range_count, sizeof *out->ranges);
    if (!out->ranges) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0, pages = 0; i < list->shelf_count;
         pages += list->shelves[i++]->page_count) {
        if (list->shelves[i]->kind == WN_DRAWS_SORTED) {
            WN_TRY(add_range(view, list->shelves[i], pages, out));
        }
    }
    WN_TRY(allocate(view, out));
    WnSortedRange *staged = out->staged_ranges.mapped;
    for (uint32_t i = 0; i < out->range_count; i++) {
        staged[i] = out->ranges[i].gpu;
    }
    return WN_OK;
}

void wn_cmd_init_sorted_table(VkCommandBuffer cmd, const wn_view *view, wn_sorted_table *table)
{
    const wn_context *context = view->context;
    const wn_span *arrays = table->arrays;
    if (table->store.is_new) {
        const WnView header = {.scene = wn_scene_address(view->scene),
                               .list = arrays[WN_SORTED_LIST].address,
                               .records = arrays[WN_SORTED_BATCHES].address,
                               .source_triangles = wn_view_address(view)}; /* Shaders load it. */
        context->vk.CmdUpdateBuffer(cmd, arrays[WN_SORTED_HEADER].buffer,
                                    arrays[WN_SORTED_HEADER].offset, sizeof header, &header);
        wn_cmd_init_ledger(cmd, context, arrays[WN_SORTED_SEGMENT_LEDGER]);
    }
    wn_cmd_adopt_store(cmd, &table->store, &view->table.sorted.store, WN_SORTED_KEPT);
    wn_cmd_copy(cmd, context, table->staged_ranges.span, arrays[WN_SORTED_RANGES]);
}

wn_span wn_sorted_words(const wn_sorted_table *table, const wn_sorted_range *range, uint32_t set)
{
    return wn_words_at(table->arrays[WN_SORTED_WORDS],
                       range->gpu.first_word + set * range->gpu.words_between_sets,
                       word_count(range));
}

wn_range *wn_show_sorted_range(const wn_sorted_table *table, const wn_shelf *shelf, uint32_t set,
                               wn_range *out)
{
    const wn_sorted_range *range = &table->ranges[shelf->pages->number];
    const WnSortedRange *gpu = &range->gpu;
    if (set == WN_LATE_SET && gpu->late_only) {
        return out;
    }
    const wn_span words = wn_sorted_words(table, range, set);
    const VkDeviceSize each = gpu->command_words;
    for (uint32_t slice = 0; slice < gpu->slice_count; slice++) {
        const uint32_t start = slice * gpu->slice_length;
        const uint32_t length = WN_MIN(gpu->slice_length, range->most_commands - start);
        *out++ = (wn_range){.facing = range->facing,
                            .order = shelf->state.order,
                            .address = table->arrays[WN_SORTED_HEADER].address,
                            .list = table->arrays[WN_SORTED_LIST],
                            .indices = shelf->state.indices,
                            .commands =
                                wn_words_at(words, gpu->slice_count + start * each, length * each),
                            .stride = gpu->command_words * WORD_SIZE,
                            .max_count = length,
                            .count = wn_words_at(words, slice, 1)};
    }
    return out;
}
