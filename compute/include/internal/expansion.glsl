// What the kernels of an expansion share: the job, its segments and its items.
#ifndef WINNOW_INTERNAL_EXPANSION_GLSL
#define WINNOW_INTERNAL_EXPANSION_GLSL

#include "internal/ledger.glsl"

layout(push_constant) uniform Push { WnExpandPush push; };

WnExpansion job;
uint flags;

void load_job()
{
    job = WnExpansion(add_wide(uvec2(push.jobs), uvec2(gl_WorkGroupID.y * WN_JOB_STRIDE, 0)));
    flags = job.flags;
}

bool has_flag(uint flag)
{
    return (flags & flag) != 0;
}

// ---- Segments. The late phase numbers two for each draw, the early one first. ----

uint segments_a_draw()
{
    return has_flag(WN_EXPAND_LATE) ? 2 : 1;
}

uint draw_of(uint segment)
{
    return has_flag(WN_EXPAND_LATE) ? segment / 2 : segment;
}

// In job.segments.
uint place_of(uint segment)
{
    return has_flag(WN_EXPAND_LATE) ? segment : 2 * segment;
}

uint bundles_of(WnExpandedDraw draw)
{
    return divide_up(draw.meshlet_count, WN_BUNDLE);
}

bool is_put_off(WnExpandedDraw draw)
{
    return has_flag(WN_EXPAND_LATE_FOLLOWS) && (draw.flags & WN_DRAW_LATE_ONLY) != 0;
}

// ---- Items ----

struct Item {
    uint survivors; // A bit for each meshlet of the bundle.
    uint bundle;    // Among the part's own.
    uint position;  // In the view's list.
    uint draw;
    uint grain;
};

Item load_item(WnBundleItems items, uint i)
{
    uvec4 words = items.at[i];
    return Item(words.x, words.y, words.z, words.w >> 2, words.w & 3);
}

void store_item(WnBundleItems items, uint i, Item item)
{
    items.at[i] = uvec4(item.survivors, item.bundle, item.position, item.draw << 2 | item.grain);
}

// Whether a command that ends with the item before may go on into this one.
bool continues(Item item)
{
    return item.bundle % WN_BUNDLES_A_COMMAND != 0;
}

// A bit for each meshlet of item `i` at which a command starts. Neighbours share a command. So do
// all whose triangles are tested, since those are compacted.
uint command_starts(WnBundleItems items, uint i, Item item)
{
    if (item.grain == WN_GRAIN_OF_MESHLETS) {
        uint carried = items.at[max(i, 1) - 1].x >> 31 & uint(continues(item));
        return item.survivors & ~(item.survivors << 1 | carried);
    }
    uint start = item.grain == WN_GRAIN_OF_TRIANGLES ? item.survivors & -item.survivors : 0;
    for (uint back = 1; back <= item.bundle % WN_BUNDLES_A_COMMAND && start != 0; back++) {
        start = items.at[i - back].x == 0 ? start : 0;
    }
    return start;
}

// ---- Tiles: a workgroup takes a few entries at a time, fewer when there is little to go round ----

uint workgroups;

// Loads the job. False for a workgroup that only another job's row needs.
bool take_tiles()
{
    load_job();
    workgroups = job.workgroups;
    return gl_WorkGroupID.x < workgroups;
}

uint tile_size(uint count, uint largest)
{
    return clamp(divide_up(count, push.workgroups_to_fill), 1, largest);
}

#define FOR_EACH_TILE(first, count, size)                                                          \
    for (uint first = gl_WorkGroupID.x * (size); first < (count); first += workgroups * (size))

#endif
