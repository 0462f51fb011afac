#version 460
// Empties instances' slots. The holes close at the next reordering.

#include "internal/edit.glsl"

void main()
{
    FOR_EACH_ITEM(i, push.count) {
        uint index;
        Resident found;
        if (find_target(i, index, found)) {
            store(index, found, vec4(0), WnTag(0, 0));
        }
    }
}
