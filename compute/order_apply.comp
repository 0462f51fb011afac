#version 460
// Copies the live slots into fresh arrays in their sorted order, and tells each instance its slot.

#include "internal/workgroup.glsl"

#include "internal/sort.h"

layout(push_constant) uniform Push { WnOrderPush push; };

void main()
{
    FOR_EACH_ITEM(slot, push.count) {
        uint old_slot = push.items.at[slot].value;
        WnTag tag = push.instances.tags.at[old_slot];
        push.ordered_spheres.at[slot] = push.instances.spheres.at[old_slot];
        push.ordered_tags.at[slot] = tag;
        push.instances.details.at[tag.entry & WN_ENTRY_INDEX_MASK].slot = slot;
    }
}
