// Writing and reading the tallies of a sort pass; sort.h has the scheme.
#ifndef WINNOW_INTERNAL_TALLY_GLSL
#define WINNOW_INTERNAL_TALLY_GLSL

#include "internal/share.glsl"

// A word for each digit. A kernel that has another use for it defines how many words that takes.
#ifndef BORROWED_WORDS
#define BORROWED_WORDS 0
#endif
shared uint table[LARGER(WN_MAX_DIGITS_A_THREAD * THREADS, BORROWED_WORDS)];

WnItems source_of(WnSort sort, WnSortPass pass)
{
    return WnItems((pass.flags & WN_SORT_FROM_BACK) != 0 ? uvec2(sort.back) : uvec2(sort.front));
}

WnWords sums_of(WnSort sort, WnSortPass pass)
{
    return sort.sums[pass.flags & WN_SORT_FROM_BACK];
}

// Where the sort's values start.
uint first_value(WnSort sort, WnSortPass pass)
{
    return (pass.flags & WN_SORT_APPEND) != 0 ? sort.state.at[WN_SORT_EARLIER_VALUES] : 0;
}

uint digit_of(uint key, WnSortPass pass)
{
    return key >> pass.shift & ((1u << pass.bits) - 1);
}

// A barrier must follow before the first tally.
void begin_tally()
{
    [[unroll]] for (uint i = 0; i < WN_MAX_DIGITS_A_THREAD; i++) {
        table[i * THREADS + THREAD] = 0;
    }
}

void tally(uint key, WnSortPass pass)
{
    atomicAdd(table[digit_of(key, pass)], 1);
}

void end_tally(WnSort sort, WnSortPass pass, WnRun run)
{
    WnWords sums = sums_of(sort, pass);
    WnWords rows = sort.rows;
    if (THREAD < WN_RUN_COPIES) {
        wn_store_run(sort.runs, share.workgroup * WN_RUN_COPIES + THREAD, run);
    }
    barrier();
    for (uint digit = THREAD; digit < 1u << pass.bits; digit += THREADS) {
        uint count = table[digit];
        rows.at[(share.workgroup << pass.bits) + digit] = count;
        if (count != 0) {
            atomicAdd(sums.at[digit], count);
            atomicAdd(sums.at[(1 + share.workgroup / WN_CLUSTER << pass.bits) + digit], count);
        }
    }
}

const uint ROWS_IN_FLIGHT = 3;

// What earlier workgroups have of four digits. The threads that have the same four divide the rows.
uvec4 sum_earlier_rows(WnSort sort, WnSortPass pass, uint quad)
{
    uint quad_bits = pass.bits - 2;
    uint step = THREADS >> quad_bits;
    WnCounts sums = WnCounts(sums_of(sort, pass));
    WnCounts rows = WnCounts(sort.rows);
    uint clusters = share.workgroup / WN_CLUSTER;
    uint siblings = is_rehearsal(pass) ? 1 : share.workgroup % WN_CLUSTER;
    // Among very many digits, most have no item in this workgroup.
    if (1u << pass.bits > THREADS && rows.at[(share.workgroup << quad_bits) + quad] == uvec4(0)) {
        return uvec4(0);
    }
    uvec4 sum = uvec4(0);
    for (uint first = THREAD >> quad_bits; first < max(clusters, siblings); first += ROWS_IN_FLIGHT * step) {
        [[unroll]] for (uint i = 0; i < ROWS_IN_FLIGHT; i++) {
            uint row = first + i * step;
            uint sibling = clusters * WN_CLUSTER + row;
            uvec4 of_cluster = row < clusters ? sums.at[(1 + row << quad_bits) + quad] : uvec4(0);
            uvec4 of_sibling = row < siblings ? rows.at[(sibling << quad_bits) + quad] : uvec4(0);
            sum += of_cluster + of_sibling;
        }
    }
    return sum;
}

// Leaves in the table where this workgroup's items of each digit go, if the output begins at `start`,
// and returns how many items the sort has. Every thread must call it.
uint read_tallies(WnSort sort, WnSortPass pass, uint start)
{
    uint quad = THREAD & (1u << pass.bits - 2) - 1;
    uvec4 totals = quad == THREAD ? WnCounts(sums_of(sort, pass)).at[quad] : uvec4(0);
    uvec4 earlier = sum_earlier_rows(sort, pass, quad);
    uint count;
    uint place = start + workgroup_prefix(totals.x + totals.y + totals.z + totals.w, count);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        table[4 * THREAD + i] = place;
        place += totals[i];
    }
    barrier();
    if (earlier != uvec4(0)) {
        [[unroll]] for (uint i = 0; i < 4; i++) {
            atomicAdd(table[4 * quad + i], earlier[i]);
        }
    }
    barrier();
    return count;
}

// For the next pass. The workgroups that scatter call it.
void zero_spent_sums(WnSort sort, WnSortPass pass)
{
    WnCounts spent = WnCounts(sort.sums[1 - (pass.flags & WN_SORT_FROM_BACK)]);
    uint quads = sort.sum_words / 4;
    for (uint i = share.workgroup * THREADS + THREAD; i < quads; i += share.workgroups * THREADS) {
        spent.at[i] = uvec4(0);
    }
}

#endif
