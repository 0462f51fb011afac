#version 460
// Numbers the keys: one for each instance of each segment that this phase sorts.

#include "internal/depth_keys.glsl"
#include "internal/ledger_writer.glsl"

uvec2 amounts_of(uint segment)
{
    return uvec2(instances_in(segment), 0);
}

void main()
{
    write_ledger(push.segment_ledger, 2 * push.draw_count, push.room);
}
