#version 460
// The usual append: an atomic for each thread.

#include "append_layout.h"

layout(local_size_x = APPEND_THREADS) in;
layout(push_constant) uniform Push { PlainAppendPush push; };

void main()
{
    uint item = OWN_ITEM;
    if (item < push.item_count && IS_KEPT(item)) {
        uint index = atomicAdd(push.count.at[0], 1);
        if (index < push.capacity) {
            push.kept.at[index] = item;
        }
    }
}
