#version 460
// Closes each expanded range, a workgroup to a range: finds where its room ran out, draws the visits
// past that whole, and writes its counts, its mesh tasks and its report.

#include "internal/outputs.glsl"

#include "internal/command.glsl"

WnExpandedRange range;
uvec2 before; // The outputs of earlier ranges.

shared uint end_of_room; // The item after the last visit that has room.

// How many of the segment's visits have room.
uint visits_with_room(uint first_item, uint visits, uint bundles)
{
    uint most = min(visits, (item_ledger.count - min(first_item, item_ledger.count)) / bundles);
    uint found = has_room(range, before.y, first_item + most * bundles) ? most : 0;
    for (uint step = found < most ? 1u << findMSB(most) : 0; step > 0; step /= 2) {
        uint more = found + step;
        found = more < most && has_room(range, before.y, first_item + more * bundles) ? more : found;
    }
    return found;
}

// Returns the list entries that are to be drawn whole.
WnRun close_segment(uint segment, WnExpandedDraw draw)
{
    WnSegment visits = job.segments.at[place_of(segment)];
    uint first_item = sum_before(segment_ledger, segment).x;
    uint expanded = visits_with_room(first_item, visits.end - visits.first, bundles_of(draw));
    if (expanded > 0) {
        atomicMax(end_of_room, first_item + expanded * bundles_of(draw));
    }
    if (has_flag(WN_EXPAND_LATE_FOLLOWS)) {
        job.segments.at[place_of(segment)] = WnSegment(visits.first, visits.first + expanded, first_item, 0);
    }
    return WnRun(visits.first + expanded, visits.end);
}

// Returns how many commands that took.
uint draw_the_rest_whole(out uint fallbacks)
{
    uint count = 0;
    fallbacks = 0;
    uint end = (range.first_draw + range.draw_count) * segments_a_draw();
    for (uint first = range.first_draw * segments_a_draw(); first < end; first += THREADS) {
        WnExpandedDraw draw = job.draws.at[draw_of(min(first + THREAD, end - 1))];
        WnRun rest = WnRun(0, 0);
        if (first + THREAD < end && !is_put_off(draw)) {
            rest = close_segment(first + THREAD, draw);
        }
        uint instances = rest.end - rest.first;
        uvec2 found;
        uint at = count + workgroup_prefix(uvec2(instances > 0, instances), found).x;
        if (instances > 0) {
            write_command(job.words, range.first_word + WN_VIEW_WORDS + 5 * at, true,
                          WnDraw(0, draw.whole_index_count, draw.whole_first_index, draw.whole_base_vertex), rest);
            drawn.vertices = add_wide(drawn.vertices, multiply_wide(draw.whole_index_count, instances));
        }
        count += found.x;
        fallbacks += found.y;
    }
    return count;
}

// Each grid is as near to its number of tasks as the least limits of a device allow.
uint write_tasks(uint tasks)
{
    if (THREAD < range.room) {
        uint own = min(tasks - min(THREAD * WN_TASKS_A_COMMAND, tasks), WN_TASKS_A_COMMAND);
        uint rows = divide_up(own, 1 << 15);
        uint at = range.first_command_word + THREAD * WN_COMMAND_WORDS;
        job.words.at[at] = divide_up(own, max(rows, 1));
        job.words.at[at + 1] = max(rows, 1);
        job.words.at[at + 2] = 1;
    }
    return divide_up(tasks, WN_TASKS_A_COMMAND);
}

uvec2 address_of(uvec2 start, uint index, uint size)
{
    return add_wide(start, multiply_wide(index, size));
}

void write_view(uint count, uint whole_count)
{
    WnView view = WnView(address_of(uvec2(job.words), range.first_word, 4));
    view.scene = job.scene;
    view.list = job.list;
    view.records = WnWords(range.grain == WN_GRAIN_OF_MESH_TASKS
                               ? address_of(uvec2(job.listed), min(before.x, room.meshlets), 8)
                               : address_of(uvec2(job.words), range.first_command_word, 4));
    view.source_triangles = job.source_triangles;
    view.grain = range.grain;
    view.count = count;
    view.whole_count = whole_count;
}

void main()
{
    load_job();
    if (gl_WorkGroupID.x >= job.range_count) {
        return;
    }
    open_ledgers();
    range = job.ranges.at[gl_WorkGroupID.x];
    before = outputs_before(range);
    if (THREAD == 0) {
        end_of_room = first_item_of(range.first_draw);
    }
    barrier();
    uint fallbacks;
    uint whole_count = draw_the_rest_whole(fallbacks);
    WnExpansionReport report = report_of_drawn();
    uvec2 outputs = sum_before(item_ledger, end_of_room) - before;
    bool has_tasks = range.grain == WN_GRAIN_OF_MESH_TASKS;
    report.commands = whole_count + (has_tasks ? write_tasks(outputs.x) : 0);
    if (THREAD == 0) {
        write_view(has_tasks ? outputs.x : outputs.y, whole_count);
        report.fallbacks = fallbacks;
        report.batch = range.batch;
        report.commands_wanted = sum_before(item_ledger, first_item_of(range.first_draw + range.draw_count)).y - before.y;
        report.room = range.room;
        job.reports.at[gl_WorkGroupID.x] = report;
    }
    if (THREAD == 0 && gl_WorkGroupID.x == 0) {
        job.reports.wanted = WnRoom(total_of(segment_ledger).x, total_of(item_ledger).x, total_of(meshlet_ledger).x);
        job.reports.room = room;
    }
}
