// For the kernels that write an expansion's outputs: what has room, who writes what, and the report.
#ifndef WINNOW_INTERNAL_OUTPUTS_GLSL
#define WINNOW_INTERNAL_OUTPUTS_GLSL

#include "internal/expansion.glsl"

Ledger segment_ledger, item_ledger, meshlet_ledger;
WnRoom room;

void open_ledgers()
{
    room = job.room;
    segment_ledger = open_ledger(job.segment_ledger);
    item_ledger = open_ledger(job.item_ledger);
    meshlet_ledger = open_ledger(job.meshlet_ledger);
}

uint first_item_of(uint draw)
{
    return sum_before(segment_ledger, draw * segments_a_draw()).x;
}

// Listed meshlets and commands of all earlier ranges.
uvec2 outputs_before(WnExpandedRange range)
{
    return sum_before(item_ledger, first_item_of(range.first_draw));
}

// Whether there is room for the outputs of the range's items before `end`. A visit that ends there
// is then drawn by them, and otherwise whole.
bool has_room(WnExpandedRange range, uint first_command, uint end)
{
    uvec2 outputs = sum_before(item_ledger, end);
    bool fits = end <= item_ledger.count && outputs.y - first_command <= range.room &&
                (range.grain == WN_GRAIN_OF_MESHLETS || outputs.x <= room.meshlets);
    return fits && (range.grain != WN_GRAIN_OF_TRIANGLES ||
                    sum_before(meshlet_ledger, outputs.x).x <= room.triangles);
}

uint end_of_visit(uint i, Item item, WnExpandedDraw draw)
{
    return i - item.bundle + bundles_of(draw);
}

// ---- A thread to each output of a tile, so that writes are even and neighbours ----

shared uint tile_starts[THREADS]; // The first output of each entry.

uint owner_of(uint n)
{
    uint owner = 0;
    [[unroll]] for (uint step = THREADS / 2; step > 0; step /= 2) {
        owner += tile_starts[owner + step] <= n ? step : 0;
    }
    return owner;
}

uint nth_set_bit(uint bits, uint n)
{
    uint position = 0;
    [[unroll]] for (uint step = 16; step > 0; step /= 2) {
        position += bitCount(bits << 32 - (position + step)) <= n ? step : 0;
    }
    return position;
}

// ---- The report ----

struct Drawn {
    uint meshlets;
    uint commands;
    uvec2 vertices;
};

Drawn drawn = Drawn(0, 0, uvec2(0)); // By this thread.

// Of the whole workgroup. Every thread must call it.
WnExpansionReport report_of_drawn()
{
    uvec2 counts;
    workgroup_prefix(uvec2(drawn.meshlets, drawn.commands), counts);
    uvec2 vertices = workgroup_wide_sum(drawn.vertices);
    return WnExpansionReport(counts.x, counts.y, vertices.x, vertices.y, 0, 0, 0, 0);
}

#endif
