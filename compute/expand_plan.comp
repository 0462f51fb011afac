#version 460
// Numbers the items: every bundle of every surviving instance part.

#include "internal/expansion.glsl"
#include "internal/ledger_writer.glsl"

// More than there is ever room for.
const uint TOO_MANY = WN_MAX_ITEMS + 1;

uvec2 amounts_of(uint segment)
{
    WnExpandedDraw draw = job.draws.at[draw_of(segment)];
    WnSegment visits = job.segments.at[place_of(segment)];
    uvec2 items = multiply_wide(visits.end - visits.first, bundles_of(draw));
    return uvec2(is_put_off(draw) ? 0 : items.y != 0 ? TOO_MANY : min(items.x, TOO_MANY), 0);
}

void main()
{
    load_job();
    write_ledger(job.segment_ledger, job.draw_count * segments_a_draw(), TOO_MANY);
}
