#version 460
// Writes the new indices of one job, where draw_arguments.comp has placed them. A column of
// workgroups takes a record.

#include "internal/workgroup.glsl"

#include "internal/prepare.h"

layout(push_constant) uniform Push { WnPreparePush push; };

const uint RESTART = 0xFFFFFFFFu;

WnPrepareJob job;

// An old index, as it would be in 32 bits.
uint load_index(uint position)
{
    if (job.index_size == 0) {
        return position;
    }
    uint per_word = 4 / job.index_size;
    uint bits = 8 * job.index_size;
    uint mask = RESTART >> (32 - bits);
    uint index = (job.indices.at[position / per_word] >> (position % per_word * bits)) & mask;
    return job.restarts != 0 && index == mask ? RESTART : index;
}

void copy_in_parallel(uint from, uint to, uint new_count)
{
    for (uint i = gl_WorkGroupID.y * THREADS + THREAD; i < new_count;
         i += gl_NumWorkGroups.y * THREADS) {
        uint old = job.rewrite == WN_REWRITE_QUADS ? i / 6 * 4 + WN_QUAD_CORNER(i % 6) : i;
        push.scratch.at[to + i] = load_index(from + old);
    }
}

// The first vertex of the loop that was open before this round, then of those that begin in it.
shared uint openers[THREADS + 1];

// Follows the last vertex of each loop with its first, and returns the new count. So an index moves
// up by the loops closed before it.
uint close_loops(uint from, uint to, uint count)
{
    uint loops = 0;
    for (uint first = 0; first < count; first += THREADS) {
        uint i = first + THREAD;
        uint index = i < count ? load_index(from + i) : RESTART;
        bool vertex = index != RESTART;
        bool opens = vertex && (i == 0 || load_index(from + i - 1) == RESTART);
        bool closes = vertex && (i + 1 == count || load_index(from + i + 1) == RESTART);

        uint opened;
        uint rank = workgroup_rank(opens, opened) + uint(opens);
        if (opens) {
            openers[rank] = index;
        }
        barrier();
        uint at = to + i + loops + rank - uint(vertex);
        if (i < count) {
            push.scratch.at[at] = index;
        }
        if (closes) {
            push.scratch.at[at + 1] = opens ? RESTART : openers[rank]; // One vertex is no loop.
        }
        barrier();
        if (THREAD == 0) {
            openers[0] = openers[opened];
        }
        loops += opened;
    }
    return count + loops;
}

void main()
{
    job = push.jobs.at[0];
    for (uint r = gl_WorkGroupID.x; r < job.end_record; r += gl_NumWorkGroups.x) {
        uint record = job.new_records + r * job.new_stride;
        uint count = push.scratch.at[record];
        uint to = push.scratch.at[record + 2];
        uint from = job.index_size != 0 ? job.first_index + job.records.at[r * job.stride + 2] : 0;
        if (job.rewrite != WN_REWRITE_LOOPS) {
            copy_in_parallel(from, to, count);
        } else if (count > 0) {
            uint new_count = close_loops(from, to, count);
            if (THREAD == 0) {
                push.scratch.at[record] = new_count;
            }
        }
    }
}
