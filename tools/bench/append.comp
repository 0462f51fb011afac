#version 460

#include "winnow/counter.glsl"

#include "append_layout.h"

layout(local_size_x = APPEND_THREADS) in;
layout(push_constant) uniform Push { AppendValues values; };

void main()
{
    uint item = OWN_ITEM;
    if (item < values.item_count && IS_KEPT(item)) {
        wn_append(values.kept, item);
    }
}
