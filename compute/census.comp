#version 460
// For several views at once: lists each one's visible branches, a workgroup to a view. The counts
// decide how the views divide the grid of every later kernel.

#include "internal/walk.glsl"

void main()
{
    share.job = gl_WorkGroupID.x;
    load_view();
    WnWords visible_branches = job.visible_branches;
    uint candidates = find_visible_trunks();
    uint count = 0;
    for (uint first = 0; first < candidates; first += THREADS) {
        bool kept = branch_wanted(first + THREAD, candidates);
        uint found;
        uint rank = count + workgroup_rank(kept, found);
        if (kept) {
            visible_branches.at[rank] = branch_at(first + THREAD);
        }
        count += found;
    }
    if (THREAD == 0) {
        push.pass.shares.at[WN_SHARES_LOADS + share.job] = count;
    }
}
