#version 460
// Copies the live slots into fresh arrays in their sorted order, and tells each instance its slot.

#include "internal/workgroup.glsl"

#include "internal/sort.h"

layout(push_constant) uniform Push { WnOrderPush push; };

void main()
{
    FOR_EACH_ITEM(slot, push.count) {
        uint old_slot = wn_load_item(push.items, slot).value;
        WnTag tag = wn_load_tag(push.instances.tags, old_slot);
        push.ordered_spheres.at[slot] = push.instances.spheres.at[old_slot];
        wn_store_tag(push.ordered_tags, slot, tag);
        uint index = tag.entry & WN_ENTRY_INDEX_MASK;
        wn_store_detail(push.instances.details, index, WnDetail(slot, wn_load_detail(push.instances.details, index).user));
    }
}
