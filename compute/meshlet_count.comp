#version 460
// Numbers each item's listed meshlets and commands.

#include "internal/expansion.glsl"
#include "internal/ledger_writer.glsl"

WnBundleItems items;
uint count;

uvec2 amounts_of(uint i)
{
    Item item = load_item(items, i);
    item.survivors = count > 0 ? item.survivors : 0;
    uint listed = item.grain == WN_GRAIN_OF_MESHLETS ? 0 : bitCount(item.survivors);
    return uvec2(listed, bitCount(command_starts(items, i, item)));
}

void main()
{
    load_job();
    items = job.items;
    count = min(total_of(open_ledger(job.segment_ledger)).x, job.room.items);
    write_ledger(job.item_ledger, count, ~0u);
}
