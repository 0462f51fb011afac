#version 460
// After a sort of several passes: writes the commands, a workgroup to a range.

#include "internal/commands.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

shared uvec2 range_spans[WN_MAX_RANGE_DRAWS];

WnRun span_of(uint number, uint bucket)
{
    return WnRun(range_spans[number].x, range_spans[number].y);
}

// Spans are never cleared: one is current if the item at its start is in its bucket. Each takes
// three dependent loads, so a thread has two in flight.
void load_spans(WnCull job, WnRange range, WnItems sorted, uint survivors)
{
    WnRuns spans = job.spans;
    for (uint first = THREAD; first < range.draw_count; first += 2 * THREADS) {
        uvec2 buckets = uvec2(draw_at(job, range, first).bucket, draw_at(job, range, first + THREADS).bucket);
        uvec4 found = uvec4(spans.at[buckets.x], spans.at[buckets.y]);
        uvec2 starts = min(found.xz, max(survivors, 1) - 1);
        uvec2 keys = uvec2(wn_load_item(sorted, starts.x).key, wn_load_item(sorted, starts.y).key);
        range_spans[first] = found.x < survivors && keys.x == buckets.x ? found.xy : uvec2(0);
        range_spans[first + THREADS] = found.z < survivors && keys.y == buckets.y ? found.zw : uvec2(0);
    }
}

void main()
{
    share.job = gl_WorkGroupID.y;
    WnSort sort = sort_of(pass);
    WnCull job = cull_of(pass);
    uint survivors = sort.state.at[WN_SORT_ITEM_COUNT];
    uint index = gl_WorkGroupID.x;
    if (index < job.range_count) {
        WnRange range = job.ranges.at[index];
        load_spans(job, range, source_of(sort, pass), survivors);
        write_range(sort, pass, index, range, draw_at(job, range, THREAD), survivors);
    }
}
