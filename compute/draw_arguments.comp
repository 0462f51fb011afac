#version 460
// Copies a queue's argument records, leaving out those past the count or a bound range, and points
// them at the indices that will be drawn. A subgroup takes a job.

#include "internal/workgroup.glsl"

#include "internal/prepare.h"

layout(push_constant) uniform Push { WnPreparePush push; };

struct Record {
    uint count;
    uint instances;
    uint first;
    uint base_vertex;
    uint first_instance;
};

const Record NOTHING = Record(0, 0, 0, 0, 0);

bool fits(uint first, uint count, uint limit)
{
    return count <= limit && first <= limit - count;
}

Record load_checked(WnPrepareJob job, uint index)
{
    uint at = index * job.stride;
    bool indexed = job.index_size != 0;
    Record r = Record(job.records.at[at], job.records.at[at + 1], job.records.at[at + 2],
                      job.records.at[at + 3], job.records.at[at + (indexed ? 4 : 3)]);
    bool draws = r.count > 0 && r.instances > 0 && fits(r.first, r.count, job.element_limit) &&
                 fits(r.first_instance, r.instances, job.instance_limit) && r.count <= job.room;
    if (indexed) {
        r.first += job.first_index;
    } else {
        r.base_vertex = r.first;
    }
    return draws ? r : NOTHING;
}

// Gives each record its place among the new indices, in order. `used` counts old indices.
Record place(WnPrepareJob job, Record r, inout uint used)
{
    uint start = used + subgroupExclusiveAdd(r.count);
    bool wrapped = subgroupExclusiveAdd(r.count >> 8) > job.room >> 8;
    bool placed = !wrapped && fits(start, r.count, job.room);
    used = subgroupMax(placed ? start + r.count : job.room);
    r.first = job.new_indices + start * WN_REWRITE_GROWTH(job.rewrite);
    return placed ? r : NOTHING;
}

void store(WnPrepareJob job, uint index, Record r)
{
    uint at = job.new_records + index * job.new_stride;
    bool quads = job.rewrite == WN_REWRITE_QUADS || job.rewrite == WN_REWRITE_PATTERN;
    push.scratch.at[at] = quads ? r.count / 4 * 6 : r.count;
    push.scratch.at[at + 1] = r.instances;
    push.scratch.at[at + 2] = job.rewrite == WN_REWRITE_PATTERN ? 0 : r.first;
    push.scratch.at[at + 3] = r.base_vertex;
    push.scratch.at[at + job.new_stride - 1] = r.first_instance;
}

void run(WnPrepareJob job, uint count)
{
    if (job.first_record == 0 && LANE == 0) {
        push.scratch.at[job.new_records - 1] = count;
    }
    uint used = 0;
    for (uint first = job.first_record; first < job.end_record; first += LANES) {
        uint index = first + LANE;
        Record r = NOTHING;
        if (index < min(count, job.end_record)) {
            r = load_checked(job, index);
        }
        if (job.rewrite >= WN_REWRITE_WIDEN) {
            r = place(job, r, used);
        }
        if (index < job.end_record) {
            store(job, index, r);
        }
    }
}

// Spare subgroups load the last job, as lavapipe follows addresses even in a branch not taken.
void main()
{
    uint step = gl_NumWorkGroups.x * SUBGROUPS;
    for (uint first = gl_WorkGroupID.x * SUBGROUPS; first < push.job_count; first += step) {
        uint j = first + gl_SubgroupID;
        WnPrepareJob job = push.jobs.at[min(j, push.job_count - 1)];
        uint stored = job.count.at[0];
        if (j < push.job_count) {
            run(job, job.counted != 0 ? min(stored, job.max_count) : job.max_count);
        }
    }
}
