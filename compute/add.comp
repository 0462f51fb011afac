#version 460
// Gives new instances the slots after the last.

#include "internal/edit.glsl"

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        WnAddition addition = push.additions.at[i];
        uint slot = push.first_slot + i;
        uint index = addition.tag.entry & WN_ENTRY_INDEX_MASK;
        wn_store_detail(push.instances.details, index, WnDetail(slot, addition.user));
        place(slot, addition.tag, addition.transform, addition.bias);
    }
}
