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

// `i` is the thread's item, and becomes the number of its move.
bool find_move(inout uint i, uint count, out uint target, out Resident found)
{
    if (!has_flag(WN_EDIT_BY_SLOT)) {
        return i < count && find_target(i, target, found);
    }
    found = Resident(i, wn_load_tag(push.slots.tags, min(i, push.slots.count - 1)));
    target = found.tag.entry & WN_ENTRY_INDEX_MASK;
    i = target - push.first;
    return found.slot < push.slots.count && found.tag.traits != 0 && i < count;
}

void move(uint i, uint count)
{
    uint target;
    Resident found;
    if (!find_move(i, count, target, found)) {
        return;
    }
    uint radius = WnWords(push.slots.spheres).at[4 * found.slot + 3];
    Pose pose = new_pose(i);
    if (has_flag(WN_EDIT_LISTED) && radius != claim_of(i, radius)) {
        return;
    }
    uint mirrored = has_flag(WN_EDIT_TOLD_MIRRORING) ? target : found.tag.entry;
    if (has_flag(WN_EDIT_FINDS_MIRRORING)) {
        mirrored = is_mirrored(pose.transform) ? WN_ENTRY_MIRRORED : 0;
    }
    uint entry = found.tag.entry & ~WN_ENTRY_MIRRORED | mirrored & WN_ENTRY_MIRRORED;
    place(found, WnTag(found.tag.traits, entry), pose, radius & WN_BIAS_MASK);
}

// A subgroup's transforms, a row to a lane, so that each write fills whole cache sectors.
void copy_rows(uint first, uint count)
{
    vec4 rows[3];
    [[unroll]] for (uint turn = 0; turn < 3; turn++) {
        uint row = 3 * first + turn * LANES + LANE;
        rows[turn] = element(push.new_rows, min(row / 3, count - 1), push.row_stride).at[row % 3];
    }
    [[unroll]] for (uint turn = 0; turn < 3; turn++) {
        uint row = 3 * first + turn * LANES + LANE;
        if (row < 3 * count) {
            WnVectors(push.transforms).at[3 * push.first + row] = rows[turn];
        }
    }
}

void main()
{
    uint count = edit_count();
    if (!has_flag(WN_EDIT_LISTED)) {
        count = min(count, push.index_count - min(push.first, push.index_count));
    }
    uint items = has_flag(WN_EDIT_BY_SLOT) ? max(count, push.slots.count) : count;
    FOR_EACH_ITEM(i, divide_up(items, LANES) * LANES) {
        move(i, count);
        subgroupBarrier(); // The previous transforms have been kept.
        if (!has_flag(WN_EDIT_LISTED) && i - LANE < count) {
            copy_rows(i - LANE, count);
        }
    }
}
