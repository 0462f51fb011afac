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

// The dispatch has a column for each job. Its first rows make up the grid, and then each is a range.
void main()
{
    uint columns = SHARED_GRID ? pass.job_count : 1;
    uint grid_rows = divide_up(pass.grid, columns);
    uint workgroup = gl_WorkGroupID.y * columns + gl_WorkGroupID.x;
    if (gl_WorkGroupID.y >= grid_rows) {
        share = Share(SHARED_GRID ? gl_WorkGroupID.x : 0, 0, 0); // For the first, no item is earlier.
        write_commands(gl_WorkGroupID.y - grid_rows);
    } else if (workgroup < pass.grid && take_share(pass, workgroup)) {
        scatter(sort_of(pass), true);
    }
}
