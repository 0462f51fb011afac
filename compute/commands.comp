#version 460
// After a sort of several passes: writes the commands, a workgroup to a range. Each draw searches the
// sorted keys for its bucket, which spares a pass over them.

#include "internal/commands.glsl"

layout(push_constant) uniform Push { WnSortPass pass; };

shared uvec2 range_spans[WN_MAX_RANGE_DRAWS];

WnRun span_of(uint number, uint bucket)
{
    return WnRun(range_spans[number].x, range_spans[number].y);
}

// Neighbouring draws have near buckets, so the subgroup first closes in on all of its own together.
WnRun window_around(WnWords keys, uint count, uint least, uint greatest)
{
    WnRun window = WnRun(0, count);
    for (bool shrinks = true; shrinks && window.end - window.first > LANES;) {
        uint step = divide_up(window.end - window.first, LANES);
        uint probe = window.first + (LANE + 1) * step - 1;
        uint key = keys.at[min(probe, window.end - 1)];
        uint below = count_lanes(subgroupBallot(probe < window.end && key < least));
        uint up_to = count_lanes(subgroupBallot(key <= greatest));
        window = WnRun(window.first + below * step, min(window.first + (up_to + 1) * step - 1, window.end));
        shrinks = up_to - below < LANES / 4;
    }
    return window;
}

// For each bound, the place of the first key that is not below it.
uvec4 search(WnWords keys, WnRun window, uvec4 bounds)
{
    uvec4 places = uvec4(window.first);
    for (int bit = findMSB(window.end - window.first); bit >= 0; bit--) {
        uvec4 next = min(places + (1u << bit), window.end);
        uvec4 found = uvec4(keys.at[next.x - 1], keys.at[next.y - 1], keys.at[next.z - 1], keys.at[next.w - 1]);
        places = mix(places, next, lessThan(found, bounds));
    }
    return places;
}

// A thread has two draws in flight.
void find_spans(WnWords keys, uint count)
{
    for (uint first = 2 * (THREAD - LANE); first < range.draw_count; first += 2 * THREADS) {
        uvec2 own = first + LANE + uvec2(0, LANES);
        uvec2 numbers = min(own, range.draw_count - 1);
        uvec2 buckets = uvec2(draw_at(numbers.x).bucket, draw_at(numbers.y).bucket);
        WnRun window = window_around(keys, count, subgroupMin(min(buckets.x, buckets.y)),
                                     subgroupMax(max(buckets.x, buckets.y)));
        uvec4 places = search(keys, window, buckets.xxyy + uvec4(0, 1, 0, 1));
        range_spans[own.x] = places.xy;
        range_spans[own.y] = places.zw;
    }
    barrier();
}

void main()
{
    share.job = gl_WorkGroupID.y;
    WnSort sort = sort_of(pass);
    uint survivors = is_rehearsal(pass) ? 0 : sort.state.at[WN_SORT_ITEM_COUNT];
    if (open_range(cull_of(pass), gl_WorkGroupID.x)) {
        WnDraw draw = draw_at(THREAD);
        find_spans(WnWords(uvec2(source_of(sort, pass))), survivors);
        if (!is_rehearsal(pass)) {
            write_range(sort, pass, gl_WorkGroupID.x, draw, survivors);
        }
    }
}
