#version 460
// Empties instances' slots. The holes close at the next reordering.

#include "internal/edit.glsl"

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        uint slot = push.instances.details.at[push.targets.at[i]].slot;
        push.instances.tags.at[slot] = WnTag(0, 0);
        mark_stale(slot);
    }
}
