/* Cuts a view's draws into ranges, and lays out their commands. */
#include "cull/draw_list.h"

enum { WORD_SIZE = sizeof(uint32_t) };

/* A range as the GPU sees it. An expanded one shows as two: its own commands, and whole draws. */
typedef struct cut {
    const wn_listed_draw *draws;
    uint32_t length;
    uint32_t room; /* Of an expanded one, in commands. */
    uint32_t first_draw, first_word;
    uint32_t first_expanded_draw, expanded_index;
    const wn_sorted_range *sorted; /* The one that starts with it, and may go on past it. */
} cut;

typedef struct layout {
    const wn_view *view;
    const wn_pool *pools;
    wn_draw_table *table;
    cut *cuts;
} layout;

static bool is_expanded(const cut *c)
{
    return c->draws->grain != WN_GRAIN_INSTANCES;
}

static bool is_sorted(const cut *c)
{
    return c->draws->order != WN_ORDER_ANY;
}

/* The late phase may draw a part whole for its own instances, and for the early ones. */
static uint32_t first_command_word(const cut *c)
{
    return c->first_word + WN_VIEW_WORDS + wn_round_up(WN_SETS * c->length * WN_INDEXED_WORDS, 8);
}

/* The most commands that one instance of each draw could take. */
static uint64_t weight_of(const cut *c)
{
    const uint32_t each =
        c->draws->grain == WN_GRAIN_MESHLETS ? 2 : WN_BUNDLE * WN_BUNDLES_A_COMMAND;
    uint64_t weight = 0;
    for (uint32_t i = 0; i < c->length; i++) {
        weight += wn_divide_up(c->draws[i].meshlet_count, each);
    }
    return c->draws->grain == WN_GRAIN_MESH_TASKS ? 0 : weight;
}

static void share_out_room(const layout *l)
{
    cut *const end = l->cuts + l->table->range_count;
    uint64_t total_weight = 0;
    for (const cut *c = l->cuts; c < end; c++) {
        total_weight += is_expanded(c) ? weight_of(c) : 0;
    }
    uint64_t total = 0;
    for (cut *c = l->cuts; c < end; c++) {
        if (is_expanded(c) && c->draws->grain != WN_GRAIN_MESH_TASKS) {
            c->room = wn_commands_wanted(l->view, c->draws->batch, weight_of(c), total_weight);
            total += c->room;
        }
    }
    const uint64_t limit = wn_command_limit(l->view);
    const uint32_t tasks = WN_MAX(l->pools[0].room.meshlets, l->pools[1].room.meshlets);
    for (cut *c = l->cuts; c < end; c++) {
        c->room = total > limit ? (uint32_t)(c->room * limit / total) : c->room;
        if (c->draws->grain == WN_GRAIN_MESH_TASKS) {
            c->room = wn_divide_up(tasks, WN_TASKS_A_COMMAND);
        }
    }
}

static wn_result cut_ranges(layout *l, const wn_listed_draw *draws, uint32_t count)
{
    const wn_host *host = &l->view->context->host;
    wn_draw_table *table = l->table;
    l->cuts = wn_allocate(host, WN_MIN(count, WN_MAX_RANGES), sizeof *l->cuts);
    if (!l->cuts) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < count;) {
        WN_CHECK(host, table->range_count < WN_MAX_RANGES, WN_ERROR_LIMIT,
                 "the ranges that the view's batches and index buffers make must not pass "
                 "WN_MAX_RANGES");
        cut *c = &l->cuts[table->range_count++];
        *c = (cut){.draws = &draws[i],
                   .length = wn_range_length(&draws[i], count - i),
                   .first_draw = i,
                   .first_expanded_draw = table->expanded_draw_count,
                   .expanded_index = table->expanded_range_count};
        table->expanded_range_count += is_expanded(c);
        table->expanded_draw_count += is_expanded(c) ? c->length : 0;
        table->batch_count = draws[i].batch + 1;
        i += c->length;
    }
    share_out_room(l);
    return WN_OK;
}

static wn_result join_sorted_cuts(const layout *l, const wn_listed_draw *draws, uint32_t count)
{
    wn_sorted_table *sorted = &l->table->sorted;
    uint32_t sorted_cuts = 0;
    for (const cut *c = l->cuts; c < l->cuts + l->table->range_count; c++) {
        sorted_cuts += is_sorted(c);
    }
    if (sorted_cuts > 0) {
        WN_TRY(wn_sorted_table_create(l->view, draws, count, sorted_cuts, sorted));
    }
    for (uint32_t i = 0; i < sorted->range_count; i++) {
        l->cuts[sorted->ranges[i].gpu.report].sorted = &sorted->ranges[i];
    }
    return WN_OK;
}

static wn_result allocate(const layout *l, uint32_t draw_count)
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
            words += (VkDeviceSize)c->length * wn_command_words(c->draws);
        }
    }
    const size_t sets = wn_set_count(l->view);
    const VkDeviceSize segments = (VkDeviceSize)table->expanded_draw_count * WN_SETS;
    wn_span *arrays = table->arrays;
    arrays[WN_TABLE_RANGES].size = wn_gpu_range_count(table) * sizeof(WnRange);
    arrays[WN_TABLE_DRAWS].size = draw_count * sizeof(WnDraw);
    arrays[WN_TABLE_EXPANDED_RANGES].size = table->expanded_range_count * sizeof(WnExpandedRange);
    arrays[WN_TABLE_EXPANDED_DRAWS].size = table->expanded_draw_count * sizeof(WnExpandedDraw);
    arrays[WN_TABLE_SEGMENTS].size =
        (segments + (VkDeviceSize)table->sorted.draw_count * WN_SETS) * sizeof(WnSegment);
    arrays[WN_TABLE_SEGMENT_LEDGER].size = segments > 0 ? wn_ledger_size(segments) : 0;
    for (size_t set = 0; set < sets; set++) {
        arrays[WN_TABLE_COUNTS + set].size = (VkDeviceSize)wn_gpu_range_count(table) * WORD_SIZE;
        arrays[WN_TABLE_COMMANDS + set].size = words * WORD_SIZE;
        arrays[WN_TABLE_EXPANDED_WORDS + set].size = expanded_words * WORD_SIZE;
    }
    WN_TRY(
        wn_arrays_allocate(context, WN_BUFFER_INDIRECT, arrays, WN_TABLE_ARRAYS, &table->buffer));
    wn_name_buffer(table->buffer, "view commands");
    for (int i = 0; i < WN_TABLE_STAGED; i++) {
        WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, arrays[i].size, &table->staged[i]));
    }

    const size_t shown =
        (size_t)table->range_count + table->expanded_range_count + table->sorted.slice_count;
    table->ranges = wn_allocate(&context->host, sets * shown, sizeof *table->ranges);
    if (table->ranges) {
        table->batches = wn_allocate(&context->host, table->batch_count, sizeof *table->batches);
    }
    return table->batches ? WN_OK : WN_ERROR_OUT_OF_MEMORY;
}

static void stage_expansion(const wn_draw_table *table, const cut *c)
{
    WnExpandedRange *ranges = table->staged[WN_TABLE_EXPANDED_RANGES].mapped;
    ranges[c->expanded_index] = (WnExpandedRange){.first_draw = c->first_expanded_draw,
                                                  .draw_count = c->length,
                                                  .first_word = c->first_word,
                                                  .first_command_word = first_command_word(c),
                                                  .room = c->room,
                                                  .grain = c->draws->grain,
                                                  .batch = c->draws->batch};
    WnExpandedDraw *draws = table->staged[WN_TABLE_EXPANDED_DRAWS].mapped;
    for (uint32_t i = 0; i < c->length; i++) {
        const wn_scene_part *part = c->draws[i].part;
        const wn_scene_part *pieces = c->draws[i].pieces;
        draws[c->first_expanded_draw + i] =
            (WnExpandedDraw){.first_bundle = pieces->first_bundle,
                             .meshlet_count = c->draws[i].meshlet_count,
                             .range = c->expanded_index,
                             .flags = (c->draws->loses_back_faces ? 0 : WN_DRAW_TWO_SIDED) |
                                      (part->draw.no_depth_write ? WN_DRAW_LATE_ONLY : 0),
                             .first_index = pieces->draw.first,
                             .base_vertex = pieces->draw.base_vertex,
                             .first_twin = pieces->first_twin,
                             .tolerated = part->tolerated,
                             .whole_first_index = part->draw.first,
                             .whole_index_count = part->draw.count,
                             .whole_base_vertex = part->draw.base_vertex,
                             .grain = c->draws->grain};
    }
}

static void stage(const layout *l)
{
    WnRange *ranges = l->table->staged[WN_TABLE_RANGES].mapped;
    WnDraw *draws = l->table->staged[WN_TABLE_DRAWS].mapped;
    uint32_t next_sorted = l->table->expanded_draw_count; /* Their segments come last. */
    ranges[0] = (WnRange){.command_words = WN_PLAIN_WORDS};
    for (const cut *c = l->cuts; c < l->cuts + l->table->range_count; c++) {
        for (uint32_t i = 0; i < c->length; i++) {
            const wn_part *part = &c->draws[i].part->draw;
            *draws++ = (WnDraw){c->draws[i].bucket, part->count, part->first, part->base_vertex};
        }
        if (is_expanded(c)) {
            *ranges++ = (WnRange){c->first_draw, c->length, c->first_expanded_draw, 0};
            stage_expansion(l->table, c);
        } else if (is_sorted(c)) {
            *ranges++ = (WnRange){c->first_draw, c->length, next_sorted, 0};
            next_sorted += c->length;
        } else {
            *ranges++ =
                (WnRange){c->first_draw, c->length, c->first_word, wn_command_words(c->draws)};
        }
    }
}

/* Returns the place after those that it wrote. */
static wn_range *show_range(const layout *l, const cut *c, uint32_t set, wn_range *out)
{
    if (is_sorted(c)) {
        return c->sorted ? wn_show_sorted_range(&l->table->sorted, c->sorted, c->draws, set, out)
                         : out;
    }
    const wn_span *arrays = l->table->arrays;
    wn_range whole = {.facing = c->draws->facing,
                      .address = wn_view_address(l->view),
                      .indices = c->draws->part->draw.indices,
                      .stride = wn_command_words(c->draws) * WORD_SIZE,
                      .max_count = c->length * (is_expanded(c) ? set + 1 : 1)};
    const VkDeviceSize whole_words = (VkDeviceSize)whole.max_count * wn_command_words(c->draws);
    if (!is_expanded(c)) {
        whole.commands = wn_words_at(arrays[WN_TABLE_COMMANDS + set], c->first_word, whole_words);
        whole.count = wn_words_at(arrays[WN_TABLE_COUNTS + set], (VkDeviceSize)(c - l->cuts), 1);
        *out = whole;
        return out + 1;
    }
    const wn_span words = arrays[WN_TABLE_EXPANDED_WORDS + set];
    const wn_span header = wn_words_at(words, c->first_word, WN_VIEW_WORDS);
    whole.commands = wn_words_at(words, c->first_word + WN_VIEW_WORDS, whole_words);
    whole.count = wn_subspan(header, offsetof(WnView, whole_count), WORD_SIZE);

    wn_range fine = whole;
    fine.grain = c->draws->grain;
    fine.indices = c->draws->pieces->draw.indices;
    fine.loses_back_faces = c->draws->loses_back_faces;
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
    out[1] = whole;
    return out + 2;
}

static void show(const layout *l)
{
    wn_draw_table *table = l->table;
    const cut *const end = l->cuts + table->range_count;
    wn_range *next = table->ranges;
    for (const cut *first = l->cuts, *c = first; first < end; first = c) {
        wn_batch_ranges *batch = &table->batches[first->draws->batch];
        batch->first = (uint32_t)(next - table->ranges);
        for (; c < end && c->draws->batch == first->draws->batch; c++) {
            next = show_range(l, c, WN_FIRST_SET, next);
            batch->up_to[WN_FIRST_SET] = (uint32_t)(next - table->ranges) - batch->first;
            batch->writing_depth =
                c->draws->late_only ? batch->writing_depth : batch->up_to[WN_FIRST_SET];
        }
        for (const cut *again = first; l->view->desc.occlusion && again < c; again++) {
            next = show_range(l, again, WN_LATE_SET, next);
        }
        batch->up_to[WN_LATE_SET] = (uint32_t)(next - table->ranges) - batch->first;
    }
}

static wn_result lay_out(layout *l, const wn_listed_draw *draws, uint32_t count)
{
    WN_TRY(cut_ranges(l, draws, count));
    WN_TRY(join_sorted_cuts(l, draws, count));
    WN_TRY(allocate(l, count));
    stage(l);
    show(l);
    return WN_OK;
}

wn_result wn_draw_table_create(const wn_view *view, const wn_pool pools[WN_SETS],
                               wn_draw_table *out)
{
    *out = (wn_draw_table){.mesh_version = view->scene->published.mesh_version,
                           .demand_version = view->demand.version};
    layout l = {.view = view, .pools = pools, .table = out};
    uint32_t count;
    wn_listed_draw *draws = wn_list_draws(view, &count);
    const wn_result result = draws ? lay_out(&l, draws, count) : WN_ERROR_OUT_OF_MEMORY;
    wn_free(&view->context->host, l.cuts);
    wn_free(&view->context->host, draws);
    return result;
}

void wn_cmd_init_draw_table(VkCommandBuffer cmd, const wn_context *context,
                            const wn_draw_table *table)
{
    for (int i = 0; i < WN_TABLE_STAGED; i++) {
        wn_cmd_copy(cmd, context, table->staged[i].span, table->arrays[i]);
    }
    wn_cmd_clear(cmd, context, table->arrays[WN_TABLE_SEGMENT_LEDGER]);
    if (table->sorted.buffer) {
        wn_cmd_init_sorted_table(cmd, context, &table->sorted);
    }
}

void wn_draw_table_destroy(wn_context *context, const wn_draw_table *table)
{
    wn_buffer_destroy(table->buffer);
    wn_free(&context->host, table->ranges);
    wn_free(&context->host, table->batches);
    wn_sorted_table_destroy(context, &table->sorted);
}
