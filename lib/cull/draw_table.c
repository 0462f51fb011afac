/* Lays out the ranges of a view's draw list, and their commands. It does nothing for each draw. */
#include "cull/view.h"

_Static_assert((int)WN_TABLE_ARRAYS <= WN_STORE_ARRAYS && (int)WN_SORTED_ARRAYS <= WN_STORE_ARRAYS,
               "each fits a store");

enum { WORD_SIZE = sizeof(uint32_t) };

/* A page, as a range of the GPU's. An expanded one shows as two: its own commands, and whole draws.
 */
typedef struct cut {
    const wn_shelf *shelf;
    const wn_draw_state *state;
    const wn_page *page;
    uint32_t first_draw, length; /* Among the records of its kind. */
    uint32_t room;               /* Of an expanded one, in commands. */
    uint32_t first_word;
    uint16_t kind, command_words; /* Its shelf's, which is seldom in the cache. */
} cut;

typedef struct layout {
    const wn_view *view;
    const wn_pool *pools;
    wn_draw_table *table;
    cut *cuts;
} layout;

static bool is_expanded(const cut *c)
{
    return c->kind == WN_DRAWS_EXPANDED;
}

static bool is_sorted(const cut *c)
{
    return c->kind == WN_DRAWS_SORTED;
}

/* The late phase may draw a part whole for its own instances, and for the early ones. */
static uint32_t first_command_word(const cut *c)
{
    return c->first_word + WN_VIEW_WORDS + wn_round_up(WN_SETS * c->length * WN_INDEXED_WORDS, 8);
}

static void share_out_room(const layout *l)
{
    cut *const end = l->cuts + l->table->range_count;
    uint64_t total_weight = 0;
    for (const cut *c = l->cuts; c < end; c++) {
        total_weight += is_expanded(c) ? c->page->weight : 0;
    }
    uint64_t total = 0;
    for (cut *c = l->cuts; c < end; c++) {
        if (is_expanded(c) && c->state->grain != WN_GRAIN_MESH_TASKS) {
            c->room = wn_commands_wanted(l->view, c->state->batch, c->page->weight, total_weight);
            total += c->room;
        }
    }
    const uint64_t limit = wn_command_limit(l->view);
    const uint32_t tasks = WN_MAX(l->pools[0].room.meshlets, l->pools[1].room.meshlets);
    for (cut *c = l->cuts; c < end; c++) {
        c->room = total > limit ? (uint32_t)(c->room * limit / total) : c->room;
        if (c->state->grain == WN_GRAIN_MESH_TASKS) {
            c->room = wn_divide_up(tasks, WN_TASKS_A_COMMAND);
        }
    }
}

static wn_result cut_ranges(layout *l)
{
    const wn_host *host = &l->view->context->host;
    const wn_draw_list *list = &l->view->draws;
    wn_draw_table *table = l->table;
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        table->range_count += list->shelves[i]->page_count;
    }
    WN_CHECK(host, table->range_count <= WN_MAX_RANGES, WN_ERROR_LIMIT,
             "the ranges that the view's batches and index buffers make must not pass "
             "WN_MAX_RANGES");
    cut *c = l->cuts = wn_allocate(host, table->range_count, sizeof *l->cuts);
    if (!c) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        const wn_shelf *shelf = list->shelves[i];
        for (uint32_t p = 0; p < shelf->page_count; p++, c++) {
            *c = (cut){.shelf = shelf,
                       .state = &shelf->state,
                       .page = &shelf->pages[p],
                       .first_draw = shelf->room.first + p * WN_PAGE,
                       .length = WN_MIN(shelf->count - p * WN_PAGE, (uint32_t)WN_PAGE),
                       .kind = (uint16_t)shelf->kind,
                       .command_words = (uint16_t)wn_command_words(&shelf->state)};
            table->expanded_range_count += is_expanded(c);
        }
        table->batch_count = shelf->state.batch + 1;
    }
    table->expanded_draw_count = list->records[WN_DRAWS_EXPANDED].end;
    if (table->expanded_range_count > 0) {
        share_out_room(l);
    }
    return WN_OK;
}

static wn_result allocate(const layout *l)
{
    wn_context *context = l->view->context;
    wn_draw_table *table = l->table;
    VkDeviceSize words = 0;
    VkDeviceSize expanded_words = 0;
    for (cut *c = l->cuts; c < l->cuts + table->range_count; c++) {
        c->first_word = (uint32_t)(is_expanded(c) ? expanded_words : words);
        if (is_expanded(c)) {
            expanded_words += first_command_word(c) - c->first_word;
            expanded_words += (VkDeviceSize)wn_round_up(c->room, 4) * WN_COMMAND_WORDS;
        } else if (!is_sorted(c)) {
            words += (VkDeviceSize)c->length * c->command_words;
        }
    }
    const size_t sets = wn_set_count(l->view);
    const VkDeviceSize segments = (VkDeviceSize)table->expanded_draw_count * WN_SETS;
    wn_span *arrays = table->arrays;
    arrays[WN_TABLE_RANGES].size = wn_gpu_range_count(table) * sizeof(WnRange);
    for (int kind = 0; kind < WN_DRAW_KINDS; kind++) {
        arrays[WN_TABLE_DRAWS + kind].size = l->view->draws.records[kind].end * sizeof(WnDraw);
    }
    arrays[WN_TABLE_EXPANDED_RANGES].size = table->expanded_range_count * sizeof(WnExpandedRange);
    arrays[WN_TABLE_EXPANDED_DRAWS].size = table->expanded_draw_count * sizeof(WnExpandedDraw);
    arrays[WN_TABLE_SEGMENTS].size =
        (segments + (VkDeviceSize)table->sorted.draw_count * WN_SETS) * sizeof(WnSegment);
    arrays[WN_TABLE_SEGMENT_LEDGER].size = wn_ledger_size(segments);
    for (size_t set = 0; set < sets; set++) {
        arrays[WN_TABLE_COUNTS + set].size = (VkDeviceSize)wn_gpu_range_count(table) * WORD_SIZE;
        arrays[WN_TABLE_COMMANDS + set].size = words * WORD_SIZE;
        arrays[WN_TABLE_EXPANDED_WORDS + set].size = expanded_words * WORD_SIZE;
    }
    WN_TRY(wn_store_fit(context, WN_BUFFER_INDIRECT, "view commands", arrays, WN_TABLE_ARRAYS,
                        &table->store));
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, arrays[WN_TABLE_RANGES].size,
                                 &table->staged_ranges));
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, arrays[WN_TABLE_EXPANDED_RANGES].size,
                                 &table->staged_expanded_ranges));

    const size_t shown =
        (size_t)table->range_count + table->expanded_range_count + table->sorted.slice_count;
    size_t capacity = 0;
    WN_TRY(WN_RESERVE(&context->host, table->ranges, capacity, WN_MAX(sets * shown, 1)));
    table->batches = wn_allocate(&context->host, table->batch_count, sizeof *table->batches);
    return table->batches ? WN_OK : WN_ERROR_OUT_OF_MEMORY;
}

static void stage(const layout *l)
{
    const wn_draw_table *table = l->table;
    const wn_span *draws = &table->arrays[WN_TABLE_DRAWS];
    WnRange *ranges = table->staged_ranges.mapped;
    WnExpandedRange *expanded = table->staged_expanded_ranges.mapped;
    ranges[0] = (WnRange){.command_words = WN_PLAIN_WORDS};
    for (const cut *c = l->cuts; c < l->cuts + table->range_count; c++) {
        const VkDeviceSize before = (draws[c->kind].offset - draws->offset) / sizeof(WnDraw);
        const uint32_t first = (uint32_t)before + c->first_draw;
        if (is_expanded(c)) {
            *ranges++ = (WnRange){first, c->length, c->first_draw, 0};
            expanded[c->page->number] =
                (WnExpandedRange){.first_draw = c->first_draw,
                                  .draw_count = c->length,
                                  .first_word = c->first_word,
                                  .first_command_word = first_command_word(c),
                                  .room = c->room,
                                  .grain = c->state->grain,
                                  .batch = c->state->batch};
        } else if (is_sorted(c)) { /* Their segments come last. */
            *ranges++ = (WnRange){first, c->length, table->expanded_draw_count + c->first_draw, 0};
        } else {
            *ranges++ = (WnRange){first, c->length, c->first_word, c->command_words};
        }
    }
}

/* Returns the place after those that it wrote. */
static wn_range *show_range(const layout *l, const cut *c, uint32_t set, wn_range *out)
{
    if (is_sorted(c)) {
        const bool is_first = c->page == c->shelf->pages;
        return is_first ? wn_show_sorted_range(&l->table->sorted, c->shelf, set, out) : out;
    }
    const wn_span *arrays = l->table->arrays;
    wn_range *whole = out + is_expanded(c);
    *whole = (wn_range){0};
    whole->facing = c->state->facing;
    whole->address = wn_view_address(l->view);
    whole->indices = c->state->indices;
    whole->stride = c->command_words * WORD_SIZE;
    whole->max_count = c->length * (is_expanded(c) ? set + 1 : 1);
    const VkDeviceSize whole_words = (VkDeviceSize)whole->max_count * c->command_words;
    if (!is_expanded(c)) {
        whole->commands = wn_words_at(arrays[WN_TABLE_COMMANDS + set], c->first_word, whole_words);
        whole->count = wn_words_at(arrays[WN_TABLE_COUNTS + set], (VkDeviceSize)(c - l->cuts), 1);
        return out + 1;
    }
    const wn_span words = arrays[WN_TABLE_EXPANDED_WORDS + set];
    const wn_span header = wn_words_at(words, c->first_word, WN_VIEW_WORDS);
    whole->commands = wn_words_at(words, c->first_word + WN_VIEW_WORDS, whole_words);
    whole->count = wn_subspan(header, offsetof(WnView, whole_count), WORD_SIZE);

    wn_range fine = *whole;
    fine.grain = c->state->grain;
    fine.indices = c->state->piece_indices;
    fine.loses_back_faces = c->state->loses_back_faces;
    fine.address = header.address;
    fine.stride = WN_COMMAND_WORDS * WORD_SIZE;
    fine.max_count = c->room;
    fine.commands =
        wn_words_at(words, first_command_word(c), (VkDeviceSize)c->room * WN_COMMAND_WORDS);
    fine.count = wn_subspan(header, offsetof(WnView, count), WORD_SIZE);
    if (fine.grain == WN_GRAIN_TRIANGLES) {
        fine.indices = (wn_index_binding){.buffer = l->pools[set].arrays[WN_POOL_INDICES].buffer,
                                          .type = VK_INDEX_TYPE_UINT32};
    } else if (fine.grain == WN_GRAIN_MESH_TASKS) {
        fine.indices = (wn_index_binding){0};
        fine.count = (wn_span){0};
    }
    out[0] = fine;
    return out + 2;
}

static void show(const layout *l)
{
    wn_draw_table *table = l->table;
    const cut *const end = l->cuts + table->range_count;
    wn_range *next = table->ranges;
    for (const cut *first = l->cuts, *c = first; first < end; first = c) {
        wn_batch_ranges *batch = &table->batches[first->state->batch];
        batch->first = (uint32_t)(next - table->ranges);
        for (; c < end && c->state->batch == first->state->batch; c++) {
            next = show_range(l, c, WN_FIRST_SET, next);
            batch->up_to[WN_FIRST_SET] = (uint32_t)(next - table->ranges) - batch->first;
            batch->writing_depth =
                c->state->late_only ? batch->writing_depth : batch->up_to[WN_FIRST_SET];
        }
        for (const cut *again = first; l->view->desc.occlusion && again < c; again++) {
            next = show_range(l, again, WN_LATE_SET, next);
        }
        batch->up_to[WN_LATE_SET] = (uint32_t)(next - table->ranges) - batch->first;
    }
}

static wn_result lay_out(layout *l)
{
    WN_TRY(cut_ranges(l));
    WN_TRY(wn_sorted_table_create(l->view, &l->table->sorted));
    WN_TRY(allocate(l));
    stage(l);
    show(l);
    return wn_stage_draw_records(l->view, &l->table->staged_draws);
}

wn_result wn_draw_table_create(const wn_view *view, const wn_pool pools[WN_SETS],
                               wn_draw_table *out)
{
    *out = (wn_draw_table){.store = view->table.store,
                           .list_version = view->draws.version,
                           .demand_version = view->demand.version};
    layout l = {.view = view, .pools = pools, .table = out};
    const wn_result result = lay_out(&l);
    wn_free(&view->context->host, l.cuts);
    return result;
}

void wn_cmd_adopt_draw_table(VkCommandBuffer cmd, wn_view *view, const wn_draw_table *fresh)
{
    const wn_context *context = view->context;
    wn_draw_table table = *fresh;
    const wn_span *arrays = table.arrays;
    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    if (table.store.is_new) {
        wn_cmd_init_ledger(cmd, context, arrays[WN_TABLE_SEGMENT_LEDGER]);
    }
    wn_cmd_adopt_store(cmd, &table.store, &view->table.store, WN_TABLE_KEPT);
    wn_cmd_init_sorted_table(cmd, view, &table.sorted);
    wn_draw_table_discard(&context->host, &view->table);
    view->table = table;

    wn_cmd_copy(cmd, context, table.staged_ranges.span, arrays[WN_TABLE_RANGES]);
    wn_cmd_copy(cmd, context, table.staged_expanded_ranges.span, arrays[WN_TABLE_EXPANDED_RANGES]);
    wn_cmd_write_draw_records(cmd, view, &table.staged_draws);
    /* No cull writes the segments of a gap, and being empty is what hides its records. */
    wn_cmd_clear(cmd, context, arrays[WN_TABLE_SEGMENTS]);
}

void wn_draw_table_discard(const wn_host *host, const wn_draw_table *table)
{
    wn_store_discard(&table->store);
    wn_store_discard(&table->sorted.store);
    wn_free(host, table->ranges);
    wn_free(host, table->batches);
    wn_free(host, table->sorted.ranges);
}
