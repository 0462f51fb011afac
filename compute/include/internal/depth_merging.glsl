// Merging by rank: a key's place among several sorted runs is the sum of the keys that come before
// it in each. Of equal keys, that is those in earlier runs.
//
// A range's keys start out together, and stay there. So a search keeps within that span, and ranges
// take no bits of a key.
#ifndef WINNOW_INTERNAL_DEPTH_MERGING_GLSL
#define WINNOW_INTERNAL_DEPTH_MERGING_GLSL

#include "internal/depth_keys.glsl"

// ---- How many merges, of how many ways ----

struct Schedule {
    uint ways;
    uint merges;
};

// The CPU records merges enough for all the room. Each way costs a search, so these take the fewest
// that will do, and any merges left over end at once.
Schedule schedule_for(uint count)
{
    Schedule schedule = Schedule(1, ~0u);
    while (schedule.merges > push.most_merges && schedule.ways < WN_MOST_MERGE_WAYS) {
        schedule = Schedule(schedule.ways + WN_SEARCHES_AT_ONCE, 0);
        for (uint run = THREADS; run < count; run *= schedule.ways) {
            schedule.merges++;
        }
    }
    return schedule;
}

// Each merge swaps two arrays, and the last ends in the first.
WnDepthKeys keys_with(uint merges_left)
{
    uint offset = merges_left % 2 * push.room * WN_DEPTH_KEY_BYTES;
    return WnDepthKeys(add_wide(uvec2(push.keys), uvec2(offset, 0)));
}

// ---- A binary search, in steps that halve ----

struct Search {
    int before; // The last place known to come before the key.
    int last;
    uvec2 bound;
};

// In the run from `first`, for the key at `own`. No index has every bit set, so nothing carries.
Search open_search(uint first, uint length, WnRun span, uint own, uvec4 key)
{
    uint start = clamp(span.first, first, first + length);
    uint end = clamp(span.end, start, first + length);
    return Search(int(start) - 1, int(end) - 1, order_of(key) + uvec2(first < own, 0));
}

uint first_step(uint length)
{
    return 1u << findMSB(length);
}

int probe_of(Search search, uint step)
{
    return min(search.before + int(step), search.last);
}

// No branch, which would keep one search's load waiting for another's.
void narrow(inout Search search, int probe, uvec2 found)
{
    bvec2 less = lessThan(found, search.bound);
    search.before = mix(search.before, probe, mix(less.y, less.x, found.y == search.bound.y));
}

uint place_found(Search search)
{
    return uint(search.before + 1);
}

#endif
