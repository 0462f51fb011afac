#version 460
// Writes the items. A thread tests each bundle as a whole, and then the workgroup shares out the
// meshlets of those that are left.

#include "internal/expansion.glsl"

#include "internal/cut.glsl"
#include "internal/meshlet_test.glsl"

const uint INSIDE = 1u << 31;
const uint CONES_IN_FLIGHT = 4;

// An item to each thread would pass the limit on shared memory; see docs/architecture.md.
const uint TILE = THREADS / 4 * 3;

// For each item of the tile.
shared vec4 apexes[TILE];
shared float slacks[TILE];
shared vec2 margins[TILE]; // The placement's stretch and error.
shared uint bundles[TILE];
shared uint instances[TILE]; // With INSIDE.
shared uint survivors[TILE];
shared uint twins[TILE]; // 0 outside a hierarchy.
shared Tolerance tolerances[TILE];

shared uint open_items[TILE];

uint first_bits(uint count)
{
    return count >= 32 ? ~0u : (1u << count) - 1;
}

mat3x4 transform_of(uint instance)
{
    return wn_relative_transform(origin, push.placements, instance & WN_ENTRY_INDEX_MASK);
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
    slacks[THREAD] = apex.slack;
    margins[THREAD] = vec2(placement.stretch, placement.error);
    bundles[THREAD] = bundle;
    instances[THREAD] = entry & WN_ENTRY_INDEX_MASK | (inside ? INSIDE : 0);
    return item;
}

bool passes_cone(uint item, uint number)
{
    uint meshlet = bundles[item] * WN_BUNDLE + number;
    return !faces_away(Apex(apexes[item], slacks[item]), push.meshlets.spheres.at[meshlet], push.meshlets.cones.at[meshlet]);
}

bool passes_rest(uint item, uint number)
{
    uint instance = instances[item];
    mat3x4 transform = transform_of(instance);
    vec2 margin = margins[item];
    bool inside = instance >= INSIDE;
    return (twins[item] == 0 || is_in_cut(push.meshlets, twins[item] * WN_BUNDLE + number, tolerances[item], transform, margin.x)) &&
           sphere_shows(Placement(transform, margin.x, margin.y), push.meshlets.spheres.at[bundles[item] * WN_BUNDLE + number], inside);
}

bool is_settled(uint item)
{
    return instances[item] >= INSIDE && twins[item] == 0 && !has_flag(WN_EXPAND_TESTS_DEPTH);
}

// Lists the items for which `is_open` holds, and returns how many meshlets they have.
uint open_items_where(bool is_open)
{
    uint count;
    uint rank = workgroup_rank(is_open, count);
    if (is_open) {
        open_items[rank] = THREAD;
    }
    barrier();
    return count * WN_BUNDLE;
}

void reject(uint item, uint i, bool rejected)
{
    uint bits = ballot_word(rejected, i);
    if (LANE % 32 == 0) {
        atomicAnd(survivors[item], ~bits);
    }
}

// The cone is so cheap that waiting for its loads would take longer, so a thread has several in flight.
void test_cones(uint count)
{
    for (uint first = THREAD; first < count; first += CONES_IN_FLIGHT * THREADS) {
        uint items[CONES_IN_FLIGHT];
        bool passes[CONES_IN_FLIGHT];
        [[unroll]] for (uint n = 0; n < CONES_IN_FLIGHT; n++) {
            items[n] = open_items[min(first + n * THREADS, count - 1) / WN_BUNDLE];
            passes[n] = passes_cone(items[n], first % WN_BUNDLE);
        }
        [[unroll]] for (uint n = 0; n < CONES_IN_FLIGHT; n++) {
            reject(items[n], first, !passes[n]);
        }
    }
}

void test_the_rest(uint count)
{
    for (uint i = THREAD; i < count; i += THREADS) {
        uint item = open_items[i / WN_BUNDLE];
        bool candidate = (survivors[item] >> i % WN_BUNDLE & 1) != 0;
        reject(item, i, candidate && !passes_rest(item, i % WN_BUNDLE));
    }
}

void main()
{
    if (!take_tiles()) {
        return;
    }
    Ledger segments = open_ledger(job.segment_ledger);
    uint count = min(total_of(segments).x, job.room.items);
    uint size = tile_size(count, TILE);
    load_sight(job.cull);
    FOR_EACH_TILE(first, count, size) {
        barrier();
        bool has_item = THREAD < size && first + THREAD < count;
        Item item = Item(0, 0, 0, 0, 0);
        if (has_item) {
            item = test_bundle(segments, first + THREAD);
            survivors[THREAD] = item.survivors;
        }
        test_cones(open_items_where(item.survivors != 0 && apexes[THREAD] != NO_APEX.point));
        barrier();
        test_the_rest(open_items_where(has_item && survivors[THREAD] != 0 && !is_settled(THREAD)));
        barrier();
        if (has_item) {
            item.survivors = survivors[THREAD];
            store_item(job.items, first + THREAD, item);
        }
    }
}
