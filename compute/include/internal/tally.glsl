// Writing and reading the tallies of a sort pass; sort.h has the scheme. There are no more digits
// than threads, so each thread looks after one.
#ifndef WINNOW_INTERNAL_TALLY_GLSL
#define WINNOW_INTERNAL_TALLY_GLSL

#include "internal/workgroup.glsl"

#include "internal/sort.h"

#define STREAM (gl_WorkGroupID.x * SUBGROUPS + gl_SubgroupID)

// A row for each stream of the workgroup: counts while tallying, offsets while scattering.
shared uint stream_digits[SUBGROUPS][THREADS];

uvec2 job_address(WnSortPass pass, uint offset)
{
    return add_wide(uvec2(pass.sorts), uvec2(gl_WorkGroupID.y * WN_JOB_STRIDE + offset, 0));
}

WnSort sort_of(WnSortPass pass)
{
    return WnSort(job_address(pass, 0));
}

WnItems source_of(WnSort sort, WnSortPass pass)
{
    return WnItems((pass.flags & WN_SORT_FROM_BACK) != 0 ? uvec2(sort.back) : uvec2(sort.front));
}

uint digit_of(uint key, WnSortPass pass)
{
    return bitfieldExtract(key, int(pass.shift), int(pass.bits));
}

// A barrier must follow before the first tally.
void begin_tally()
{
    [[unroll]] for (uint s = 0; s < SUBGROUPS; s++) {
        stream_digits[s][THREAD] = 0;
    }
}

void tally(uint key, WnSortPass pass)
{
    atomicAdd(stream_digits[gl_SubgroupID][digit_of(key, pass)], 1);
}

void end_tally(WnSort sort, WnSortPass pass, WnRun stream)
{
    if (LANE == 0) {
        sort.streams.at[STREAM] = stream;
    }
    barrier();
    if (THREAD >= 1u << pass.bits) {
        return;
    }
    uint workgroup = gl_WorkGroupID.x;
    WnWords stream_rows = sort.stream_rows;
    uint count = 0;
    [[unroll]] for (uint s = 0; s < SUBGROUPS; s++) {
        stream_rows.at[((workgroup * SUBGROUPS + s) << pass.bits) + THREAD] = count;
        count += stream_digits[s][THREAD];
    }
    sort.workgroup_rows.at[(workgroup << pass.bits) + THREAD] = count;
    if (count != 0) {
        uint row = WN_SORT_CLUSTER_ROWS + ((workgroup / WN_CLUSTER) << pass.bits);
        atomicAdd(sort.state.at[row + THREAD], count);
    }
}

shared uint digit_totals[THREADS];
shared uint digit_earlier[THREADS];

// Where the items with digit THREAD go, and in `earlier` how many of them come from before
// `workgroup`. Every thread must call it.
WnRun read_tallies(WnSort sort, WnSortPass pass, uint workgroup, out uint earlier, out uint items)
{
    digit_totals[THREAD] = 0;
    digit_earlier[THREAD] = 0;

    // All threads share the loads. THREADS is a multiple of a row, so each stays on one digit.
    uint cluster = workgroup / WN_CLUSTER;
    uint cluster_words = divide_up(pass.workgroups, WN_CLUSTER) << pass.bits;
    WnWords state = sort.state;
    WnWords rows = sort.workgroup_rows;
    uint total = 0;
    uint before = 0;
    for (uint i = THREAD; i < cluster_words; i += THREADS) {
        uint count = state.at[WN_SORT_CLUSTER_ROWS + i];
        total += count;
        before += i < cluster << pass.bits ? count : 0;
    }
    for (uint i = (cluster * WN_CLUSTER << pass.bits) + THREAD; i < workgroup << pass.bits;
         i += THREADS) {
        before += rows.at[i];
    }
    barrier();
    uint digit = THREAD & ((1u << pass.bits) - 1);
    if (total != 0) {
        atomicAdd(digit_totals[digit], total);
    }
    if (before != 0) {
        atomicAdd(digit_earlier[digit], before);
    }
    barrier();

    earlier = digit_earlier[THREAD];
    uint first = workgroup_prefix(digit_totals[THREAD], items);
    return WnRun(first, first + digit_totals[THREAD]);
}

// Each of the pass's readers calls this once, from one whole subgroup, after read_tallies. The last
// of them clears the sums, which spares every pass a fill and its barrier.
void release_tallies(WnSort sort, WnSortPass pass)
{
    WnWords state = sort.state;
    uint done = 0;
    if (LANE == 0) {
        done = atomicAdd(state.at[WN_SORT_READERS_DONE], 1) + 1;
    }
    if (subgroupBroadcast(done, 0) != sort.readers) {
        return;
    }
    uint words = divide_up(pass.workgroups, WN_CLUSTER) << pass.bits;
    for (uint i = LANE; i < words; i += LANES) {
        state.at[WN_SORT_CLUSTER_ROWS + i] = 0;
    }
    if (LANE == 0) {
        state.at[WN_SORT_READERS_DONE] = 0;
    }
}

#endif
