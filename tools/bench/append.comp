#version 460

#include "winnow/counter.glsl"

#include "append_layout.h"

layout(local_size_x = APPEND_THREADS) in;
layout(constant_id = 0) const bool BY_WORKGROUP = false;
layout(push_constant) uniform Push { AppendValues values; };

void main()
{
    uint item = OWN_ITEM;
    bool kept = item < values.item_count && IS_KEPT(item);
    if (BY_WORKGROUP) {
        wn_workgroup_append(values.kept, kept, item);
    } else if (kept) {
        wn_append(values.kept, item);
    }
}
