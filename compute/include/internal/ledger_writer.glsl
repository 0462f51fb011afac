// Writes a ledger, in a dispatch of min(THREADS, WN_LEDGER_CHUNKS) workgroups a row. The kernel
// defines amounts_of.
#ifndef WINNOW_INTERNAL_LEDGER_WRITER_GLSL
#define WINNOW_INTERNAL_LEDGER_WRITER_GLSL

#include "internal/ledger.glsl"

uvec2 amounts_of(uint entry);

layout(buffer_reference, std430, buffer_reference_align = 8) coherent buffer CoherentPairs { uvec2 at[]; };

shared bool finished_last;

// Hands in this chunk's sum. The last workgroup to do so turns them all into running sums.
bool is_last_to_finish(WnLedger ledger, uint chunks, uvec2 sum)
{
    CoherentPairs chunk_sums = CoherentPairs(add_wide(uvec2(ledger), uvec2(16, 0)));
    if (THREAD == 0) {
        chunk_sums.at[gl_WorkGroupID.x] = sum;
        memoryBarrierBuffer();
        finished_last = atomicAdd(ledger.chunks_done, 1) == chunks - 1;
        memoryBarrierBuffer();
    }
    barrier();
    if (finished_last) {
        memoryBarrierBuffer();
        uvec2 before = workgroup_prefix(THREAD < chunks ? chunk_sums.at[THREAD] : uvec2(0), sum);
        if (THREAD < chunks) {
            chunk_sums.at[THREAD] = before;
        }
    }
    return finished_last;
}

uint chunk_shift_for(uint count)
{
    return findMSB(max(count / gl_NumWorkGroups.x, THREADS - 1)) + 1;
}

// Returns the sum of this workgroup's chunk.
uvec2 write_chunk(WnLedger ledger, uint count, uint shift, uint ceiling)
{
    uint chunk = gl_WorkGroupID.x;
    uint end = min(chunk + 1 << shift, count + 1);
    uvec2 sum = uvec2(0);
    for (uint first = chunk << shift; first < end; first += THREADS) {
        uint entry = first + THREAD;
        uvec2 own = amounts_of(min(entry, max(count, 1) - 1));
        uvec2 round;
        uvec2 before = sum + workgroup_prefix(entry < count ? own : uvec2(0), round);
        if (entry < end) {
            ledger.before_entry[entry] = min(before, ceiling);
        }
        sum = min(sum + round, ceiling);
    }
    return sum;
}

// Sums within a chunk stop at `ceiling`, so the ledger is exact below it.
void write_ledger(WnLedger ledger, uint count, uint ceiling)
{
    uint shift = chunk_shift_for(count);
    uint chunks = (count >> shift) + 1;
    if (gl_WorkGroupID.x >= chunks) {
        return;
    }
    uvec2 sum = write_chunk(ledger, count, shift, ceiling);
    if ((chunks == 1 || is_last_to_finish(ledger, chunks, sum)) && THREAD == 0) {
        ledger.before_chunk[0] = uvec2(0);
        ledger.count = count;
        ledger.chunk_shift = shift;
        ledger.chunks_done = 0;
    }
}

#endif
