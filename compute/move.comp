#version 460
// Gives instances new transforms. They keep their slots.

#include "internal/edit.glsl"

// Each row is scaled first, so that no product overflows or vanishes.
bool is_mirrored(WnTransform transform)
{
    mat3 m = mat3(rows_of(transform));
    [[unroll]] for (uint row = 0; row < 3; row++) {
        m[row] /= max(largest_of(abs(m[row])), 1e-30);
    }
    return determinant(m) < 0;
}

void main()
{
    uint count = edit_count();
    FOR_EACH_ITEM(i, count) {
        Pose pose = new_pose(i);
        uint target;
        Resident found;
        if (!find_target(i, target, found)) {
            continue;
        }
        uint radius = WnWords(push.slots.spheres).at[4 * found.slot + 3];
        if (has_flag(WN_EDIT_LISTED) && radius != claim_of(i, radius)) {
            continue;
        }
        uint mirrored = has_flag(WN_EDIT_TOLD_MIRRORING) ? target : found.tag.entry;
        if (has_flag(WN_EDIT_FINDS_MIRRORING)) {
            mirrored = is_mirrored(pose.transform) ? WN_ENTRY_MIRRORED : 0;
        }
        uint entry = found.tag.entry & ~WN_ENTRY_MIRRORED | mirrored & WN_ENTRY_MIRRORED;
        place(found, WnTag(found.tag.traits, entry), pose, radius & WN_BIAS_MASK);
    }
}
