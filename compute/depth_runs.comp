#version 460
// Numbers the runs of sorted keys that draw the same part. Each will be a command.

#include "internal/depth_keys.glsl"
#include "internal/ledger_writer.glsl"

uvec2 amounts_of(uint i)
{
    return uvec2(starts_run(i), 0);
}

void main()
{
    write_ledger(push.run_ledger, count_keys(), push.room);
}
