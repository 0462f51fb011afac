#version 460
// After a sort of several passes: writes the list, and finds where each bucket's entries lie.

#include "internal/tally.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

void main()
{
    if (!take_share(pass)) {
        return;
    }
    WnSort sort = sort_of(pass);
    WnItems items = source_of(sort, pass);
    WnWords list = sort.values;
    uint capacity = sort.value_capacity;
    WnRuns spans = cull_of(pass).spans;
    uint count = sort.state.at[WN_SORT_ITEM_COUNT];
    uint start = first_value(sort, pass);

    // Each share has a workgroup in every row.
    uint row = share.workgroups * THREADS;
    for (uint i = gl_WorkGroupID.y * row + share.workgroup * THREADS + THREAD; i < count;
         i += gl_NumWorkGroups.y * row) {
        WnItem item = wn_load_item(items, i);
        uint previous = wn_load_item(items, max(i, 1) - 1).key;
        if (start + i < capacity) {
            list.at[start + i] = item.value;
        }
        if (i == 0 || previous != item.key) {
            spans.at[item.key].x = i;
        }
        if (previous != item.key) {
            spans.at[previous].y = i;
        }
        if (i == count - 1) {
            spans.at[item.key].y = count;
        }
    }
}
