// Moves a run's items to their places for one digit, a tile at a time, keeping their order.
#ifndef WINNOW_INTERNAL_SCATTER_GLSL
#define WINNOW_INTERNAL_SCATTER_GLSL

#include "internal/workgroup.glsl"

const uint BATCH = 3; // Items that a thread holds.
const uint TILE = BATCH * THREADS;

const uint NARROW_DIGITS = THREADS < WN_MAX_NARROW_DIGITS ? THREADS : WN_MAX_NARROW_DIGITS;

// While a narrow pass ranks a tile, the table has a row for each subgroup. Then it has the tile's keys
// and values.
#define BORROWED_WORDS LARGER(SUBGROUPS * NARROW_DIGITS, 2 * TILE)
#define PLACE(subgroup, digit) table[(subgroup) * NARROW_DIGITS + (digit)]

#include "internal/tally.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

shared uint digit_firsts[NARROW_DIGITS];
shared uint tile_to_output[NARROW_DIGITS];

// A subgroup holds consecutive items.
void load_batch(WnItems source, uint first, uint end, out WnItem batch[BATCH])
{
    [[unroll]] for (uint b = 0; b < BATCH; b++) {
        uint at = first + (gl_SubgroupID * BATCH + b) * LANES + LANE;
        batch[b] = WnItem(WN_NO_KEY, 0);
        if (at < end) {
            batch[b] = wn_load_item(source, at);
        }
    }
}

// The items of one step of a batch that have the same digit.
struct Peers {
    uint digit;
    uint earlier;
    uint count; // For the first of them, and 0 for the rest.
};

void match_digits(WnItem batch[BATCH], out Peers peers[BATCH])
{
    uvec4 lanes[BATCH];
    [[unroll]] for (uint b = 0; b < BATCH; b++) {
        lanes[b] = subgroupBallot(batch[b].key != WN_NO_KEY);
    }
    for (uint bit = pass.shift; bit < pass.shift + pass.bits; bit++) {
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            bool set = (batch[b].key & 1u << bit) != 0;
            lanes[b] &= subgroupBallot(set) ^ uvec4(set ? 0u : ~0u);
        }
    }
    [[unroll]] for (uint b = 0; b < BATCH; b++) {
        uint earlier = count_earlier_lanes(lanes[b]);
        bool leads = earlier == 0 && batch[b].key != WN_NO_KEY;
        peers[b] = Peers(digit_of(batch[b].key, pass), earlier, leads ? count_lanes(lanes[b]) : 0);
    }
}

// Gives each of the subgroup's items the next number for its digit, counting on in a row of the table.
// Out of its turn, it only passes the barriers.
void take_numbers(Peers peers[BATCH], uint row, bool has_turn, inout uint numbers[BATCH])
{
    [[unroll]] for (uint b = 0; b < BATCH; b++) {
        subgroupBarrier();
        uint first = has_turn ? PLACE(row, peers[b].digit) : 0;
        subgroupBarrier();
        if (has_turn && peers[b].count != 0) {
            PLACE(row, peers[b].digit) = first + peers[b].count;
        }
        numbers[b] = has_turn ? first + peers[b].earlier : numbers[b];
    }
}

// Finds each item's place in the output. The table's one row has where each digit goes on there, and
// the run has `left` items from this tile on.
void place_in_turns(Peers peers[BATCH], out uint places[BATCH], uint left)
{
    uint turns = min(divide_up(left, BATCH * LANES), SUBGROUPS);
    for (uint turn = 0; turn < turns; turn++) {
        barrier();
        // Lavapipe 26 takes a subgroup's barrier for the workgroup's, so there all must come to it.
        if (turn == gl_SubgroupID || LANES < 32) {
            take_numbers(peers, 0, LANES >= 32 || turn == gl_SubgroupID, places);
        }
    }
}

// Makes each PLACE the sum over earlier subgroups, and returns the tile's count of digit THREAD.
uint sum_places()
{
    uint count = 0;
    barrier();
    if (THREAD < 1u << pass.bits) {
        [[unroll]] for (uint s = 0; s < SUBGROUPS; s++) {
            uint own = PLACE(s, THREAD);
            PLACE(s, THREAD) = count;
            count += own;
        }
    }
    return count;
}

// Likewise for a narrow pass. `next` is where digit THREAD goes on.
//
// A write that fills only part of a cache sector costs several whole ones. With `gather`, the items
// first change threads through shared memory, so that neighbours write neighbours.
void place_at_once(inout WnItem batch[BATCH], Peers peers[BATCH], out uint places[BATCH], inout uint next, bool gather)
{
    barrier();
    for (uint digit = LANE; digit < 1u << pass.bits; digit += LANES) {
        PLACE(gl_SubgroupID, digit) = 0;
    }
    take_numbers(peers, gl_SubgroupID, true, places);
    uint count = sum_places();
    uint in_tile = 0;
    uint first = next;
    if (gather) {
        first = workgroup_prefix(count, in_tile);
    }
    if (THREAD < NARROW_DIGITS) {
        digit_firsts[THREAD] = first;
        tile_to_output[THREAD] = next - first;
    }
    next += count;
    barrier();
    [[unroll]] for (uint b = 0; b < BATCH; b++) {
        places[b] += digit_firsts[peers[b].digit] + PLACE(gl_SubgroupID, peers[b].digit);
    }
    if (!gather) {
        return;
    }

    barrier();
    [[unroll]] for (uint b = 0; b < BATCH; b++) {
        if (batch[b].key != WN_NO_KEY) {
            table[places[b]] = batch[b].key;
            table[TILE + places[b]] = batch[b].value;
        }
    }
    barrier();
    [[unroll]] for (uint b = 0; b < BATCH; b++) {
        uint i = b * THREADS + THREAD;
        batch[b] = WnItem(i < in_tile ? table[i] : WN_NO_KEY, table[TILE + i]);
        places[b] = i + tile_to_output[digit_of(batch[b].key, pass)];
    }
}

void scatter(WnSort sort, bool values_only)
{
    WnRun run = wn_load_run(sort.runs, share.workgroup * WN_RUN_COPIES);
    WnItems source = source_of(sort, pass);
    WnItems target =
        WnItems((pass.flags & WN_SORT_FROM_BACK) != 0 ? uvec2(sort.front) : uvec2(sort.back));
    WnWords values = sort.values;
    bool apart = values_only || (pass.flags & WN_SORT_APART) != 0;
    uint capacity = apart ? sort.value_capacity : ~0u;
    if (is_rehearsal(pass)) {
        run = WnRun(0, 1);
        capacity = 0;
    }
    uint start = apart ? first_value(sort, pass) : 0;

    WnItem ahead[BATCH];
    load_batch(source, run.first, run.end, ahead);
    uint items = read_tallies(sort, pass, start);
    uint next = table[THREAD];
    if (share.workgroup == 0 && THREAD == 0) {
        sort.state.at[WN_SORT_ITEM_COUNT] = items;
    }

    // With few items or few digits, the partial writes cost less than avoiding them.
    bool gather = items > (1u << 16) && pass.bits > 3;
    for (uint first = run.first; first < run.end; first += TILE) {
        WnItem batch[BATCH] = ahead;
        load_batch(source, first + TILE, run.end, ahead);
        uint places[BATCH];
        Peers peers[BATCH];
        match_digits(batch, peers);
        if (1u << pass.bits <= NARROW_DIGITS) {
            place_at_once(batch, peers, places, next, gather);
        } else {
            place_in_turns(peers, places, run.end - first);
        }
        [[unroll]] for (uint b = 0; b < BATCH; b++) {
            bool kept = batch[b].key != WN_NO_KEY && places[b] < capacity;
            if (kept && apart) {
                values.at[places[b]] = batch[b].value;
            } else if (kept) {
                wn_store_item(target, places[b], batch[b]);
            }
            if (apart && !values_only && batch[b].key != WN_NO_KEY) {
                WnWords(uvec2(target)).at[places[b] - start] = batch[b].key;
            }
        }
    }
    zero_spent_sums(sort, pass);
}

#endif
