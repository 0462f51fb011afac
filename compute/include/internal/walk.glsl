// Tests the tree's nodes for one view and phase, and walks its trunks.
#ifndef WINNOW_INTERNAL_WALK_GLSL
#define WINNOW_INTERNAL_WALK_GLSL

#include "internal/share.glsl"

#include "internal/frustum.glsl"
#include "internal/occlusion.glsl"
#include "winnow/instance.glsl"

layout(push_constant) uniform Push { WnCullPush push; };

const bool STEREO = (VARIANT & WN_VARIANT_STEREO) != 0;
const bool EARLY = (VARIANT & WN_VARIANT_EARLY) != 0;
const bool LATE = (VARIANT & WN_VARIANT_LATE) != 0;
const bool REMAINDERS = (VARIANT & WN_VARIANT_REMAINDERS) != 0;
const bool OWN_BOUNDS = (VARIANT & WN_VARIANT_OWN_BOUNDS) != 0;

#define FOR_EACH_EYE(eye) for (uint eye = 0; eye < (STEREO ? criteria.eye_count : 1); eye++)

WnCull job;
shared WnOrigin origin;

// A barrier must follow before the first test.
void load_view()
{
    job = cull_of(push.pass);
    if (THREAD == THREADS - 1) {
        criteria = job.criteria;
        origin = job.origin;
        [[unroll]] for (uint eye = 0; eye < (STEREO ? WN_EYES : 1); eye++) {
            frusta[eye] = job.frusta[eye];
        }
    }
    if (EARLY && THREAD == THREADS / 2) {
        frusta[PREVIOUS] = job.frusta[PREVIOUS];
    }
    if (LATE && THREAD == THREADS / 2) {
        [[unroll]] for (uint eye = 0; eye < (STEREO ? WN_EYES : 1); eye++) {
            pyramids[eye] = job.pyramids[eye];
        }
    }
}

// `inside` tells that the frustum needs no testing.
bool box_shows(Box box, bool inside)
{
    FOR_EACH_EYE(eye) {
        if ((inside || box_in_frustum(eye, box)) && !hidden_from(eye, box)) {
            return true;
        }
    }
    return false;
}

// Where history says nothing, the early phase tries what looks large as an occluder. These seeds are
// so near that the eye's move changed the view of them, or have only now come into the frustum.
bool is_prominent(float distance, float radius)
{
    return radius >= criteria.seed_scale * foreshortening(distance);
}

bool may_hold_seeds(WnNode node, vec3 centre, float distance)
{
    if (!is_prominent(distance, node.largest_radius)) {
        return false;
    }
    bool was_inside;
    aligned_box_in_frustum(PREVIOUS, centre, node.extent, was_inside);
    return distance < criteria.seed_distance || !was_inside;
}

// False only when this phase would draw nothing below. `remembered` is whether the node has history,
// and `inside` tells that no plane can reject any of its instances.
bool node_wanted(WnNode node, bool remembered, bool test_depth, out bool inside)
{
    vec3 centre = wn_relative(origin, node.centre);
    bool in_frustum = false;
    inside = false;
    FOR_EACH_EYE(eye) {
        bool inside_eye;
        in_frustum = aligned_box_in_frustum(eye, centre, node.extent, inside_eye) || in_frustum;
        inside = inside || inside_eye;
    }
    // A slender instance's sphere can reach out of the node, though its centre cannot.
    float rounding = 16 * EPSILON * sum_of(abs(centre) + node.extent);
    float distance = length(max(abs(centre - criteria.eye) - node.extent, 0));
    distance = distance * (1 - 16 * EPSILON) - node.largest_radius - rounding;
    if ((node.layers & criteria.layers) == 0 || !in_frustum ||
        !near_and_large_enough(distance, node.largest_radius)) {
        return false;
    }
    if (EARLY) {
        return remembered || may_hold_seeds(node, centre, distance);
    }
    mat3 axes = mat3(node.extent.x, 0, 0, 0, node.extent.y, 0, 0, 0, node.extent.z);
    return !LATE || !test_depth || point_shows(0, centre) || box_shows(Box(centre, axes, vec3(0)), true);
}

shared uint visible_trunks[WN_MAX_TRUNKS];

uint trunk_count()
{
    return divide_up(push.branch_count, WN_FANOUT);
}

// When one round of loads covers every branch, testing trunks first would only add latency.
bool skips_trunks()
{
    return trunk_count() * WN_FANOUT <= THREADS;
}

// Returns how many branches they have: the candidates.
uint find_visible_trunks()
{
    if (skips_trunks()) {
        return trunk_count() * WN_FANOUT;
    }
    uint count = 0;
    for (uint first = 0; first < trunk_count(); first += THREADS) {
        uint trunk = first + THREAD;
        WnNode node = push.trunks.at[min(trunk, trunk_count() - 1)];
        barrier();
        bool inside;
        bool kept = trunk < trunk_count() && node_wanted(node, true, false, inside);
        uint found;
        uint rank = count + workgroup_rank(kept, found);
        if (kept) {
            visible_trunks[rank] = trunk;
        }
        count += found;
    }
    barrier();
    return count * WN_FANOUT;
}

uint branch_at(uint candidate)
{
    if (skips_trunks()) {
        return candidate;
    }
    return visible_trunks[candidate / WN_FANOUT] * WN_FANOUT + candidate % WN_FANOUT;
}

// Every thread must call it.
bool branch_wanted(uint candidate, uint candidates)
{
    uint branch = branch_at(min(candidate, candidates - 1));
    WnNode node = push.branches.at[branch];
    uint last_seen = EARLY ? job.branch_history.at[branch] : 0;
    barrier();
    bool inside;
    return candidate < candidates && node_wanted(node, last_seen + 1 == criteria.serial, true, inside);
}

#endif
