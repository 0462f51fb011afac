#version 460
// After a sort of several passes: writes the list, and finds where each bucket's entries lie.

#include "internal/tally.glsl"

#include "internal/cull.h"

layout(push_constant) uniform Push { WnSortPass pass; };

void main()
{
    WnSort sort = sort_of(pass);
    WnItems items = source_of(sort, pass);
    WnWords list = sort.values;
    uint capacity = sort.value_capacity;
    WnRuns spans = WnCull(job_address(pass, WN_CULL_JOB_OFFSET)).spans;
    uint count = sort.state.at[WN_SORT_ITEM_COUNT];

    FOR_EACH_ITEM(i, count) {
        WnItem item = wn_load_item(items, i);
        uint previous = wn_load_item(items, max(i, 1) - 1).key;
        if (i < capacity) {
            list.at[i] = item.value;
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
