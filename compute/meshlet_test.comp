#version 460
// Writes the items. A thread tests each bundle as a whole, and then the workgroup shares out the
// meshlets of those that are left.

#include "internal/expansion.glsl"

#include "internal/cut.glsl"
#include "internal/meshlet_test.glsl"

const uint INSIDE = 1u << 31;

// For each item of the tile.
shared vec4 apexes[THREADS];
shared vec3 margins[THREADS]; // The cone's slack, and the placement's stretch and error.
shared uint bundles[THREADS];
shared uint instances[THREADS]; // With INSIDE.
shared uint survivors[THREADS];
shared uint twins[THREADS]; // 0 outside a hierarchy.
shared Tolerance tolerances[THREADS];

shared uint open_items[THREADS];

uint first_bits(uint count)
{
    return count >= 32 ? ~0u : (1u << count) - 1;
}

mat3x4 transform_of(uint instance)
{
    return wn_relative(origin, push.instances.transforms.at[instance & WN_ENTRY_INDEX_MASK]);
}

// Its survivors are still all the meshlets that may be drawn.
Item test_bundle(Ledger segments, uint i)
{
    uint segment = entry_holding(segments, i);
    uint number = i - sum_before(segments, segment).x;
    WnExpandedDraw draw = job.draws.at[draw_of(segment)];
    WnSegment visits = job.segments.at[place_of(segment)];
    uint visit = number / bundles_of(draw);
    Item item = Item(0, number - visit * bundles_of(draw), visits.first + visit, draw_of(segment), draw.grain);
    item.survivors = first_bits(draw.meshlet_count - item.bundle * WN_BUNDLE);
    if (has_flag(WN_EXPAND_LATE) && segment % 2 == 0 && (draw.flags & WN_DRAW_LATE_ONLY) == 0) {
        item.survivors &= ~job.early_items.at[visits.first_item + number].x;
    }

    uint bundle = draw.first_bundle + item.bundle;
    vec4 sphere = push.meshlets.bundle_spheres.at[bundle];
    uint entry = job.list.at[item.position];
    mat3x4 transform = transform_of(entry);
    Placement placement = place(transform, sphere);
    twins[THREAD] = draw.first_twin == 0 ? 0 : draw.first_twin + item.bundle;
    if (draw.first_twin != 0) {
        uint slot = wn_load_detail(push.instances.details, entry & WN_ENTRY_INDEX_MASK).slot;
        tolerances[THREAD] = tolerance_for(push.instances.spheres.at[slot].w, placement.stretch, draw.tolerated);
        bool meets = may_meet_cut(push.meshlets, twins[THREAD], tolerances[THREAD], transform, placement.stretch);
        item.survivors = meets ? item.survivors : 0;
    }
    Apex apex = NO_APEX;
    if ((draw.flags & WN_DRAW_TWO_SIDED) == 0) {
        apex = apex_in_mesh(transform, (entry & WN_ENTRY_MIRRORED) != 0, job.apex, job.apex_radius, sphere);
    }
    bool inside = false;
    if (item.survivors == 0 || faces_away(apex, sphere, push.meshlets.bundle_cones.at[bundle]) ||
        !sphere_shows(placement, sphere, inside)) {
        item.survivors = 0;
    }
    apexes[THREAD] = apex.point;
    margins[THREAD] = vec3(apex.slack, placement.stretch, placement.error);
    bundles[THREAD] = bundle;
    instances[THREAD] = entry & WN_ENTRY_INDEX_MASK | (inside ? INSIDE : 0);
    return item;
}

bool test_meshlet(uint item, uint number)
{
    uint meshlet = bundles[item] * WN_BUNDLE + number;
    vec4 sphere = push.meshlets.spheres.at[meshlet];
    vec3 margin = margins[item];
    if (faces_away(Apex(apexes[item], margin.x), sphere, push.meshlets.cones.at[meshlet])) {
        return false;
    }
    uint instance = instances[item];
    if (twins[item] != 0 &&
        !is_in_cut(push.meshlets, twins[item] * WN_BUNDLE + number, tolerances[item], transform_of(instance), margin.y)) {
        return false;
    }
    bool inside = instance >= INSIDE;
    if (inside && !has_flag(WN_EXPAND_TESTS_DEPTH)) {
        return true;
    }
    return sphere_shows(Placement(transform_of(instance), margin.y, margin.z), sphere, inside);
}

void test_meshlets(uint open_count)
{
    for (uint i = THREAD; i < open_count * WN_BUNDLE; i += THREADS) {
        uint item = open_items[i / WN_BUNDLE];
        bool candidate = (survivors[item] >> i % WN_BUNDLE & 1) != 0;
        uint rejected = ballot_word(candidate && !test_meshlet(item, i % WN_BUNDLE), i);
        if (LANE % 32 == 0 && rejected != 0) {
            atomicAnd(survivors[item], ~rejected);
        }
    }
}

void main()
{
    if (!take_tiles()) {
        return;
    }
    Ledger segments = open_ledger(job.segment_ledger);
    uint count = min(total_of(segments).x, job.room.items);
    uint size = tile_size(count, THREADS);
    load_sight(job.cull);
    FOR_EACH_TILE(first, count, size) {
        barrier();
        bool has_item = THREAD < size && first + THREAD < count;
        Item item = Item(0, 0, 0, 0, 0);
        if (has_item) {
            item = test_bundle(segments, first + THREAD);
        }
        survivors[THREAD] = item.survivors;
        uint open_count;
        uint rank = workgroup_rank(item.survivors != 0, open_count);
        if (item.survivors != 0) {
            open_items[rank] = THREAD;
        }
        barrier();
        test_meshlets(open_count);
        barrier();
        item.survivors = survivors[THREAD];
        if (has_item) {
            store_item(job.items, first + THREAD, item);
        }
    }
}
