#version 460
// Copies out the list entries that a batch's commands select. Parts of one LOD select the same
// entries, and ranges come in no order of the list, so the entries are first marked, then compacted.

#include "internal/workgroup.glsl"

#include "internal/cull.h"
#include "internal/survivors.h"

layout(push_constant) uniform Push { WnSurvivorsPush push; };

// The bits of a word of marks that stand for entries before `entry`.
uint bits_before(uint entry, uint word)
{
    uint bits = clamp(entry, word * 32, word * 32 + 32) - word * 32;
    return bits == 32 ? ~0U : (1U << bits) - 1;
}

// By a row of workgroups.
void mark(uint first, uint end)
{
    uint end_word = divide_up(end, 32);
    FOR_EACH_ITEM(i, end_word - first / 32) {
        uint word = first / 32 + i;
        atomicOr(push.marks.at[word], bits_before(end, word) & ~bits_before(first, word));
        if (i == 0) {
            atomicMax(push.tally.marked_words, end_word);
        }
    }
}

void mark_command(uint command)
{
    if (command < push.command_count.at[0]) {
        // Both layouts have the instance count second and the first instance last.
        uint at = command * push.command_words;
        uint first = push.commands.at[at + push.command_words - 1];
        mark(first, first + push.commands.at[at + 1]);
    }
}

void mark_segment(uint draw)
{
    WnSegment segment = WnSegments(push.commands).at[2 * draw];
    if (segment.first < segment.end) {
        mark(segment.first, segment.end);
    }
}

// Each of an expanded range's many records has one entry.
void mark_expanded(WnView range)
{
    FOR_EACH_ITEM(i, range.count) {
        uint at = range.grain == WN_GRAIN_OF_MESH_TASKS ? 2 * i : WN_COMMAND_WORDS * i + 4;
        uint entry = range.records.at[at] & WN_ENTRY_INDEX_MASK;
        atomicOr(push.marks.at[entry / 32], 1u << entry % 32);
        atomicMax(push.tally.marked_words, entry / 32 + 1);
    }
}

void count(uint first_word, uint end_word)
{
    uint marked = 0;
    for (uint word = first_word + THREAD; word < end_word; word += THREADS) {
        marked += bitCount(push.marks.at[word]);
    }
    marked = subgroupAdd(marked);
    if (subgroupElect()) {
        atomicAdd(push.tally.in_chunk[gl_WorkGroupID.x], marked);
    }
}

void gather(uint first_word, uint end_word)
{
    uint earlier = 0;
    for (uint chunk = THREAD; chunk < gl_WorkGroupID.x; chunk += THREADS) {
        earlier += push.tally.in_chunk[chunk];
    }
    uint next;
    workgroup_prefix(earlier, next);
    for (uint first = first_word * 32; first < end_word * 32; first += THREADS) {
        uint entry = first + THREAD;
        bool marked = entry < end_word * 32 && (push.marks.at[entry / 32] >> entry % 32 & 1) != 0;
        uint found;
        uint rank = workgroup_rank(marked, found);
        if (marked) {
            push.survivors.at[next + rank] = push.list.at[entry];
        }
        next += found;
    }
    if (gl_WorkGroupID.x == gl_NumWorkGroups.x - 1 && THREAD == 0) {
        push.counter.count = int(next);
    }
}

void main()
{
    if (push.step == WN_SURVIVORS_MARK) {
        mark_command(gl_WorkGroupID.y);
        return;
    }
    if (push.step == WN_SURVIVORS_MARK_SEGMENTS) {
        mark_segment(gl_WorkGroupID.y);
        return;
    }
    if (push.step == WN_SURVIVORS_MARK_EXPANDED) {
        mark_expanded(push.expanded);
        return;
    }
    // Chunks share out the marked part alone, so the work follows what is visible.
    uint words = push.tally.marked_words;
    uint chunk_words = divide_up(words, gl_NumWorkGroups.x);
    uint first_word = gl_WorkGroupID.x * chunk_words;
    uint end_word = min(first_word + chunk_words, words);
    if (push.step == WN_SURVIVORS_COUNT) {
        count(first_word, end_word);
    } else {
        gather(first_word, end_word);
    }
}
