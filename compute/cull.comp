#version 460
// Walks the tree and tests instances, in one dispatch. Each slot of a visible leaf becomes a sort
// item: a survivor, keyed by its bucket and tallied for the first pass, or else a gap.
//
// The top of the tree is tiny, so for one view every workgroup tests all of it rather than wait for
// a census. All then know the same visible branches, and split their leaves evenly, in order.

#include "internal/instance_test.glsl"

// Until the tally begins, its table has two words for each 32 children of the visible trunks: which
// are visible, and how many before them are.
#define BORROWED_WORDS (WN_MAX_TRUNKS * WN_FANOUT / 16)
#define BRANCH_BITS(candidate) table[(candidate) / 32 * 2]
#define BRANCH_RANK(candidate) table[(candidate) / 32 * 2 + 1]

#include "internal/tally.glsl"

const uint MOST_OWNED_BRANCHES = THREADS * WN_MAX_ITEMS_PER_THREAD / WN_SLOTS_PER_BRANCH + 1;
const uint INSIDE = 1u << 31;
const bool PHASED = EARLY || LATE;

shared uint owned_branches[MOST_OWNED_BRANCHES];
shared uint visible_leaves[THREADS]; // With INSIDE.
shared uint history[2 * THREADS];    // A bit for each slot of those leaves.
shared bool draws_any;

uint find_visible_branches(uint candidates)
{
    uint count = 0;
    for (uint first = 0; first < candidates; first += THREADS) {
        uint candidate = first + THREAD;
        bool kept = branch_wanted(candidate, candidates);
        bool leads = candidate % 32 == 0 && candidate < candidates;
        if (leads) {
            BRANCH_BITS(candidate) = 0;
        }
        uint bits = ballot_word(kept, candidate);
        uint found;
        uint rank = count + workgroup_rank(kept, found);
        if (leads) {
            BRANCH_RANK(candidate) = rank;
        }
        if (LANE % 32 == 0 && bits != 0) {
            atomicOr(BRANCH_BITS(candidate), bits);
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
        uint bits = BRANCH_BITS(candidate) << (31 - candidate % 32);
        uint position = BRANCH_RANK(candidate) + bitCount(bits) - 1 - first;
        if (int(bits) < 0 && position < MOST_OWNED_BRANCHES) {
            owned_branches[position] = branch_at(candidate);
        }
    }
}

// Counting through the children of the visible branches, the leaves that this workgroup owns.
WnRun find_own_leaves()
{
    uint candidates = 0;
    uint branches = 1;
    if (SHARED_GRID) {
        branches = push.pass.shares.at[WN_SHARES_LOADS + share.job];
    } else if (push.branch_count != 1) {
        candidates = find_visible_trunks();
        branches = find_visible_branches(candidates);
    } else if (THREAD == 0) {
        owned_branches[0] = 0; // Testing the only branch would add nothing but latency.
    }
    WnRun leaves = own_part(branches * WN_FANOUT, divide_up(branches * WN_FANOUT, share.workgroups));
    list_owned_branches(candidates, leaves.first / WN_FANOUT);
    barrier();
    return leaves;
}

uint leaf_at(uint number, WnRun leaves)
{
    uint branch = SHARED_GRID ? job.visible_branches.at[number / WN_FANOUT]
                              : owned_branches[number / WN_FANOUT - leaves.first / WN_FANOUT];
    return branch * WN_FANOUT + number % WN_FANOUT;
}

// Counting through the slots of the visible leaves.
Candidate candidate_at(uint number, uint count)
{
    uint leaf = visible_leaves[min(number, count - 1) / WN_FANOUT];
    uint slot = (leaf & ~INSIDE) * WN_FANOUT + number % WN_FANOUT;
    return Candidate(push.instances.spheres.at[slot], wn_load_tag(push.instances.tags, slot),
                     leaf >= INSIDE);
}

// Writes an item for each of the `count` slots, and brings their history up to date.
void cull_slots(uint count, WnItems items, uint first_item)
{
    Candidate ahead;
    if (THREAD < count) {
        ahead = candidate_at(THREAD, count);
    }
    for (uint i = THREAD; i < count; i += THREADS) {
        Candidate own = ahead;
        ahead = candidate_at(i + THREADS, count);
        bool remembered = PHASED && (history[i / 32] >> i % 32 & 1) != 0;
        WnItem item;
        bool visible = test_instance(own, remembered, item);
        bool drawn = visible && !(LATE && remembered);
        wn_store_item(items, first_item + i, WnItem(drawn ? item.key : WN_NO_KEY, item.value));
        if (drawn) {
            tally(item.key, push.pass);
        }
        if (drawn && LATE) {
            draws_any = true;
        }
        if (PHASED) {
            uint changed = ballot_word(visible != remembered, i);
            if (LANE % 32 == 0 && changed != 0) {
                atomicXor(history[i / 32], changed);
            }
        }
    }
}

// The late phase trusts what the early one wrote here, so nothing is lost whatever came before.
void remember(uint leaf, uvec2 bits)
{
    if (bits != uvec2(0)) {
        job.leaf_history.at[leaf] = uvec4(bits, criteria.serial, 0);
        if (LATE) {
            job.branch_history.at[leaf / WN_FANOUT] = criteria.serial;
        }
    }
}

// Returns the run of items written.
WnRun cull_leaves(WnRun leaves, WnItems items)
{
    WnRun run = WnRun(leaves.first * WN_FANOUT, leaves.first * WN_FANOUT);
    for (uint first = leaves.first; first < leaves.end; first += THREADS) {
        uint leaf = leaf_at(min(first + THREAD, leaves.end - 1), leaves);
        bool kept = first + THREAD < leaves.end;
        bool inside;
        uvec2 bits = uvec2(0);
        if (kept) {
            WnNode node = push.leaves.at[leaf];
            if (PHASED) {
                uvec4 past = job.leaf_history.at[leaf];
                bits = past.z + 1 == criteria.serial ? past.xy : uvec2(0);
            }
            kept = node_wanted(node, bits != uvec2(0), true, inside);
        }
        uint found;
        uint rank = workgroup_rank(kept, found);
        if (kept) {
            visible_leaves[rank] = leaf | (inside ? INSIDE : 0);
        }
        if (kept && PHASED) {
            history[2 * rank] = bits.x;
            history[2 * rank + 1] = bits.y;
        }
        barrier();
        cull_slots(found * WN_FANOUT, items, run.end);
        run.end += found * WN_FANOUT;
        if (PHASED) {
            barrier();
            if (THREAD < found) {
                remember(visible_leaves[THREAD] & ~INSIDE,
                         uvec2(history[2 * THREAD], history[2 * THREAD + 1]));
            }
        }
    }
    return run;
}

void main()
{
    if (!(SHARED_GRID ? divide_grid(push.pass) : take_share(push.pass, gl_WorkGroupID.x))) {
        return;
    }
    WnSort sort = sort_of(push.pass);
    WnItems items = sort.front;
    load_view();
    if (LATE && THREAD == 0) {
        draws_any = false;
    }
    WnRun leaves = find_own_leaves();
    begin_tally();
    WnRun run = cull_leaves(leaves, items);
    // The late phase seldom adds much, so it spares the sort its runs of nothing but gaps.
    run.end = !LATE || draws_any ? run.end : run.first;
    end_tally(sort, push.pass, run);
}
