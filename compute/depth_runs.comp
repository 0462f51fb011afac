#version 460
// Numbers the runs of sorted keys that draw the same part. Each will be a command.
//
// It leaves each chunk's own sum; see depth_runs.glsl.

#include "internal/depth_runs.glsl"
#include "internal/ledger_writer.glsl"

uvec2 amounts_of(uint i)
{
    return uvec2(starts_run(i), 0);
}

void main()
{
    uint count = count_keys();
    uint shift = chunk_shift_for(count);
    uvec2 sum = write_chunk(push.run_ledger, count, shift, push.room);
    if (THREAD == 0) {
        push.run_ledger.before_chunk[gl_WorkGroupID.x] = sum;
        if (gl_WorkGroupID.x == 0) {
            push.run_ledger.count = count;
            push.run_ledger.chunk_shift = shift;
        }
    }
}
