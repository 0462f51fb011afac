#version 460
// Divides the items evenly into runs, and tallies their digits.

#include "internal/tally.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

const uint BATCH = 4; // Loads in flight for each thread.

void main()
{
    if (!take_share(pass, gl_WorkGroupID.x)) {
        return;
    }
    WnSort sort = sort_of(pass);
    WnItems items = source_of(sort, pass);
    uint count = sort.state.at[WN_SORT_ITEM_COUNT];
    WnRun run = own_part(count, divide_up(count, share.workgroups * THREADS) * THREADS);

    begin_tally();
    barrier();
    for (uint first = run.first + THREAD; first < run.end; first += BATCH * THREADS) {
        uint keys[BATCH];
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            keys[b] = wn_load_item(items, min(first + b * THREADS, run.end - 1)).key;
        }
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            if (first + b * THREADS < run.end) {
                tally(keys[b], pass);
            }
        }
    }
    end_tally(sort, pass, run);
}
