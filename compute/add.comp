#version 460
// Gives new instances the slots after the last.

#include "internal/edit.glsl"

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        uvec4 words = WnAdditions(push.targets).at[i];
        WnAddition addition = WnAddition(WnTag(words.x, words.y), words.z, words.w);
        uint slot = push.first + i;
        uint index = addition.tag.entry & WN_ENTRY_INDEX_MASK;
        wn_store_detail(push.slots.details, index, WnDetail(slot, addition.user));
        place(Resident(slot, WnTag(0, 0)), addition.tag, new_pose(i), addition.bias);
    }
}
