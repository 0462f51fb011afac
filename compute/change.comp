#version 460
// Hides and shows instances, and gives them other meshes or bounds of their own.

#include "internal/edit.glsl"

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        WnChange change = WnChanges(push.targets).at[i];
        Resident found;
        find(SLOTS(push.slots), change.index, found);
        if (change.has_bounds != 0) {
            push.extras.own_bounds.at[change.index] = change.bounds;
        }
        WnTag tag = WnTag(found.tag.traits & ~WN_CHANGED_TRAITS | change.traits, found.tag.entry);
        fit(found, tag, pose_of(change.index), bias_of(push.slots.spheres.at[found.slot].w));
    }
}
