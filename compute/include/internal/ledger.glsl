// A ledger holds running sums of pairs, so that any thread can look up where anything's outputs go.
//
// Each workgroup sums one chunk of the entries, and the last to finish sums the chunks. The kernel
// that writes a ledger includes ledger_writer.glsl.
#ifndef WINNOW_INTERNAL_LEDGER_GLSL
#define WINNOW_INTERNAL_LEDGER_GLSL

#include "internal/workgroup.glsl"

#include "internal/expand.h"

// With its header loaded.
struct Ledger {
    WnLedger sums;
    uint count;
    uint chunk_shift;
};

Ledger open_ledger(WnLedger sums)
{
    return Ledger(sums, sums.count, sums.chunk_shift);
}

// The sum of the entries before `entry`, or of all of them if it is past the last.
uvec2 sum_before(Ledger ledger, uint entry)
{
    entry = min(entry, ledger.count);
    return ledger.sums.before_chunk[entry >> ledger.chunk_shift] + ledger.sums.before_entry[entry];
}

uvec2 total_of(Ledger ledger)
{
    return sum_before(ledger, ledger.count);
}

// The entry that output number `n` belongs to, by the first of each pair.
uint entry_holding(Ledger ledger, uint n)
{
    uint entry = 0;
    for (uint step = 1u << findMSB(ledger.count | 1); step > 0; step /= 2) {
        entry += sum_before(ledger, entry + step).x <= n ? step : 0;
    }
    return entry;
}

#endif
