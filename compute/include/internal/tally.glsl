// Writing and reading the tallies of a sort pass; sort.h has the scheme. There are no more digits
// than threads, so each thread looks after at most one.
#ifndef WINNOW_INTERNAL_TALLY_GLSL
#define WINNOW_INTERNAL_TALLY_GLSL

#include "internal/share.glsl"

const uint DIGITS = THREADS < WN_MAX_DIGITS ? THREADS : WN_MAX_DIGITS;

shared uint digit_counts[DIGITS];

WnItems source_of(WnSort sort, WnSortPass pass)
{
    return WnItems((pass.flags & WN_SORT_FROM_BACK) != 0 ? uvec2(sort.back) : uvec2(sort.front));
}

bool is_rehearsal(WnSortPass pass)
{
    return (pass.flags & WN_SORT_REHEARSAL) != 0;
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
    if (THREAD < DIGITS) {
        digit_counts[THREAD] = 0;
    }
}

void tally(uint key, WnSortPass pass)
{
    atomicAdd(digit_counts[digit_of(key, pass)], 1);
}

void end_tally(WnSort sort, WnSortPass pass, WnRun run)
{
    uint workgroup = share.workgroup;
    WnWords state = sort.state;
    if (THREAD < WN_RUN_COPIES) {
        wn_store_run(sort.runs, workgroup * WN_RUN_COPIES + THREAD, run);
    }
    barrier();
    if (THREAD < 1u << pass.bits) {
        uint count = digit_counts[THREAD];
        state.at[WN_SORT_WORKGROUP_ROWS + (workgroup << pass.bits) + THREAD] = count;
        if (count != 0) {
            uint row = WN_SORT_CLUSTER_ROWS + (workgroup / WN_CLUSTER << pass.bits);
            atomicAdd(state.at[row + THREAD], count);
        }
    }
}

shared uint digit_earlier[DIGITS];

// Where the items with digit THREAD go, and in `earlier` how many of them come from earlier
// workgroups. Every thread must call it.
WnRun read_tallies(WnSort sort, WnSortPass pass, out uint earlier, out uint items)
{
    if (THREAD < DIGITS) {
        digit_counts[THREAD] = 0;
        digit_earlier[THREAD] = 0;
    }

    // All threads share the loads, each staying on one digit.
    uint digit = THREAD & ((1u << pass.bits) - 1);
    uint clusters = divide_up(share.workgroups, WN_CLUSTER);
    uint cluster = share.workgroup / WN_CLUSTER;
    uint siblings = share.workgroup % WN_CLUSTER;
    uint first_sibling = WN_SORT_WORKGROUP_ROWS + (cluster * WN_CLUSTER << pass.bits);
    WnWords state = sort.state;
    uint total = 0;
    uint before = 0;
    for (uint row = THREAD >> pass.bits; row < max(clusters, siblings); row += THREADS >> pass.bits) {
        uint at = (row << pass.bits) + digit;
        uint in_cluster = row < clusters ? state.at[WN_SORT_CLUSTER_ROWS + at] : 0;
        uint in_sibling = row < siblings ? state.at[first_sibling + at] : 0;
        total += in_cluster;
        before += in_sibling + (row < cluster ? in_cluster : 0);
    }
    barrier();
    if ((total | before) != 0) {
        atomicAdd(digit_counts[digit], total);
        atomicAdd(digit_earlier[digit], before);
    }
    barrier();

    earlier = digit_earlier[THREAD % DIGITS];
    uint count = THREAD < DIGITS ? digit_counts[THREAD] : 0;
    uint first = workgroup_prefix(count, items);
    return WnRun(first, first + count);
}

// Each of the pass's readers takes a ticket after any read_tallies, and hands it in as late as it
// can. The last of them clears the sums, which spares every pass a fill and its barrier.
uint take_ticket(WnSort sort, WnSortPass pass)
{
    uint ticket = 0;
    if (THREAD == THREADS - 1 && !is_rehearsal(pass)) {
        ticket = atomicAdd(sort.state.at[WN_SORT_READERS_DONE], 1);
    }
    return ticket;
}

void hand_in_ticket(WnSort sort, WnSortPass pass, uint ticket)
{
    if (gl_SubgroupID == SUBGROUPS - 1 && !is_rehearsal(pass) &&
        subgroupMax(ticket) + 1 == share.workgroups + sort.extra_readers) {
        WnWords state = sort.state;
        uint end = WN_SORT_CLUSTER_ROWS + (divide_up(share.workgroups, WN_CLUSTER) << pass.bits);
        for (uint i = WN_SORT_READERS_DONE + LANE; i < end; i += LANES) {
            state.at[i] = 0;
        }
    }
}

#endif
