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

WnDraw draw_at(WnCull job, WnRange range, uint index)
{
    return job.draws.at[range.first_draw + (index < range.draw_count ? index : 0)];
}

// The caller loads the range and this thread's first draw, as early as it can.
void write_range(WnSort sort, WnSortPass pass, uint index, WnRange range, WnDraw draw, uint survivors)
{
    WnCull job = cull_of(pass);
    uint start = first_value(sort, pass);
    uint capacity = sort.value_capacity;
    WnWords commands = job.commands;
    uint words = range.command_words;
    if (THREAD == 0) {
        vertices[0] = 0;
        vertices[1] = 0;
    }
    uint count = 0;
    for (uint first = 0; first < range.draw_count; first += THREADS) {
        WnDraw ahead = draw_at(job, range, first + THREADS + THREAD);
        WnRun span = span_of(first + THREAD, draw.bucket);
        span = WnRun(start + span.first, min(start + span.end, capacity));
        bool drawn = first + THREAD < range.draw_count && span.first < span.end;
        if (words == 0 && first + THREAD < range.draw_count) {
            job.segments.at[2 * (range.first_word + first + THREAD)] = WnSegment(min(span.first, span.end), span.end, 0, 0);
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
    if (job.zero_unused_commands != 0) {
        for (uint word = count * words + THREAD; word < range.draw_count * words; word += THREADS) {
            commands.at[range.first_word + word] = 0;
        }
    }
    barrier();
    if (THREAD == 0) {
        job.counts.at[index] = count;
        job.reports.at[index] = WnRangeReport(survivors, count, vertices[0], vertices[1]);
        if (index == 0 && (pass.flags & WN_SORT_APPEND) == 0) {
            sort.state.at[WN_SORT_EARLIER_VALUES] = survivors;
        }
    }
}

#endif
