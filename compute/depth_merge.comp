#version 460
// Merges every WN_MERGE_WAYS sorted runs into one. Each key finds its rank in all of them by binary
// searches, side by side so that their loads overlap. Neighbours search alike, and share the loads.
//
// The CPU records merges enough for all the room. Those that the count does not call for end at once.

#include "internal/depth_keys.glsl"

void main()
{
    uint count = count_keys();
    if (push.merges_done >= merges_for(count)) {
        return;
    }
    uint from = start_of_keys(push.merges_done);
    uint run = THREADS << push.merges_done * WN_MERGE_BITS;
    FOR_EACH_ITEM(i, count) {
        uvec4 key = push.keys.at[from + i];
        uint first = i & -(run * WN_MERGE_WAYS);
        uint lesser[WN_MERGE_WAYS];
        [[unroll]] for (uint way = 0; way < WN_MERGE_WAYS; way++) {
            lesser[way] = 0;
        }
        for (uint left = run; left > 0; left /= 2) {
            uint step = (left + 1) / 2;
            [[unroll]] for (uint way = 0; way < WN_MERGE_WAYS; way++) {
                uint probe = first + way * run + lesser[way] + step - 1;
                bool is_lesser = precedes(push.keys.at[from + min(probe, count - 1)], key);
                lesser[way] += is_lesser && probe < count ? step : 0;
            }
        }
        uint place = first;
        [[unroll]] for (uint way = 0; way < WN_MERGE_WAYS; way++) {
            place += lesser[way];
        }
        push.keys.at[start_of_keys(push.merges_done + 1) + place] = key;
    }
}
