#version 460
// After a sort of several passes: writes the commands, a workgroup to a range.

#include "internal/commands.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

WnRuns spans;
WnItems sorted;
uint survivors;

// Spans are never cleared: one is current if the item at its start is in its bucket.
WnRun span_of(uint bucket)
{
    WnRun span = wn_load_run(spans, bucket);
    bool current = span.first < survivors && wn_load_item(sorted, span.first).key == bucket;
    return current ? span : WnRun(0, 0);
}

void main()
{
    share.job = gl_WorkGroupID.y;
    WnSort sort = sort_of(pass);
    WnCull job = cull_of(pass);
    spans = job.spans;
    sorted = source_of(sort, pass);
    survivors = sort.state.at[WN_SORT_ITEM_COUNT];
    uint index = gl_WorkGroupID.x;
    if (index < job.range_count) {
        WnRange range = job.ranges.at[index];
        write_range(sort, pass, index, range, draw_at(job, range, THREAD), survivors);
    }
}
