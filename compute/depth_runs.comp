#version 460
// Numbers the runs of sorted keys that draw the same part. Each will be a command.

#include "internal/depth_keys.glsl"
#include "internal/ledger_writer.glsl"

uint key_count;

uvec2 amounts_of(uint i)
{
    return uvec2(starts_run(i, key_count), 0);
}

void main()
{
    key_count = count_keys();
    write_ledger(push.run_ledger, key_count, push.room);
}
