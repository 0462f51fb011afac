#version 460
// Numbers the surviving triangles. The test left each meshlet's count in the ledger itself.

#include "internal/expansion.glsl"
#include "internal/ledger_writer.glsl"

WnLedger ledger;

uvec2 amounts_of(uint meshlet)
{
    return ledger.before_entry[meshlet];
}

void main()
{
    load_job();
    ledger = job.meshlet_ledger;
    if (job.grain == WN_GRAIN_OF_TRIANGLES) {
        write_ledger(ledger, min(total_of(open_ledger(job.item_ledger)).x, job.room.meshlets), ~0u);
    }
}
