/* Lists every draw that a view could need, and cuts the list into ranges. */
#include "cull/view.h"

#include <stdlib.h>

typedef struct entry {
    const wn_part *part;
    uint32_t bucket;
    uint32_t batch;
    wn_facing facing;
    const wn_part *leader; /* The first part that is drawn in the same state. */
} entry;

#define ORDER_BY(field)                                                                            \
    if (a->field != b->field) {                                                                    \
        return (uint64_t)a->field < (uint64_t)b->field ? -1 : 1;                                   \
    }

static int compare_state(const entry *a, const entry *b)
{
    ORDER_BY(batch)
    ORDER_BY(part->no_depth_write)
    ORDER_BY(facing)
    ORDER_BY(part->indices.buffer)
    ORDER_BY(part->indices.type)
    return 0;
}

static int by_state(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    const int order = compare_state(a, b);
    return order != 0 ? order : (a->part > b->part) - (a->part < b->part);
}

static int by_leader(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    ORDER_BY(batch)
    ORDER_BY(part->no_depth_write)
    ORDER_BY(facing)
    ORDER_BY(leader)
    ORDER_BY(part)
    return 0;
}

/* Buffer handles differ from run to run, so they may group the entries but not order the groups. */
static void sort_entries(entry *entries, uint32_t count)
{
    qsort(entries, count, sizeof *entries, by_state);
    for (uint32_t i = 0; i < count; i++) {
        const bool follows = i > 0 && compare_state(&entries[i - 1], &entries[i]) == 0;
        entries[i].leader = follows ? entries[i - 1].leader : entries[i].part;
    }
    qsort(entries, count, sizeof *entries, by_leader);
}

/* Returns the new count. With NULL for `entries`, it only counts. */
static uint32_t list_mesh(const wn_view *view, const wn_mesh *mesh, wn_facing facing,
                          entry *entries, uint32_t count)
{
    for (uint32_t lod = 0; lod < mesh->lod_count; lod++) {
        for (uint32_t p = mesh->first_part[lod]; p < mesh->first_part[lod + 1]; p++) {
            const wn_part *part = &view->scene->parts[p];
            const bool mapped = part->batch < view->desc.batch_map_count;
            const uint32_t batch = mapped ? view->desc.batch_map[part->batch] : part->batch;
            if (batch != WN_NO_BATCH && entries) {
                entries[count] =
                    (entry){part, wn_bucket_of(mesh, lod, facing), batch, facing, NULL};
            }
            count += batch != WN_NO_BATCH;
        }
    }
    return count;
}

static uint32_t list_scene(const wn_view *view, entry *entries)
{
    const wn_facing last = view->desc.shadow ? WN_FACING_BOTH : WN_FACING_MIRRORED;
    uint32_t count = 0;
    for (uint32_t m = 0; m < view->scene->published.mesh_count; m++) {
        const wn_mesh *mesh = &view->scene->meshes[m];
        for (uint32_t facing = 0; facing <= last; facing++) {
            if (mesh->published_facings >> facing & 1U) {
                count = list_mesh(view, mesh, (wn_facing)facing, entries, count);
            }
        }
    }
    return count;
}

static uint32_t stride_of(const entry *e)
{
    return e->part->indices.buffer ? sizeof(VkDrawIndexedIndirectCommand)
                                   : sizeof(VkDrawIndirectCommand);
}

/* How many of the `count` entries at `first` make one range. */
static uint32_t range_length(const entry *first, uint32_t count)
{
    const uint32_t longest = WN_MIN(count, WN_MAX_RANGE_DRAWS);
    uint32_t length = 1;
    while (length < longest && compare_state(first, first + length) == 0) {
        length++;
    }
    return length;
}

static wn_result allocate(const wn_view *view, const entry *entries, uint32_t count,
                          wn_draw_table *table)
{
    wn_context *context = view->context;
    wn_span *arrays = table->arrays;
    VkDeviceSize command_bytes = 0;
    for (uint32_t i = 0, length; i < count; i += length) {
        length = range_length(&entries[i], count - i);
        table->range_count++;
        table->batch_count = entries[i].batch + 1;
        command_bytes += (VkDeviceSize)length * stride_of(&entries[i]);
    }
    WN_CHECK(
        &context->host, table->range_count <= WN_MAX_RANGES, WN_ERROR_LIMIT,
        "the view's batches and index buffers make %u ranges, which must not pass WN_MAX_RANGES",
        table->range_count);
    arrays[WN_TABLE_RANGES].size = wn_gpu_range_count(table) * sizeof(WnRange);
    arrays[WN_TABLE_DRAWS].size = count * sizeof(WnDraw);
    const size_t sets = wn_set_count(view);
    for (size_t set = 0; set < sets; set++) {
        arrays[WN_TABLE_COUNTS + set].size = wn_gpu_range_count(table) * sizeof(uint32_t);
        arrays[WN_TABLE_COMMANDS + set].size = command_bytes;
    }
    arrays[WN_TABLE_SPANS].size = view->scene->published.bucket_count * sizeof(WnRun);
    WN_TRY(
        wn_arrays_allocate(context, WN_BUFFER_INDIRECT, arrays, WN_TABLE_ARRAYS, &table->buffer));
    wn_name_buffer(table->buffer, "view commands");

    table->ranges = wn_allocate(&context->host, sets * table->range_count, sizeof *table->ranges);
    if (table->ranges) {
        table->batches = wn_allocate(&context->host, table->batch_count, sizeof *table->batches);
    }
    return table->batches ? WN_OK : WN_ERROR_OUT_OF_MEMORY;
}

/* Follows each batch's ranges with the same ones in the late set. */
static void add_late_set(wn_draw_table *table)
{
    const wn_span *commands = &table->arrays[WN_TABLE_COMMANDS];
    const wn_span *counts = &table->arrays[WN_TABLE_COUNTS];
    for (const wn_batch_ranges *b = table->batches; b < table->batches + table->batch_count; b++) {
        for (uint32_t r = b->first; r < b->first + b->per_set; r++) {
            wn_range late = table->ranges[r];
            late.commands = wn_subspan(commands[WN_LATE_SET],
                                       late.commands.offset - commands->offset, late.commands.size);
            late.count = wn_subspan(counts[WN_LATE_SET], late.count.offset - counts->offset,
                                    late.count.size);
            table->ranges[r + b->per_set] = late;
        }
    }
}

static wn_result fill(const wn_view *view, const entry *entries, uint32_t count,
                      wn_draw_table *table)
{
    wn_context *context = view->context;
    const wn_span *arrays = table->arrays;
    wn_transient staged_ranges;
    wn_transient staged_draws;
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, arrays[WN_TABLE_RANGES].size,
                                 &staged_ranges));
    WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, arrays[WN_TABLE_DRAWS].size,
                                 &staged_draws));
    table->staged_ranges = staged_ranges.span;
    table->staged_draws = staged_draws.span;

    WnDraw *draws = staged_draws.mapped;
    for (uint32_t i = 0; i < count; i++) {
        const wn_part *part = entries[i].part;
        draws[i] = (WnDraw){entries[i].bucket, part->count, part->first, part->base_vertex};
    }

    WnRange *ranges = staged_ranges.mapped;
    ranges[0] = (WnRange){0};
    uint32_t offset = 0;
    for (uint32_t i = 0, r = 0; i < count; r++) {
        const entry *first = &entries[i];
        const uint32_t length = range_length(first, count - i);
        const uint32_t size = length * stride_of(first);
        ranges[r] = (WnRange){i, length, offset / 4, first->part->indices.buffer != VK_NULL_HANDLE};
        wn_batch_ranges *batch = &table->batches[first->batch];
        batch->first = batch->per_set == 0 ? r * wn_set_count(view) : batch->first;
        batch->writing_depth += !first->part->no_depth_write;
        table->ranges[batch->first + batch->per_set++] = (wn_range){
            .facing = first->facing,
            .indices = first->part->indices,
            .commands = wn_subspan(arrays[WN_TABLE_COMMANDS], offset, size),
            .stride = stride_of(first),
            .max_count = length,
            .count = wn_subspan(arrays[WN_TABLE_COUNTS], r * sizeof(uint32_t), sizeof(uint32_t))};
        offset += size;
        i += length;
    }
    if (view->desc.occlusion) {
        add_late_set(table);
    }
    return WN_OK;
}

wn_result wn_draw_table_create(const wn_view *view, wn_draw_table *out)
{
    const wn_host *host = &view->context->host;
    *out = (wn_draw_table){.mesh_version = view->scene->published.mesh_version};
    const uint32_t count = list_scene(view, NULL);
    entry *entries = wn_allocate(host, count, sizeof *entries);
    if (!entries) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    list_scene(view, entries);
    sort_entries(entries, count);
    wn_result result = allocate(view, entries, count, out);
    if (result == WN_OK) {
        result = fill(view, entries, count, out);
    }
    wn_free(host, entries);
    return result;
}

void wn_draw_table_destroy(wn_context *context, const wn_draw_table *table)
{
    wn_buffer_destroy(table->buffer);
    wn_free(&context->host, table->ranges);
    wn_free(&context->host, table->batches);
}
