/* Lays out a view's sorted ranges. Each has room for every instance of its meshes, so nothing is
 * ever dropped, and a few panes of glass in a large scene cost a few entries. */
#include "cull/draw_list.h"

#include <string.h>

enum { WORD_SIZE = sizeof(uint32_t) };

static const wn_listed_draw *draws_of(const wn_sorted_range *range, const wn_listed_draw *all)
{
    return all + range->first_listed;
}

/* Whether they can share a command. A guise has its base's parts, but may have another batch. */
static bool same_part(const wn_listed_draw *a, const wn_listed_draw *b)
{
    return a->part == b->part && a->mesh == b->mesh;
}

/* Grouping cuts long ranges short. An order cannot be cut, so this joins them again. */
static void find_ranges(const wn_listed_draw *draws, uint32_t count, wn_sorted_table *table)
{
    for (uint32_t i = 0, report = 0, length; i < count; i += length, report++) {
        const wn_listed_draw *first = &draws[i];
        length = wn_range_length(first, count - i);
        if (first->order == WN_ORDER_ANY) {
            continue;
        }
        if (i == 0 || !wn_same_state(first - 1, first)) {
            table->ranges[table->range_count++] =
                (wn_sorted_range){.gpu = {.first_draw = table->draw_count,
                                          .command_words = wn_command_words(first),
                                          .late_only = first->late_only,
                                          .report = report},
                                  .first_listed = i,
                                  .batch = first->batch};
        }
        table->ranges[table->range_count - 1].gpu.draw_count += length;
        table->draw_count += length;
    }
}

/* An instance has a key for each part of one LOD. Draws come by mesh, LOD and part. */
static uint64_t most_keys(const wn_view *view, const wn_listed_draw *draws, uint32_t count)
{
    uint64_t keys = 0;
    uint32_t of_lod = 0;
    uint32_t of_mesh = 0;
    uint32_t of_any = 0;
    for (const wn_listed_draw *d = draws; d < draws + count; d++) {
        const bool new_mesh = d == draws || d->mesh != d[-1].mesh;
        of_mesh = new_mesh ? 0 : of_mesh;
        of_lod = new_mesh || d->lod != d[-1].lod ? 1 : of_lod + (d->part != d[-1].part);
        keys += of_lod > of_mesh ? d->mesh->instance_room : 0;
        of_mesh = WN_MAX(of_mesh, of_lod);
        of_any = WN_MAX(of_any, of_lod);
    }
    const uint64_t capacity = view->desc.capacity;
    return WN_MAX(capacity > 0 ? WN_MIN(keys, capacity * of_any) : keys, 1);
}

/* The pipeline can go on culling faces until some instance is mirrored. */
static wn_facing facing_of(const wn_listed_draw *draws, uint32_t count)
{
    bool any_mirrored = false;
    for (uint32_t i = 0; i < count; i++) {
        any_mirrored |= draws[i].mirrored;
    }
    return draws->facing == WN_FACING_MIXED && !any_mirrored ? WN_FACING_NORMAL : draws->facing;
}

static uint32_t word_count(const wn_sorted_range *range)
{
    return range->gpu.slice_count + range->most_commands * range->gpu.command_words;
}

static wn_result measure(const wn_view *view, const wn_listed_draw *all, wn_sorted_table *table)
{
    const uint32_t most_at_once = view->context->properties.limits.maxDrawIndirectCount;
    uint32_t words = 0;
    for (wn_sorted_range *r = table->ranges; r < table->ranges + table->range_count; r++) {
        const wn_listed_draw *draws = draws_of(r, all);
        const uint64_t keys = most_keys(view, draws, r->gpu.draw_count);
        WN_CHECK(&view->context->host, table->room + keys <= WN_MAX_SORTED_PARTS, WN_ERROR_LIMIT,
                 "the parts that the view's sorted batches could hold must not pass "
                 "WN_MAX_SORTED_PARTS: give the view a capacity");
        const bool has_late_set = view->desc.occlusion && !r->gpu.late_only;
        table->room += (uint32_t)keys;
        table->early_room += has_late_set ? (uint32_t)keys : 0;

        r->facing = facing_of(draws, r->gpu.draw_count);
        r->most_commands = same_part(draws, &draws[r->gpu.draw_count - 1]) ? 1 : (uint32_t)keys;
        r->gpu.slice_length = WN_MIN(r->most_commands, most_at_once);
        r->gpu.slice_count = wn_divide_up(r->most_commands, r->gpu.slice_length);
        table->slice_count += r->gpu.slice_count;
        r->gpu.first_word = words;
        r->gpu.words_between_sets = has_late_set ? word_count(r) : 0;
        words += r->gpu.words_between_sets + word_count(r);
    }
    table->arrays[WN_SORTED_WORDS].size = (VkDeviceSize)words * WORD_SIZE;
    return WN_OK;
}

static wn_result allocate(wn_context *context, wn_sorted_table *table)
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
    WN_TRY(wn_arrays_allocate(context, WN_BUFFER_INDIRECT | WN_BUFFER_VERTEX, arrays,
                              WN_SORTED_ARRAYS, &table->buffer));
    wn_name_buffer(table->buffer, "view sorted batches");
    for (int i = 0; i < WN_SORTED_STAGED; i++) {
        WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, arrays[i].size, &table->staged[i]));
    }
    return WN_OK;
}

static void stage_draws(const wn_sorted_table *table, uint32_t range, const wn_listed_draw *draws)
{
    const WnSortedRange *gpu = &table->ranges[range].gpu;
    WnSortedDraw *staged = table->staged[WN_SORTED_DRAWS].mapped;
    for (uint32_t i = 0, first_of_part = 0; i < gpu->draw_count; i++) {
        const wn_part *part = &draws[i].part->draw;
        first_of_part = same_part(&draws[i], &draws[first_of_part]) ? first_of_part : i;
        WnSortedDraw draw = {.range = range,
                             .part = gpu->first_draw + first_of_part,
                             .batch = wn_batch_of(draws[i].mesh, draws[i].part),
                             .count = part->count,
                             .first = part->first,
                             .base_vertex = part->base_vertex,
                             .rough = draws->order == WN_ORDER_FRONT_TO_BACK,
                             .late_only = gpu->late_only};
        memcpy(draw.centre, draws[i].mesh->bounds.centre, sizeof draw.centre);
        staged[gpu->first_draw + i] = draw;
    }
}

static void stage(const wn_view *view, const wn_listed_draw *all, const wn_sorted_table *table)
{
    WnView *header = table->staged[WN_SORTED_HEADER].mapped;
    *header = (WnView){.scene = wn_scene_address(view->scene),
                       .list = table->arrays[WN_SORTED_LIST].address,
                       .records = table->arrays[WN_SORTED_BATCHES].address,
                       .source_triangles = wn_view_address(view)}; /* Shaders load from it. */
    WnSortedRange *ranges = table->staged[WN_SORTED_RANGES].mapped;
    for (uint32_t i = 0; i < table->range_count; i++) {
        ranges[i] = table->ranges[i].gpu;
        stage_draws(table, i, draws_of(&table->ranges[i], all));
    }
}

wn_result wn_sorted_table_create(const wn_view *view, const wn_listed_draw *draws, uint32_t count,
                                 uint32_t most_ranges, wn_sorted_table *out)
{
    out->room_version = view->scene->room_version;
    out->ranges = wn_allocate(&view->context->host, most_ranges, sizeof *out->ranges);
    if (!out->ranges) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    find_ranges(draws, count, out);
    WN_TRY(measure(view, draws, out));
    WN_TRY(allocate(view->context, out));
    stage(view, draws, out);
    return WN_OK;
}

void wn_cmd_init_sorted_table(VkCommandBuffer cmd, const wn_context *context,
                              const wn_sorted_table *table)
{
    for (int i = 0; i < WN_SORTED_STAGED; i++) {
        wn_cmd_copy(cmd, context, table->staged[i].span, table->arrays[i]);
    }
    wn_cmd_clear(cmd, context, table->arrays[WN_SORTED_SEGMENT_LEDGER]);
}

void wn_sorted_table_destroy(wn_context *context, const wn_sorted_table *table)
{
    wn_buffer_destroy(table->buffer);
    wn_free(&context->host, table->ranges);
}

wn_span wn_sorted_words(const wn_sorted_table *table, const wn_sorted_range *range, uint32_t set)
{
    return wn_words_at(table->arrays[WN_SORTED_WORDS],
                       range->gpu.first_word + set * range->gpu.words_between_sets,
                       word_count(range));
}

wn_range *wn_show_sorted_range(const wn_sorted_table *table, const wn_sorted_range *range,
                               const wn_listed_draw *first, uint32_t set, wn_range *out)
{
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
                            .order = first->order,
                            .address = table->arrays[WN_SORTED_HEADER].address,
                            .list = table->arrays[WN_SORTED_LIST],
                            .indices = first->part->draw.indices,
                            .commands =
                                wn_words_at(words, gpu->slice_count + start * each, length * each),
                            .stride = gpu->command_words * WORD_SIZE,
                            .max_count = length,
                            .count = wn_words_at(words, slice, 1)};
    }
    return out;
}
