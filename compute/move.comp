#version 460
// Gives instances new transforms. They keep their slots.

#include "internal/edit.glsl"

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        uint target = push.targets.at[i];
        uint slot = wn_load_detail(push.instances.details, target & WN_ENTRY_INDEX_MASK).slot;
        WnTag tag = wn_load_tag(push.instances.tags, slot);
        tag.entry = (tag.entry & ~WN_ENTRY_MIRRORED) | (target & WN_ENTRY_MIRRORED);
        place(slot, tag, push.moved_to.at[i], bias_of(push.instances.spheres.at[slot].w));
    }
}
