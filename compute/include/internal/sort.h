/* A stable radix sort of (key, value) items, least significant digit first. Read as C and GLSL.
 *
 * Each subgroup of a fixed grid owns a stream: a run of consecutive items. A pass is two kernels.
 * The first tallies each stream's digits; any kernel that produces items can do that on the side.
 * The second turns the tallies into offsets and scatters the streams. A stream's offset is the sum
 * of earlier clusters of workgroups, earlier workgroups of its cluster and earlier streams of its
 * workgroup, so no scan kernel runs in between and no workgroup waits for another. */
#ifndef WINNOW_INTERNAL_SORT_H
#define WINNOW_INTERNAL_SORT_H

#include "internal/tree.h"

#define WN_CLUSTER 16U /* Workgroups. */

/* Bounds the work of one invocation, which some drivers cut short without a word. */
#define WN_MAX_WORKGROUP_ITEMS (1U << 16)

WN_STRUCT(WnItem)
{
    wn_uint key;
    wn_uint value;
};

/* Items `first` up to `end`. */
WN_STRUCT(WnRun)
{
    wn_uint first;
    wn_uint end;
};

WN_ARRAY(WnItems, WnItem, 8)
WN_ARRAY(WnRuns, WnRun, 8)

/* The words of WnSort.state. All but the first are zero between passes. */
#define WN_SORT_ITEM_COUNT 0U /* Left by each scatter for the next kernel. */
#define WN_SORT_READERS_DONE 1U
#define WN_SORT_CLUSTER_ROWS 64U

/* A row is one count for each digit. */
WN_BLOCK(WnSort)
{
    WN_POINTER(WnWords) state;
    WN_POINTER(WnWords) workgroup_rows;
    WN_POINTER(WnWords) stream_rows; /* Summed over earlier streams of the workgroup. */
    WN_POINTER(WnRuns) streams;
    WN_POINTER(WnItems) front;
    WN_POINTER(WnItems) back;
    WN_POINTER(WnWords) values; /* Where a pass with WN_SORT_VALUES_ONLY writes. */
    wn_uint value_capacity;
    wn_uint readers; /* Workgroups that read a pass's tallies. The last one clears them. */
};

#define WN_SORT_FROM_BACK 1U
#define WN_SORT_VALUES_ONLY 2U

WN_STRUCT(WnSortPass)
{
    WN_POINTER(WnSort) sorts; /* One for each workgroup row, WN_JOB_STRIDE bytes apart. */
    wn_uint shift;
    wn_uint bits;
    wn_uint flags;
    wn_uint workgroups;
};
#define WN_JOB_STRIDE 512U

/* Spatial ordering sorts by a curve position in two halves, the low one first. */
#define WN_ORDER_LOW_BITS 30U
#define WN_ORDER_HIGH_BITS 28U

WN_STRUCT(WnOrderPush)
{
    WnInstances instances;
    WN_POINTER(WnNodes) trunks;
    WN_POINTER(WnItems) items;
    WN_POINTER(WnWords) state;
    WN_POINTER(WnSpheres) ordered_spheres;
    WN_POINTER(WnTags) ordered_tags;
    wn_uint trunk_count;
    wn_uint count;
    wn_uint high_half;
    wn_uint unused;
};

#endif
