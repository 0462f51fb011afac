/* What sorting a view's batches by depth reads and writes. Read as both C and GLSL.
 *
 * Grouping leaves each draw's survivors in a segment of the view's list. Every instance of every
 * segment becomes a key, and the keys of all ranges are sorted at once:
 *
 *     segments -> keys, in sorted blocks -> merged -> runs of one part -> commands
 *
 * A key holds depth and index, which would take a radix sort sixteen dispatches. Merging takes two
 * or three, and needs no scan; see depth_merging.glsl. */
#ifndef WINNOW_INTERNAL_DEPTH_SORT_H
#define WINNOW_INTERNAL_DEPTH_SORT_H

#include "internal/expand.h"

/* Whether depth_blocks.comp does without depth_plan.comp. */
#define WN_PLANS_ALONE(draw_count, threads) (2 * (draw_count) < (threads))

#define WN_SEARCHES_AT_ONCE 5U
#define WN_MOST_MERGE_WAYS (1U + 3U * WN_SEARCHES_AT_ONCE)

WN_ARRAY(WnDepthKeys, uvec2, 8) /* See depth_keys.glsl. */
#define WN_DEPTH_KEY_BYTES 16U

WN_STRUCT(WnSortedDraw)
{
    WN_VEC3(centre); /* Of its mesh. */
    wn_uint range;
    wn_uint part;  /* The range's first draw of the same part, which has one for each facing. */
    wn_uint batch; /* The part's own, before the view's map. */
    wn_uint count;
    wn_uint first;
    wn_int base_vertex;
    wn_uint rough; /* Front to back. */
    wn_uint late_only;
};

/* Its words in each set: a count for each slice, and then the commands. A range that is drawn only
 * late has the same words in both. */
WN_STRUCT(WnSortedRange)
{
    wn_uint first_word;
    wn_uint words_between_sets;
    wn_uint first_draw;
    wn_uint draw_count;
    wn_uint command_words;
    wn_uint slice_count;
    wn_uint slice_length; /* The most commands that the device takes in one draw. */
    wn_uint late_only;
    wn_uint report; /* Among the view's WnRangeReports. */
};

WN_ARRAY(WnSortedDraws, WnSortedDraw, 16)
WN_ARRAY(WnSortedRanges, WnSortedRange, 4)

/* Of a set of segments, by the phase of the cull that found them and by when their range is drawn.
 */
#define WN_SEGMENTS_OF(set, late_only) (1U << ((set) + 2 * (late_only)))

WN_STRUCT(WnDepthSortPush)
{
    wn_vec4 eye; /* Or if orthographic, the plane that has depth 0. */
    WN_POINTER(WnView) sorted;
    WN_POINTER(WnWords) list;        /* The view's. */
    WN_POINTER(WnSegments) segments; /* For each draw, one for each set. */
    WN_POINTER(WnSortedDraws) draws;
    WN_POINTER(WnSortedRanges) ranges;
    WN_POINTER(WnLedger) segment_ledger;
    WN_POINTER(WnLedger) run_ledger;
    WN_POINTER(WnDepthKeys) keys; /* Two arrays, `room` apart. */
    WN_POINTER(WnWords) words;
    WN_POINTER(WnRangeReports) reports;
    wn_uint draw_count;
    wn_uint room;
    wn_uint first_entry; /* Of the sorted list: the late phase spares the early one's. */
    wn_uint set;
    wn_uint taken; /* The WN_SEGMENTS_OF that this phase sorts. */
    wn_uint orthographic;
    wn_uint most_merges;
    wn_uint merges_done;
};

#endif
