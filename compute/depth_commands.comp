#version 460
// Writes the sorted list, and a command for each run.

#include "internal/depth_runs.glsl"

#include "internal/command.glsl"

// Where the run that holds this thread's key ends. The subgroup has the keys from `first` on.
uint end_of_run(uint first, bool starts)
{
    uint beyond = next_run_from(first + LANES);
    uvec4 later = subgroupBallot(starts) & gl_SubgroupGtMask;
    return later != uvec4(0) ? first + subgroupBallotFindLSB(later) : beyond;
}

void main()
{
    WnWords list = push.sorted.list;
    WnWords batches = push.sorted.records;
    open_runs();
    uint count = runs.count;
    uint grid = gl_NumWorkGroups.x * THREADS;
    for (uint first = gl_WorkGroupID.x * THREADS + THREAD - LANE; first < count; first += grid) {
        uint i = min(first + LANE, count - 1);
        uvec4 key = load_key(push.keys, i);
        bool starts = starts_run(i) && i == first + LANE;
        WnSortedDraw draw = push.draws.at[part_of(key)];
        WnSortedRange range = push.ranges.at[range_of(key)];
        uint command = runs_before(i) - runs_before(keys_before(range.first_draw));
        WnRun run = WnRun(push.first_entry + i, push.first_entry + end_of_run(first, starts));
        if (i == first + LANE) {
            list.at[run.first] = entry_of(key);
            batches.at[run.first] = draw.batch;
        }
        if (starts) {
            uint at = first_word_of(range) + range.slice_count + command * range.command_words;
            write_command(push.words, at, range.command_words == 5,
                          WnDraw(0, draw.count, draw.first, draw.base_vertex), run);
        }
    }
}
