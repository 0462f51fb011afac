// Once the keys are sorted: runs of neighbours that draw the same part.
//
// Their ledger is left with each chunk's own sum, and its readers add those up for themselves. The
// fences that would let one workgroup do it take longer.
#ifndef WINNOW_INTERNAL_DEPTH_RUNS_GLSL
#define WINNOW_INTERNAL_DEPTH_RUNS_GLSL

#include "internal/depth_keys.glsl"

bool starts_run(uint i)
{
    uint earlier = part_of(load_key(push.keys, max(i, 1) - 1));
    return part_of(load_key(push.keys, i)) != earlier || i == 0;
}

uint first_word_of(WnSortedRange range)
{
    return range.first_word + push.set * range.words_between_sets;
}

Ledger runs;
shared uint runs_before_chunk[THREADS];

// Every thread must call it.
void open_runs()
{
    runs = open_ledger(push.run_ledger);
    uint own = runs.sums.before_chunk[min(THREAD, WN_LEDGER_CHUNKS - 1)].x;
    uint total;
    runs_before_chunk[THREAD] = workgroup_prefix(THREAD <= runs.count >> runs.chunk_shift ? own : 0, total);
    barrier();
}

uint runs_before(uint key)
{
    key = min(key, runs.count);
    return runs_before_chunk[key >> runs.chunk_shift] + runs.sums.before_entry[key].x;
}

// The first key from `key` on that starts a run, or the count. A whole subgroup asks, with steps that
// grow until they pass it and then shrink, so a near one costs one round of loads.
uint next_run_from(uint key)
{
    uint before = runs_before(key);
    for (uint step = 1; step > 0;) {
        uint probe = key + (LANE + 1) * step;
        uint passed = count_lanes(subgroupBallot(runs_before(probe) == before && probe <= runs.count));
        key += passed * step;
        step = passed == LANES ? step * LANES : step / LANES;
    }
    return min(key, runs.count);
}

#endif
