#version 460
// Walks the tree and tests instances, in one dispatch. Each slot of a visible leaf becomes a sort
// item: a survivor, keyed by its bucket and tallied for the first pass, or else a gap.
//
// The top of the tree is tiny, so every workgroup tests all of it rather than wait for a dispatch
// that does. All then know the same visible branches, and split their leaves evenly, in order.

#include "internal/tally.glsl"

#include "internal/frustum.glsl"
#include "winnow/instance.glsl"

layout(push_constant) uniform Push { WnCullPush push; };

const uint MOST_OWNED_BRANCHES = THREADS * WN_MAX_ITEMS_PER_THREAD / WN_SLOTS_PER_BRANCH + 1;
const uint INSIDE = 1u << 31;

shared WnOrigin origin;
shared uint visible_trunks[WN_MAX_TRUNKS];

// For each 32 children of the visible trunks: which are visible, and how many before them are.
shared uint branch_bits[WN_MAX_TRUNKS * WN_FANOUT / 32];
shared uint branch_ranks[WN_MAX_TRUNKS * WN_FANOUT / 32];

shared uint owned_branches[MOST_OWNED_BRANCHES];
shared uint visible_leaves[THREADS]; // With INSIDE.

bool visible(WnNode node, out bool inside)
{
    return node_visible(node, wn_relative(origin, node.centre), inside);
}

// When one round of loads covers every branch, testing trunks first would only add latency.
bool skips_trunks()
{
    return push.trunk_count * WN_FANOUT <= THREADS;
}

uint find_visible_trunks()
{
    if (skips_trunks()) {
        return push.trunk_count;
    }
    uint count = 0;
    for (uint first = 0; first < push.trunk_count; first += THREADS) {
        uint trunk = first + THREAD;
        WnNode node = push.trunks.at[min(trunk, push.trunk_count - 1)];
        barrier();
        bool inside;
        bool kept = trunk < push.trunk_count && visible(node, inside);
        uint found;
        uint rank = count + workgroup_rank(kept, found);
        if (kept) {
            visible_trunks[rank] = trunk;
        }
        count += found;
    }
    barrier();
    return count;
}

uint branch_at(uint candidate)
{
    if (skips_trunks()) {
        return candidate;
    }
    return visible_trunks[candidate / WN_FANOUT] * WN_FANOUT + candidate % WN_FANOUT;
}

uint find_visible_branches(uint candidates)
{
    uint count = 0;
    for (uint first = 0; first < candidates; first += THREADS) {
        uint candidate = first + THREAD;
        WnNode node = push.branches.at[branch_at(min(candidate, candidates - 1))];
        barrier();
        bool inside;
        bool kept = candidate < candidates && visible(node, inside);
        bool leads = candidate % 32 == 0 && candidate < candidates;
        if (leads) {
            branch_bits[candidate / 32] = 0;
        }
        uint bits = subgroupBallot(kept)[LANES > 32 ? LANE / 32 : 0];
        uint found;
        uint rank = count + workgroup_rank(kept, found);
        if (leads) {
            branch_ranks[candidate / 32] = rank;
        }
        if (LANE % 32 == 0 && bits != 0) {
            atomicOr(branch_bits[candidate / 32], bits << (candidate % 32));
        }
        count += found;
    }
    barrier();
    return count;
}

// Lists the visible branches from number `first` on, as many as a workgroup can own.
void list_owned_branches(uint candidates, uint first)
{
    for (uint candidate = THREAD; candidate < candidates; candidate += THREADS) {
        uint bits = branch_bits[candidate / 32] << (31 - candidate % 32);
        uint position = branch_ranks[candidate / 32] + bitCount(bits) - 1 - first;
        if (int(bits) < 0 && position < MOST_OWNED_BRANCHES) {
            owned_branches[position] = branch_at(candidate);
        }
    }
    barrier();
}

bool in_frustum(vec3 centre, float radius, WnTag tag)
{
    float outside = distance_outside(centre, radius);
    if (outside > radius || outside == 0 || (tag.traits & WN_TRAIT_SLENDER) == 0) {
        return outside <= radius;
    }
    WnTransform transform = push.instances.transforms.at[tag.entry & WN_ENTRY_INDEX_MASK];
    WnMeshBounds bounds = push.instances.bounds.at[tag.traits & WN_TRAIT_MESH_MASK];
    return box_visible(transform_box(wn_relative(origin, transform), bounds));
}

struct Candidate {
    vec4 sphere;
    WnTag tag;
    bool inside;
};

// Counting through the slots of the visible leaves.
Candidate candidate_at(uint number, uint count)
{
    uint leaf = visible_leaves[min(number, count - 1) / WN_FANOUT];
    uint slot = (leaf & ~INSIDE) * WN_FANOUT + number % WN_FANOUT;
    return Candidate(push.instances.spheres.at[slot], wn_load_tag(push.instances.tags, slot),
                     leaf >= INSIDE);
}

WnItem cull_instance(vec4 sphere, WnTag tag, bool inside)
{
    WnMeshLods lods = push.lods.at[tag.traits & WN_TRAIT_MESH_MASK];

    vec3 centre = wn_relative(origin, sphere.xyz);
    float radius = sphere.w;
    float distance = length(centre - frustum.eye) - radius;
    uint layer = tag.traits >> WN_TRAIT_LAYER_SHIFT & WN_TRAIT_LAYER_MASK;
    uint casting = tag.traits >> WN_TRAIT_CASTING_SHIFT & WN_TRAIT_CASTING_MASK;
    bool kept = (tag.traits & WN_TRAIT_LIVE) != 0 && (frustum.layers >> layer & 1) != 0 &&
                casting != frustum.hidden_casting && near_and_large_enough(distance, radius);
    kept = kept && (inside || in_frustum(centre, radius, tag));

    uint lod = choose_lod(lods, distance, radius);
    uint facing = casting == frustum.two_sided_casting ? 2 : uint((tag.entry & WN_ENTRY_MIRRORED) != 0);
    uint first_bucket = lods.buckets & ((1u << WN_FACINGS_SHIFT) - 1);
    uint bucket = first_bucket + lod * (lods.buckets >> WN_FACINGS_SHIFT) + facing;
    return WnItem(kept ? bucket : WN_NO_KEY, tag.entry | lod << WN_ENTRY_LOD_SHIFT);
}

// `leaves` counts through the children of the visible branches. Returns the run of items written.
WnRun cull_leaves(WnRun leaves, WnItems items)
{
    WnRun run = WnRun(leaves.first * WN_FANOUT, leaves.first * WN_FANOUT);
    for (uint first = leaves.first; first < leaves.end; first += THREADS) {
        uint number = min(first + THREAD, leaves.end - 1);
        uint branch = owned_branches[number / WN_FANOUT - leaves.first / WN_FANOUT];
        uint leaf = branch * WN_FANOUT + number % WN_FANOUT;
        bool inside;
        bool kept = first + THREAD < leaves.end && visible(push.leaves.at[leaf], inside);
        uint found;
        uint rank = workgroup_rank(kept, found);
        if (kept) {
            visible_leaves[rank] = leaf | (inside ? INSIDE : 0);
        }
        barrier();
        Candidate ahead;
        if (THREAD < found * WN_FANOUT) {
            ahead = candidate_at(THREAD, found * WN_FANOUT);
        }
        for (uint i = THREAD; i < found * WN_FANOUT; i += THREADS) {
            Candidate own = ahead;
            ahead = candidate_at(i + THREADS, found * WN_FANOUT);
            WnItem item = cull_instance(own.sphere, own.tag, own.inside);
            wn_store_item(items, run.end + i, item);
            if (item.key != WN_NO_KEY) {
                tally(item.key, push.pass);
            }
        }
        run.end += found * WN_FANOUT;
    }
    return run;
}

void main()
{
    WnSort sort = sort_of(push.pass);
    WnItems items = sort.front;
    if (THREAD == THREADS - 1) {
        WnCull job = WnCull(job_address(push.pass, WN_CULL_JOB_OFFSET));
        frustum = job.frustum;
        origin = job.origin;
    }
    begin_tally();

    uint candidates = find_visible_trunks() * WN_FANOUT;
    uint leaves = find_visible_branches(candidates) * WN_FANOUT;
    uint each = divide_up(leaves, push.pass.workgroups);
    WnRun owned = WnRun(min(gl_WorkGroupID.x * each, leaves), min((gl_WorkGroupID.x + 1) * each, leaves));
    list_owned_branches(candidates, owned.first / WN_FANOUT);
    WnRun run = cull_leaves(owned, items);
    end_tally(sort, push.pass, run);
}
