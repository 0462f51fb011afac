// Which job a workgroup serves. One job has the whole grid. Several divide it by their loads, so a
// camera and four small shadow views cost little more than the camera alone.
#ifndef WINNOW_INTERNAL_SHARE_GLSL
#define WINNOW_INTERNAL_SHARE_GLSL

#include "internal/workgroup.glsl"

#include "internal/cull.h"

const bool SHARED_GRID = (VARIANT & WN_VARIANT_SHARED_GRID) != 0;

struct Share {
    uint job;
    uint workgroup; // Among the job's own.
    uint workgroups; // None for a workgroup that is left over.
};

Share share;

uint pack_share(Share s)
{
    return s.job << 26 | s.workgroup << 13 | s.workgroups;
}

Share unpack_share(uint word)
{
    word = subgroupBroadcastFirst(word);
    return Share(word >> 26, word >> 13 & 0x1FFF, word & 0x1FFF);
}

shared uint own_share;

// For the first kernel on a shared grid, which leaves the shares for the later ones. Every thread
// must call it. False if the workgroup has nothing to do.
bool divide_grid(WnSortPass pass)
{
    if (THREAD == 0) {
        own_share = 0;
    }
    bool is_job = THREAD < pass.job_count;
    uint load = is_job ? pass.shares.at[WN_SHARES_LOADS + THREAD] : 0;
    uint total;
    workgroup_prefix(load, total);
    uint spare = pass.grid - pass.job_count;
    uint count = is_job ? min(1 + spare * load / max(total, 1), pass.workgroups) : 0;
    uint place = gl_WorkGroupID.x - workgroup_prefix(count, total);
    if (place < count) {
        own_share = pack_share(Share(THREAD, place, count));
    }
    barrier();
    share = unpack_share(own_share);
    if (THREAD == 0) {
        pass.shares.at[WN_SHARES_OF_GRID + gl_WorkGroupID.x] = own_share;
    }
    return share.workgroups != 0;
}

bool is_rehearsal(WnSortPass pass)
{
    return (pass.flags & WN_SORT_REHEARSAL) != 0;
}

// For that workgroup of the grid. False if it has nothing to do.
bool take_share(WnSortPass pass, uint workgroup)
{
    if (!SHARED_GRID || is_rehearsal(pass)) {
        share = Share(0, workgroup, pass.workgroups);
        return true;
    }
    share = unpack_share(pass.shares.at[WN_SHARES_OF_GRID + workgroup]);
    return share.workgroups != 0;
}

// This workgroup's part of `count` things, when all take `each`.
WnRun own_part(uint count, uint each)
{
    return WnRun(min(share.workgroup * each, count), min((share.workgroup + 1) * each, count));
}

WnSort sort_of(WnSortPass pass)
{
    return WnSort(add_wide(uvec2(pass.sorts), uvec2(share.job * WN_JOB_STRIDE, 0)));
}

WnCull cull_of(WnSortPass pass)
{
    return WnCull(add_wide(uvec2(sort_of(pass)), uvec2(WN_CULL_JOB_OFFSET, 0)));
}

#endif
