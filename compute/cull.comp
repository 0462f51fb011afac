#version 460
// Walks the tree and tests instances, in one dispatch. Each survivor becomes a sort item, keyed by
// its bucket and tallied for the first pass.
//
// The top of the tree is tiny, so every workgroup tests all of it rather than wait for a dispatch
// that does. All then know the same visible branches, and split their leaves evenly, in order.

#include "internal/tally.glsl"

#include "internal/frustum.glsl"
#include "winnow/instance.glsl"

layout(push_constant) uniform Push { WnCullPush push; };

WnFrustum frustum;
WnOrigin origin;

shared uint visible_trunks[WN_MAX_TRUNKS];
shared uint branch_bits[WN_MAX_TRUNKS * WN_FANOUT / 32]; // Over the visible trunks' children.
shared uint owned_branches[WN_MAX_OWNED_BRANCHES];

bool visible(WnNode node)
{
    return node_visible(frustum, node, wn_relative(origin, node.centre));
}

uint find_visible_trunks()
{
    // When one round of loads covers every branch, testing trunks first would only add latency.
    if (push.trunk_count * WN_FANOUT <= THREADS) {
        visible_trunks[THREAD] = THREAD;
        return push.trunk_count;
    }
    uint count = 0;
    for (uint first = 0; first < push.trunk_count; first += THREADS) {
        uint trunk = first + THREAD;
        bool kept = trunk < push.trunk_count && visible(push.trunks.at[trunk]);
        uint found;
        uint rank = workgroup_prefix(uint(kept), found);
        if (kept) {
            visible_trunks[count + rank] = trunk;
        }
        count += found;
    }
    return count;
}

uint branch_at(uint candidate)
{
    return visible_trunks[candidate / WN_FANOUT] * WN_FANOUT + candidate % WN_FANOUT;
}

void find_visible_branches(uint candidates)
{
    for (uint word = THREAD; word < candidates / 32; word += THREADS) {
        branch_bits[word] = 0;
    }
    barrier();
    for (uint candidate = THREAD; candidate < candidates; candidate += THREADS) {
        uvec4 kept = subgroupBallot(visible(push.branches.at[branch_at(candidate)]));
        if (LANE % 32 == 0) {
            atomicOr(branch_bits[candidate / 32], kept[LANE / 32] << (candidate % 32));
        }
    }
    barrier();
}

// Counting through the leaves of the visible branches, the run that this subgroup owns. Lists the
// workgroup's branches, the first of which is number `first_branch` of the visible ones.
WnRun share_leaves(uint words, out uint first_branch)
{
    uint words_each = divide_up(words, THREADS);
    uint first_word = THREAD * words_each;
    uint end_word = min(first_word + words_each, words);
    uint found = 0;
    for (uint word = first_word; word < end_word; word++) {
        found += bitCount(branch_bits[word]);
    }
    uint branches;
    uint rank = workgroup_prefix(found, branches);

    uint leaves = branches * WN_FANOUT;
    uint each = divide_up(leaves, push.pass.workgroups * SUBGROUPS);
    first_branch = gl_WorkGroupID.x * SUBGROUPS * each / WN_FANOUT;
    uint owned = divide_up((gl_WorkGroupID.x + 1) * SUBGROUPS * each, WN_FANOUT) - first_branch;
    if (rank < first_branch + owned && rank + found > first_branch) {
        for (uint word = first_word; word < end_word; word++) {
            for (uint bits = branch_bits[word]; bits != 0; bits &= bits - 1, rank++) {
                if (rank - first_branch < owned) {
                    owned_branches[rank - first_branch] = branch_at(word * 32 + findLSB(bits));
                }
            }
        }
    }
    barrier();
    return WnRun(min(STREAM * each, leaves), min((STREAM + 1) * each, leaves));
}

bool cull_instance(vec4 sphere, WnTag tag, out WnItem item)
{
    vec3 centre = wn_relative(origin, sphere.xyz);
    float radius = sphere.w;
    float distance = length(centre - frustum.eye) - radius;
    float clear = sphere_clearance(frustum, centre, radius);
    uint layer = tag.traits >> WN_TRAIT_LAYER_SHIFT & WN_TRAIT_LAYER_MASK;
    uint casting = tag.traits >> WN_TRAIT_CASTING_SHIFT & WN_TRAIT_CASTING_MASK;
    bool wanted = (tag.traits & WN_TRAIT_LIVE) != 0 && (frustum.layers >> layer & 1) != 0 &&
                  casting != frustum.hidden_casting;
    if (!wanted || clear < -radius || !near_and_large_enough(frustum, distance, radius)) {
        return false;
    }

    uint mesh = tag.traits & WN_TRAIT_MESH_MASK;
    WnMeshLods lods = push.lods.at[mesh];
    uint lod = choose_lod(frustum, lods, distance, radius);
    uint facing = casting == frustum.two_sided_casting ? 2 : uint((tag.entry & WN_ENTRY_MIRRORED) != 0);
    uint first_bucket = bitfieldExtract(lods.buckets, 0, int(WN_FACINGS_SHIFT));
    item.key = first_bucket + lod * (lods.buckets >> WN_FACINGS_SHIFT) + facing;
    item.value = tag.entry | lod << WN_ENTRY_LOD_SHIFT;

    if ((tag.traits & WN_TRAIT_SLENDER) == 0 || clear >= radius) {
        return true;
    }
    WnTransform transform = push.instances.transforms.at[tag.entry & WN_ENTRY_INDEX_MASK];
    Box box = transform_box(wn_relative(origin, transform), push.instances.bounds.at[mesh]);
    return box_visible(frustum, box);
}

// Appends the leaf's survivors at `end`, and returns the new end.
uint cull_leaf(uint leaf, WnItems items, uint end)
{
    for (uint first = 0; first < WN_FANOUT; first += LANES) {
        uint slot = leaf * WN_FANOUT + (first + LANE) % WN_FANOUT;
        WnItem item;
        bool kept = cull_instance(push.instances.spheres.at[slot], push.instances.tags.at[slot], item);
        kept = kept && LANE < WN_FANOUT;
        uvec4 survivors = subgroupBallot(kept);
        if (kept) {
            items.at[end + subgroupBallotExclusiveBitCount(survivors)] = item;
            tally(item.key, push.pass);
        }
        end += subgroupBallotBitCount(survivors);
    }
    return end;
}

uint leaf_at(uint number, uint first_branch)
{
    return owned_branches[number / WN_FANOUT - first_branch] * WN_FANOUT + number % WN_FANOUT;
}

void main()
{
    WnSort sort = sort_of(push.pass);
    WnCull job = WnCull(job_address(push.pass, WN_CULL_JOB_OFFSET));
    frustum = job.frustum;
    origin = job.origin;
    WnItems items = sort.front;
    begin_tally();

    uint candidates = find_visible_trunks() * WN_FANOUT;
    find_visible_branches(candidates);
    uint first_branch;
    WnRun leaves = share_leaves(candidates / 32, first_branch);

    // The stream has room for all of its leaves' instances, so it needs no allocation.
    WnRun stream = WnRun(leaves.first * WN_FANOUT, leaves.first * WN_FANOUT);
    const uint STEP = LANES < 32 ? LANES : 32;
    for (uint first = leaves.first; first < leaves.end; first += STEP) {
        bool kept = LANE < STEP && first + LANE < leaves.end &&
                    visible(push.leaves.at[leaf_at(first + LANE, first_branch)]);
        for (uint bits = subgroupBallot(kept).x; bits != 0; bits &= bits - 1) {
            stream.end = cull_leaf(leaf_at(first + findLSB(bits), first_branch), items, stream.end);
        }
    }
    end_tally(sort, push.pass, stream);
}
