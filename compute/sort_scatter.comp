#version 460
// Moves each stream's items to their places for one digit, keeping their order.

#include "internal/tally.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

const uint BATCH = 4; // Loads in flight for each lane.

// The place of this lane's item: after the stream's earlier items with the same digit.
uint take_place(uint digit, bool present)
{
    uvec4 peers = subgroupBallot(present);
    for (uint bit = 0; bit < pass.bits; bit++) {
        bool set = (digit >> bit & 1) != 0;
        peers &= subgroupBallot(set) ^ uvec4(set ? 0u : ~0u);
    }
    uint rank = subgroupBallotExclusiveBitCount(peers);
    uint first = stream_digits[gl_SubgroupID][digit];
    subgroupBarrier();
    if (present && rank == 0) {
        stream_digits[gl_SubgroupID][digit] = first + subgroupBallotBitCount(peers);
    }
    subgroupBarrier();
    return first + rank;
}

void main()
{
    WnSort sort = sort_of(pass);
    WnRun stream = sort.streams.at[STREAM];
    WnItems source = source_of(sort, pass);
    WnItems target =
        WnItems((pass.flags & WN_SORT_FROM_BACK) != 0 ? uvec2(sort.front) : uvec2(sort.back));
    WnWords values = sort.values;
    uint capacity = sort.value_capacity;

    uint digits = 1u << pass.bits;
    for (uint digit = LANE; digit < digits; digit += LANES) {
        stream_digits[gl_SubgroupID][digit] = sort.stream_rows.at[(STREAM << pass.bits) + digit];
    }
    uint earlier, items;
    uint first = read_tallies(sort, pass, gl_WorkGroupID.x, earlier, items).first + earlier;
    if (THREAD < digits) {
        [[unroll]] for (uint s = 0; s < SUBGROUPS; s++) {
            stream_digits[s][THREAD] += first;
        }
    }
    barrier();
    if (gl_WorkGroupID.x == 0 && THREAD == 0) {
        sort.state.at[WN_SORT_ITEM_COUNT] = items;
    }

    for (uint at = stream.first; at < stream.end; at += BATCH * LANES) {
        WnItem batch[BATCH];
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            batch[b] = source.at[min(at + b * LANES + LANE, stream.end - 1)];
        }
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            if (at + b * LANES >= stream.end) {
                break;
            }
            bool present = at + b * LANES + LANE < stream.end;
            uint place = take_place(digit_of(batch[b].key, pass), present);
            if ((pass.flags & WN_SORT_VALUES_ONLY) == 0) {
                if (present) {
                    target.at[place] = batch[b];
                }
            } else if (present && place < capacity) {
                values.at[place] = batch[b].value;
            }
        }
    }
    if (gl_SubgroupID == SUBGROUPS - 1) {
        release_tallies(sort, pass);
    }
}
