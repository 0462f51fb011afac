#version 460
// Divides the items evenly into streams, and tallies their digits.

#include "internal/tally.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

const uint BATCH = 4; // Loads in flight for each lane.

void main()
{
    WnSort sort = sort_of(pass);
    WnItems items = source_of(sort, pass);
    uint count = sort.state.at[WN_SORT_ITEM_COUNT];
    uint share = divide_up(count, pass.workgroups * THREADS) * LANES;
    WnRun stream = WnRun(min(STREAM * share, count), min((STREAM + 1) * share, count));

    begin_tally();
    barrier();
    for (uint first = stream.first + LANE; first < stream.end; first += BATCH * LANES) {
        uint keys[BATCH];
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            keys[b] = items.at[min(first + b * LANES, stream.end - 1)].key;
        }
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            if (first + b * LANES < stream.end) {
                tally(keys[b], pass);
            }
        }
    }
    end_tally(sort, pass, stream);
}
