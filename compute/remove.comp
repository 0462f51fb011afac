#version 460
// Empties instances' slots. The holes close at the next reordering.

#include "internal/edit.glsl"

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        uint slot = wn_load_detail(push.instances.details, push.targets.at[i]).slot;
        wn_store_tag(push.instances.tags, slot, WnTag(0, 0));
        mark_stale(slot);
    }
}
