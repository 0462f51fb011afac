#version 460
// Finishes a cull whose buckets are so few that each is a digit. The tallies then tell every span,
// so extra workgroups write the commands while the others scatter the list.

#include "internal/scatter.glsl"

#include "internal/commands.glsl"

shared WnRun digit_spans[DIGITS];

WnRun span_of(uint number, uint bucket)
{
    return digit_spans[bucket % DIGITS];
}

void write_commands(uint index)
{
    WnSort sort = sort_of(pass);
    WnCull job = cull_of(pass);
    WnRange range = job.ranges.at[min(index, job.range_count - 1)];
    uint earlier, survivors;
    WnRun span = read_tallies(sort, pass, earlier, survivors);
    uint ticket = take_ticket(sort, pass);
    WnDraw draw = draw_at(job, range, THREAD);
    if (THREAD < DIGITS) {
        digit_spans[THREAD] = span;
    }
    barrier();
    if (index < job.range_count && !is_rehearsal(pass)) {
        write_range(sort, pass, index, range, draw, survivors);
    }
    hand_in_ticket(sort, pass, ticket);
}

void main()
{
    if (gl_WorkGroupID.x >= pass.grid) {
        join_job(pass, gl_WorkGroupID.y);
        write_commands(gl_WorkGroupID.x - pass.grid);
    } else if (gl_WorkGroupID.y == 0 && take_share(pass)) {
        scatter(sort_of(pass), true);
    }
}
