#version 460
// Merges every few sorted runs into one. A key searches several of the others at once, so that the
// loads overlap. Neighbours search alike, and share them.

#include "internal/depth_merging.glsl"

WnDepthKeys source;
uint ways, run;
WnRun first_span; // Loaded beside the count, as most views have no other range.

// The key's place in its own run, moved on by what comes before it in the others of its group.
uint place_of(uint own, uvec4 key)
{
    WnRun span = range_of(key) == 0 ? first_span : span_of(range_of(key));
    uint own_way = own / run % ways;
    uint group = (own / run - own_way) * run;
    uint place = own - own_way * run;
    for (uint done = 0; done + 1 < ways; done += WN_SEARCHES_AT_ONCE) {
        Search searches[WN_SEARCHES_AT_ONCE];
        [[unroll]] for (uint s = 0; s < WN_SEARCHES_AT_ONCE; s++) {
            uint way = done + s + uint(done + s >= own_way);
            uint first = min(group + way * run, span.end); // So that no probe passes the keys.
            searches[s] = open_search(first, run, span, own, key);
            place -= first;
        }
        for (uint step = first_step(run); step > 0; step /= 2) {
            uvec2 found[WN_SEARCHES_AT_ONCE];
            [[unroll]] for (uint s = 0; s < WN_SEARCHES_AT_ONCE; s++) {
                found[s] = source.at[uint(probe_of(searches[s], step))];
            }
            [[unroll]] for (uint s = 0; s < WN_SEARCHES_AT_ONCE; s++) {
                narrow(searches[s], probe_of(searches[s], step), found[s]);
            }
        }
        [[unroll]] for (uint s = 0; s < WN_SEARCHES_AT_ONCE; s++) {
            place += place_found(searches[s]);
        }
    }
    return place;
}

void main()
{
    uint count = count_keys();
    first_span = span_of(0);
    Schedule schedule = schedule_for(count);
    if (push.merges_done >= schedule.merges) {
        return;
    }
    ways = schedule.ways;
    run = THREADS;
    for (uint i = 0; i < push.merges_done; i++) {
        run *= ways;
    }
    uint merges_left = schedule.merges - push.merges_done;
    source = keys_with(merges_left);
    FOR_EACH_ITEM(i, count) {
        uvec4 key = load_key(source, i);
        store_key(keys_with(merges_left - 1), place_of(i, key), key);
    }
}
