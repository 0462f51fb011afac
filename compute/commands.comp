#version 460
// Writes each range's commands and count, a workgroup to a range.
//
// When one sort pass was enough, a bucket is a digit. Its span then follows from the tallies, and
// this kernel runs beside the scatter rather than after it.

#include "internal/tally.glsl"

#include "internal/cull.h"

layout(push_constant) uniform Push { WnSortPass pass; };

shared WnRun digit_spans[THREADS];
shared uint vertices[2];

bool single_pass()
{
    return (pass.flags & WN_SORT_VALUES_ONLY) != 0;
}

WnRun span_of(uint bucket, WnSort sort, WnCull job, uint survivors)
{
    if (single_pass()) {
        return digit_spans[bucket];
    }
    // Spans are never cleared: one is current if the item at its start is in its bucket.
    WnRun span = job.spans.at[bucket];
    bool current = span.first < survivors && source_of(sort, pass).at[span.first].key == bucket;
    return current ? span : WnRun(0, 0);
}

void count_vertices(uint each, uint instances)
{
    uvec2 product;
    umulExtended(each, instances, product.y, product.x);
    uint before = atomicAdd(vertices[0], product.x);
    uint high = add_wide(uvec2(before, 0), product).y;
    if (high != 0) {
        atomicAdd(vertices[1], high);
    }
}

void write_command(WnWords commands, uint at, bool indexed, WnDraw draw, WnRun span)
{
    commands.at[at] = draw.count;
    commands.at[at + 1] = span.end - span.first;
    commands.at[at + 2] = draw.first;
    commands.at[at + 3] = indexed ? uint(draw.base_vertex) : span.first;
    if (indexed) {
        commands.at[at + 4] = span.first;
    }
}

void write_range(uint index, WnSort sort, WnCull job, uint survivors)
{
    WnRange range = job.ranges.at[index];
    WnWords commands = job.commands;
    uint words = range.indexed != 0 ? 5 : 4;
    if (THREAD == 0) {
        vertices[0] = 0;
        vertices[1] = 0;
    }
    uint count = 0;
    for (uint first = 0; first < range.draw_count; first += THREADS) {
        WnDraw draw = job.draws.at[range.first_draw + min(first + THREAD, range.draw_count - 1)];
        WnRun span = span_of(draw.bucket, sort, job, survivors);
        span.end = min(span.end, sort.value_capacity);
        bool drawn = first + THREAD < range.draw_count && span.first < span.end;
        uint found;
        uint at = range.first_word + (count + workgroup_prefix(uint(drawn), found)) * words;
        if (drawn) {
            write_command(commands, at, range.indexed != 0, draw, span);
            count_vertices(draw.count, span.end - span.first);
        }
        count += found;
    }
    if (job.zero_unused_commands != 0) {
        for (uint word = count * words + THREAD; word < range.draw_count * words; word += THREADS) {
            commands.at[range.first_word + word] = 0;
        }
    }
    barrier();
    if (THREAD == 0) {
        job.counts.at[index] = count;
        job.reports.at[index] = WnRangeReport(survivors, count, vertices[0], vertices[1]);
    }
}

void main()
{
    WnSort sort = sort_of(pass);
    WnCull job = WnCull(job_address(pass, WN_CULL_JOB_OFFSET));
    uint survivors;
    if (single_pass()) {
        uint earlier;
        digit_spans[THREAD] = read_tallies(sort, pass, 0, earlier, survivors);
        barrier();
        if (gl_SubgroupID == SUBGROUPS - 1) {
            release_tallies(sort, pass);
        }
    } else {
        survivors = sort.state.at[WN_SORT_ITEM_COUNT];
    }
    for (uint range = gl_WorkGroupID.x; range < job.range_count; range += gl_NumWorkGroups.x) {
        write_range(range, sort, job, survivors);
    }
}
