#version 460
// Writes the sorted list, and a command for each run.

#include "internal/depth_keys.glsl"

#include "internal/command.glsl"

void write_run(uint first, uint count, WnSortedRange range, WnSortedDraw draw)
{
    uint run = runs_before(first);
    uint end = min(entry_holding(open_ledger(push.run_ledger), run + 1), count);
    uint command = run - runs_before(keys_before(range.first_draw));
    uint at = first_word_of(range) + range.slice_count + command * range.command_words;
    write_command(push.words, at, range.command_words == 5, WnDraw(0, draw.count, draw.first, draw.base_vertex),
                  WnRun(push.first_entry + first, push.first_entry + end));
}

void main()
{
    uint count = count_keys();
    WnWords list = push.sorted.list;
    WnWords batches = push.sorted.records;
    FOR_EACH_ITEM(i, count) {
        uvec4 key = load_key(push.keys, i);
        WnSortedDraw draw = push.draws.at[part_of(key)];
        list.at[push.first_entry + i] = entry_of(key);
        batches.at[push.first_entry + i] = draw.batch;
        if (starts_run(i)) {
            write_run(i, count, push.ranges.at[range_of(key)], draw);
        }
    }
}
