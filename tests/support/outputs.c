#include "support/outputs.h"

#include <string.h>
#include <winnow/layout.h>

typedef struct pending_range {
    uint32_t batch;
    wn_range range;
    const wn_readback *commands, *count;
} pending_range;

struct pending_outputs {
    fixture *fixture;
    const wn_view *view;
    uint64_t frame;
    const wn_readback *list; /* Null if it has no room. */
    uint32_t list_room;
    pending_range *ranges;
    uint32_t range_count;
    uint32_t command_room;
};

static uint32_t stride_of(const wn_range *range)
{
    if (range->grain != WN_GRAIN_INSTANCES) {
        return WN_COMMAND_WORDS * sizeof(uint32_t);
    }
    return range->indices.buffer ? sizeof(VkDrawIndexedIndirectCommand)
                                 : sizeof(VkDrawIndirectCommand);
}

static void request_range(pending_outputs *pending, uint32_t batch, const wn_range *range)
{
    const bool is_counted = range->grain != WN_GRAIN_MESH_TASKS;
    assert_int_equal(range->stride, stride_of(range));
    assert_in_range(range->max_count, range->grain == WN_GRAIN_INSTANCES,
                    pending->fixture->handles->properties.limits.maxDrawIndirectCount);
    assert_int_equal(range->commands.size, (VkDeviceSize)range->max_count * range->stride);
    assert_int_equal(range->count.size, is_counted * sizeof(uint32_t));
    if (range->max_count == 0) {
        return;
    }

    pending_range *added = &pending->ranges[pending->range_count++];
    *added = (pending_range){.batch = batch, .range = *range};
    added->commands = fixture_read_back(pending->fixture, range->commands);
    added->count = is_counted ? fixture_read_back(pending->fixture, range->count) : NULL;
    pending->command_room += range->max_count;
}

static uint32_t count_ranges(const wn_view *view)
{
    uint32_t total = 0;
    for (uint32_t batch = 0; batch < wn_view_batch_count(view); batch++) {
        uint32_t count;
        wn_view_ranges(view, batch, WN_PHASE_ALL, &count);
        total += count;
    }
    return total;
}

const pending_outputs *outputs_request(fixture *f, const wn_view *view)
{
    fixture_cmd(f);
    const wn_span list = wn_view_list(view);
    pending_outputs *pending = fixture_allocate(f, 1, sizeof *pending);
    *pending = (pending_outputs){.fixture = f,
                                 .view = view,
                                 .frame = f->frame,
                                 .list = list.size > 0 ? fixture_read_back(f, list) : NULL,
                                 .list_room = (uint32_t)(list.size / sizeof(uint32_t))};
    pending->ranges = fixture_allocate(f, count_ranges(view), sizeof *pending->ranges);
    for (uint32_t batch = 0; batch < wn_view_batch_count(view); batch++) {
        uint32_t count;
        const wn_range *ranges = wn_view_ranges(view, batch, WN_PHASE_ALL, &count);
        for (uint32_t i = 0; i < count; i++) {
            request_range(pending, batch, &ranges[i]);
        }
    }
    return pending;
}

static const void *arrived(const wn_readback *readback)
{
    const void *data = wn_readback_data(readback);
    assert_non_null(data);
    return data;
}

static command decode_command(const pending_range *from, const void *record)
{
    const wn_range *range = &from->range;
    if (range->indices.buffer) {
        const VkDrawIndexedIndirectCommand c = *(const VkDrawIndexedIndirectCommand *)record;
        return (command){from->batch,     range->facing,   range->indices,
                         c.indexCount,    c.firstIndex,    c.vertexOffset,
                         c.firstInstance, c.instanceCount, range->grain};
    }
    const VkDrawIndirectCommand c = *(const VkDrawIndirectCommand *)record;
    return (command){from->batch,     range->facing,   {0},         c.vertexCount, c.firstVertex, 0,
                     c.firstInstance, c.instanceCount, range->grain};
}

static void collect_tasks(const pending_range *from, outputs *o)
{
    const uint32_t *grid = arrived(from->commands);
    for (uint32_t i = 0; i < from->range.max_count; i++, grid += WN_COMMAND_WORDS) {
        const uint32_t tasks = grid[0] * grid[1] * grid[2];
        o->tasks += tasks;
        o->task_commands += tasks > 0;
    }
}

static void collect_range(const pending_range *from, bool unused_are_drawn, outputs *o)
{
    const uint8_t *records = arrived(from->commands);
    const uint32_t count = *(const uint32_t *)arrived(from->count);
    assert_in_range(count, 0, from->range.max_count);
    for (uint32_t i = 0; i < count; i++) {
        o->commands[o->command_count++] =
            decode_command(from, records + (size_t)i * from->range.stride);
    }
    for (size_t i = (size_t)count * from->range.stride;
         unused_are_drawn && i < from->range.commands.size; i++) {
        assert_int_equal(records[i], 0);
    }
}

outputs outputs_collect(const pending_outputs *pending)
{
    fixture *f = pending->fixture;
    outputs o = {.commands = fixture_allocate(f, pending->command_room, sizeof(command))};
    const bool counted = wn_context_features(f->context) & WN_FEATURE_DRAW_INDIRECT_COUNT;
    for (uint32_t i = 0; i < pending->range_count; i++) {
        if (pending->ranges[i].count) {
            collect_range(&pending->ranges[i], !counted, &o);
        } else {
            collect_tasks(&pending->ranges[i], &o);
        }
    }

    assert_ok(wn_view_get_stats(pending->view, &o.stats));
    assert_int_equal(o.stats.frame, pending->frame);

    o.list_length = o.stats.instances_drawn;
    assert_in_range(o.list_length, 0, pending->list_room);
    o.list = fixture_allocate(f, o.list_length, sizeof *o.list);
    if (o.list_length > 0) {
        memcpy(o.list, arrived(pending->list), o.list_length * sizeof *o.list);
    }
    return o;
}

outputs outputs_read(fixture *f, const wn_view *view)
{
    const pending_outputs *pending = outputs_request(f, view);
    fixture_finish(f);
    return outputs_collect(pending);
}

static uint32_t position_in_list(const outputs *o, wn_instance_id id)
{
    uint32_t i = 0;
    while (i < o->list_length && wn_list_entry_decode(o->list[i]).index != wn_instance_index(id)) {
        i++;
    }
    return i;
}

bool outputs_hold(const outputs *o, wn_instance_id id)
{
    return position_in_list(o, id) < o->list_length;
}

wn_list_entry outputs_entry(const outputs *o, wn_instance_id id)
{
    assert_true(outputs_hold(o, id));
    return wn_list_entry_decode(o->list[position_in_list(o, id)]);
}

int compare_commands(const void *a, const void *b)
{
#define MEMBERS(c)                                                                                 \
    {                                                                                              \
        (c)->first_instance, (c)->instance_count, (c)->batch, (c)->facing, (c)->count, (c)->first, \
            (uint64_t)(c)->base_vertex,                                                            \
            (c)->grain == WN_GRAIN_TRIANGLES ? 0 : (uint64_t)(c)->indices.buffer, (c)->grain,      \
            (c)->indices.offset, (c)->indices.type                                                 \
    }
    const uint64_t first[] = MEMBERS((const command *)a);
    const uint64_t second[] = MEMBERS((const command *)b);
#undef MEMBERS
    return memcmp(first, second, sizeof first);
}

bool outputs_equal(const outputs *a, const outputs *b)
{
    bool equal = a->list_length == b->list_length && a->command_count == b->command_count &&
                 a->tasks == b->tasks &&
                 memcmp(a->list, b->list, a->list_length * sizeof *a->list) == 0;
    for (uint32_t i = 0; equal && i < a->command_count; i++) {
        equal = compare_commands(&a->commands[i], &b->commands[i]) == 0;
    }
    return equal;
}
