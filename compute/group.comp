#version 460
// Finishes a cull whose buckets are so few that each is a digit. The tallies then tell every span,
// so extra workgroups write the commands while the others scatter the list.

#include "internal/scatter.glsl"

#include "internal/commands.glsl"

uint survivors;

WnRun span_of(uint number, uint bucket)
{
    uint digit = digit_of(bucket, pass);
    uint next = digit_of(bucket + 1, pass);
    return WnRun(table[digit], next == 0 ? survivors : table[next]);
}

void write_commands(uint index)
{
    WnSort sort = sort_of(pass);
    if (open_range(cull_of(pass), index)) {
        WnDraw draw = draw_at(THREAD);
        survivors = read_tallies(sort, pass, 0);
        write_range(sort, pass, index, draw, survivors);
    }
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
