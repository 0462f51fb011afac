#version 460
// Finishes a cull whose buckets are so few that each is a digit. The tallies then tell every span,
// so extra workgroups write the commands while the others scatter the list.

#include "internal/scatter.glsl"

#include "internal/commands.glsl"

shared WnRun digit_spans[DIGITS];

WnRun span_of(uint bucket)
{
    return digit_spans[bucket % DIGITS];
}

void write_commands(WnSort sort, uint index)
{
    WnCull job = WnCull(job_address(pass, WN_CULL_JOB_OFFSET));
    WnRange range = job.ranges.at[min(index, job.range_count - 1)];
    uint earlier, survivors;
    WnRun span = read_tallies(sort, pass, 0, earlier, survivors);
    uint ticket = take_ticket(sort, pass);
    WnDraw draw = draw_at(job, range, THREAD);
    if (THREAD < DIGITS) {
        digit_spans[THREAD] = span;
    }
    barrier();
    if (index < job.range_count && !is_rehearsal(pass)) {
        write_range(job, index, range, draw, survivors, sort.value_capacity);
    }
    hand_in_ticket(sort, pass, ticket);
}

void main()
{
    WnSort sort = sort_of(pass);
    if (gl_WorkGroupID.x < pass.workgroups) {
        scatter(sort, true);
    } else {
        write_commands(sort, gl_WorkGroupID.x - pass.workgroups);
    }
}
