// Writes ranges' commands and counts, a workgroup to a range. The kernel defines span_of.
#ifndef WINNOW_INTERNAL_COMMANDS_GLSL
#define WINNOW_INTERNAL_COMMANDS_GLSL

#include "internal/tally.glsl"

#include "internal/command.glsl"

// The part of the list that a draw's bucket has, were there room for all of it. `number` is the
// draw's in its range.
WnRun span_of(uint number, uint bucket);

shared uint vertices[2];

void count_vertices(uint each, uint instances)
{
    uvec2 product = multiply_wide(each, instances);
    uint before = atomicAdd(vertices[0], product.x);
    uint high = add_wide(uvec2(before, 0), product).y;
    if (high != 0) {
        atomicAdd(vertices[1], high);
    }
}

// The workgroup's range, and where its outputs go.
WnRange range;
WnDraws draws;
WnWords commands, counts;
WnRangeReports reports;
bool zero_unused_commands;

// Fetches those all at once. False if the job has fewer ranges than another in the dispatch.
bool open_range(WnCull job, uint index)
{
    WnRanges ranges = job.ranges;
    draws = job.draws;
    commands = job.commands;
    counts = job.counts;
    reports = job.reports;
    zero_unused_commands = job.zero_unused_commands != 0;
    if (index >= job.range_count) {
        return false;
    }
    range = ranges.at[index];
    return true;
}

WnDraw draw_at(uint number)
{
    return draws.at[range.first_draw + (number < range.draw_count ? number : 0)];
}

// The caller loads this thread's first draw, as early as it can.
void write_range(WnSort sort, WnSortPass pass, uint index, WnDraw draw, uint survivors)
{
    uint start = first_value(sort, pass);
    uint capacity = sort.value_capacity;
    uint words = range.command_words;
    uint draw_count = is_rehearsal(pass) ? 0 : range.draw_count;
    if (THREAD == 0) {
        vertices[0] = 0;
        vertices[1] = 0;
    }
    uint count = 0;
    for (uint first = 0; first < max(draw_count, 1); first += THREADS) {
        uint number = first + THREAD;
        WnDraw ahead = draw_at(number + THREADS);
        WnRun span = span_of(number, draw.bucket);
        span = WnRun(start + span.first, min(start + span.end, capacity));
        bool drawn = number < draw_count && span.first < span.end;
        if (words == 0 && number < draw_count) {
            cull_of(pass).segments.at[2 * (range.first_word + number)] = WnSegment(min(span.first, span.end), span.end, 0, 0);
            drawn = false;
        }
        uint found;
        uint at = range.first_word + (count + workgroup_rank(drawn, found)) * words;
        if (drawn) {
            write_command(commands, at, words == 5, draw, span);
            count_vertices(draw.count, span.end - span.first);
        }
        count += found;
        draw = ahead;
    }
    if (zero_unused_commands) {
        for (uint word = count * words + THREAD; word < draw_count * words; word += THREADS) {
            commands.at[range.first_word + word] = 0;
        }
    }
    barrier();
    if (THREAD == 0 && !is_rehearsal(pass)) {
        reports.at[index] = WnRangeReport(survivors, count, vertices[0], vertices[1]);
        counts.at[index] = count;
        if (index == 0 && (pass.flags & WN_SORT_APPEND) == 0) {
            sort.state.at[WN_SORT_EARLIER_VALUES] = survivors;
        }
    }
}

#endif
