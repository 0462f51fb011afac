#version 460
// Copies slots into the next tree, as they are now: first those that were sorted, in their new order,
// and then those that have been appended since.

#include "internal/workgroup.glsl"

#include "internal/order.h"
#include "internal/slots.glsl"

layout(push_constant) uniform Push { WnOrderPush push; };

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        uint slot = push.first + i;
        uint old_slot = slot < push.sorted ? wn_load_item(push.items, slot).value
                                           : slot - push.sorted + push.keyed;
        WnTag tag = wn_load_tag(push.slots.tags, old_slot);
        fill(SLOTS(push.draft), Resident(slot, WnTag(0, 0)), push.slots.spheres.at[old_slot], tag);
        if (tag.traits != 0) {
            uint index = tag.entry & WN_ENTRY_INDEX_MASK;
            wn_store_detail(push.draft.details, index, WnDetail(slot, wn_load_detail(push.slots.details, index).user));
        }
    }
}
