#version 460

#include "winnow/counter.glsl"

#include "counting.h"

layout(local_size_x = COUNTING_THREADS) in;
layout(push_constant) uniform Push { Counting values; };

void main()
{
    uint item = gl_GlobalInvocationID.x;
    bool exists = item < values.item_count;
    if (values.job == JOB_SPLIT) {
        wn_workgroup_append(values.lists[0], exists && item % 2 == 0, item);
        wn_workgroup_append(values.lists[1], exists && item % 2 == 1, item);
        return;
    }
    if (!exists) {
        return;
    }
    uint got;
    if (values.job == JOB_APPEND) {
        wn_append(values.lists[0], item);
    } else if (values.job == JOB_DIVERGE) {
        for (uint turn = 0; turn < item % 5; turn++) {
            if ((item + turn) % 3 == 0) {
                wn_append(values.lists[0], 4 * item + turn);
            } else if (item % 7 != 0) {
                wn_append(values.lists[1], 4 * item + turn);
            }
        }
    } else if (values.job == JOB_DEAL) {
        wn_append(values.lists[item % COUNTING_LISTS], item);
    } else if (values.job == JOB_MOVE) {
        if (item % 2 == 1 && wn_consume(values.lists[0], got)) {
            wn_append(values.lists[1], got);
        }
    } else {
        WnCounter counter = values.lists[0].counter;
        bool moved = values.job == JOB_INCREMENT ? wn_increment(counter, got) : wn_decrement(counter, got);
        values.lists[1].elements.at[item] = moved ? got : REFUSED;
    }
}
