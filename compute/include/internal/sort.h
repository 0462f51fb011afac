/* A stable radix sort of (key, value) items, least significant digit first. Read as C and GLSL.
 *
 * Each workgroup of a fixed grid owns a run of consecutive items. A pass is two kernels. The first
 * tallies each run's digits; any kernel that produces items can do that on the side. The second
 * turns the tallies into offsets and scatters the runs. A run's offset is a sum over earlier
 * clusters of workgroups and earlier workgroups of its own cluster, which is short enough for each
 * to add up alone: no scan kernel runs in between, and no workgroup waits for another.
 *
 * In a narrow pass each subgroup ranks its items in a table of its own. A wide pass has so many
 * digits that they take turns at one. That is slower, but not by as much as a further pass. */
#ifndef WINNOW_INTERNAL_SORT_H
#define WINNOW_INTERNAL_SORT_H

#include "internal/tree.h"

#define WN_CLUSTER 16U /* Workgroups. */

/* Bounds the work of one invocation, which some drivers cut short without a word: lavapipe after
 * 65,535 turns of all its loops, of which a stereo occlusion test takes up to 80. */
#define WN_MAX_ITEMS_PER_THREAD 512U

/* The key of a gap among the items, which the first pass closes. */
#define WN_NO_KEY 0xFFFFFFFFU

WN_PAIR(WnItem, WnItems, item, key, value)
WN_PAIR(WnRun, WnRuns, run, first, end)

/* Copies fill a cache sector, or else reading a run back would wait for the rest from memory. */
#define WN_RUN_COPIES 4U

/* A row is one count for each digit, and is read four at a time. */
#define WN_LEAST_DIGIT_BITS 2U
WN_ARRAY(WnCounts, uvec4, 16)

/* The words of WnSort.state. */
#define WN_SORT_ITEM_COUNT 0U     /* Left by each scatter for the next kernel. */
#define WN_SORT_EARLIER_VALUES 1U /* How many an appending sort goes after. */
#define WN_SORT_STATE_WORDS 2U

WN_BLOCK(WnSort)
{
    /* A row of totals, and one for each cluster. A pass from the front adds to the first of these
     * and zeroes the second for the next pass, which spares it a fill. One from the back swaps
     * them. */
    WN_POINTER(WnWords) sums[2];
    WN_POINTER(WnWords) rows; /* One for each workgroup. */
    WN_POINTER(WnRuns) runs;
    WN_POINTER(WnItems) front;
    WN_POINTER(WnItems) back;
    WN_POINTER(WnWords) state;
    WN_POINTER(WnWords) values; /* For a last pass that sets these apart. */
    wn_uint value_capacity;
    wn_uint sum_words; /* In each of the two. */
};

#define WN_SORT_FROM_BACK 1U
#define WN_SORT_APPEND 2U
#define WN_SORT_REHEARSAL 4U /* Only brings the code into the cache, and keeps nothing. */
#define WN_SORT_APART 8U /* The values go to their own array, and the keys stay as bare words. */

/* The words of WnSortPass.shares. */
#define WN_MAX_JOBS 32U
#define WN_SHARES_LOADS 0U            /* For each job, how much it has to do. */
#define WN_SHARES_OF_GRID WN_MAX_JOBS /* For each workgroup of the grid. */
#define WN_MAX_GRID 8191U

WN_STRUCT(WnSortPass)
{
    WN_POINTER(WnSort) sorts;   /* One for each job, WN_JOB_STRIDE bytes apart. */
    WN_POINTER(WnWords) shares; /* For several jobs. */
    wn_uint shift;
    wn_uint bits;
    wn_uint flags;
    wn_uint workgroups; /* The most that one job has. */
    wn_uint grid;       /* Of all jobs together. */
    wn_uint job_count;
};
#define WN_JOB_STRIDE 1024U

#endif
