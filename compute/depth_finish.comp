#version 460
// Closes each sorted range, a workgroup to a range: writes its counts and completes its report.

#include "internal/depth_runs.glsl"

void main()
{
    WnSortedRange range = push.ranges.at[gl_WorkGroupID.x];
    if (!takes(push.set, range.late_only)) {
        return;
    }
    WnRun span = span_of(gl_WorkGroupID.x);
    open_runs();
    uint commands = runs_before(span.end) - runs_before(span.first);
    for (uint slice = THREAD; slice < range.slice_count; slice += THREADS) {
        uint left = commands - min(slice * range.slice_length, commands);
        push.words.at[first_word_of(range) + slice] = min(left, range.slice_length);
    }

    uvec2 vertices = uvec2(0);
    uint end_draw = range.first_draw + range.draw_count;
    for (uint segment = 2 * range.first_draw + THREAD; segment < 2 * end_draw; segment += THREADS) {
        vertices = add_wide(vertices, multiply_wide(push.draws.at[segment / 2].count, instances_in(segment)));
    }
    vertices = workgroup_wide_sum(vertices);
    if (THREAD == 0) {
        push.reports.at[range.report].commands = commands;
        push.reports.at[range.report].vertices_low = vertices.x;
        push.reports.at[range.report].vertices_high = vertices.y;
    }
}
