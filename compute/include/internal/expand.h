/* What expanding a view's survivors into meshlets and triangles reads and writes. Read as both C
 * and GLSL.
 *
 * A visit is one part of one surviving instance, and an item is one bundle of a visit. Items are
 * numbered by range, draw, instance and bundle, which is also the order of every output. Three
 * ledgers of running sums lead from one level to the next:
 *
 *     segments -> items -> commands, and listed meshlets -> triangles
 *
 * A segment is the instances of one draw that one phase of the instance cull found. The late phase
 * expands the early segments again, for the meshlets that were left out then. */
#ifndef WINNOW_INTERNAL_EXPAND_H
#define WINNOW_INTERNAL_EXPAND_H

#include "internal/cull.h"

/* A command draws meshlets of at most this many bundles, which bounds the search for its end. */
#define WN_BUNDLES_A_COMMAND 32U

/* The most room. No sum over it passes 32 bits. */
#define WN_MAX_ITEMS (1U << 22)
#define WN_MAX_TESTED_MESHLETS (1U << 22)
#define WN_MAX_TASKS (1U << 24)

/* Bounds the work of one invocation; see WN_MAX_ITEMS_PER_THREAD. */
#define WN_MAX_TILES_PER_WORKGROUP 8U

#define WN_LEDGER_CHUNKS 256U
#define WN_LEDGER_HEADER_BYTES (16U + 8U * WN_LEDGER_CHUNKS)
#define WN_LEDGER_ENTRY_BYTES 8U

#ifdef VULKAN
/* clang-format off */
layout(buffer_reference, std430, buffer_reference_align = 16) buffer WnLedger {
    uint count;
    uint chunk_shift;
    uint chunks_done; /* Zero between dispatches. */
    uint unused;
    uvec2 before_chunk[WN_LEDGER_CHUNKS];
    uvec2 before_entry[]; /* Within its chunk. There is one more than `count`. */
};
/* clang-format on */
#endif

#define WN_DRAW_TWO_SIDED 1U
#define WN_DRAW_LATE_ONLY 2U /* It writes no depth. */

WN_STRUCT(WnExpandedDraw)
{
    wn_uint first_bundle;
    wn_uint meshlet_count;
    wn_uint range;
    wn_uint flags;
    wn_uint first_index;
    wn_int base_vertex;
    wn_uint grain;
    wn_uint first_twin; /* Of a hierarchy's bundles, or else 0; see cut.glsl. */
    float tolerated;
    wn_uint whole_first_index; /* What is drawn for lack of room. */
    wn_uint whole_index_count;
    wn_int whole_base_vertex;
};

/* Its words in each set: a WnView, commands for the visits that found no room, and its own. */
WN_STRUCT(WnExpandedRange)
{
    wn_uint first_draw;
    wn_uint draw_count;
    wn_uint first_word;
    wn_uint first_command_word;
    wn_uint room; /* Commands. */
    wn_uint grain;
    wn_uint batch;
    wn_uint unused;
};
#define WN_VIEW_WORDS 12U

/* What one workgroup drew, and for a range's workgroup, how it fared for room. */
WN_STRUCT(WnExpansionReport)
{
    wn_uint meshlets;
    wn_uint commands;
    wn_uint vertices_low;
    wn_uint vertices_high;
    wn_uint fallbacks;
    wn_uint batch;
    wn_uint commands_wanted;
    wn_uint room;
};

WN_STRUCT(WnRoom)
{
    wn_uint items;
    wn_uint meshlets;
    wn_uint triangles;
};

WN_BLOCK(WnExpansionReports)
{
    WnRoom wanted;
    WnRoom room;
    wn_uint unused[2];
    WnExpansionReport at[];
};

WN_ARRAY(WnExpandedDraws, WnExpandedDraw, 16)
WN_ARRAY(WnExpandedRanges, WnExpandedRange, 16)
WN_ARRAY(WnBundleItems, uvec4, 16) /* See expansion.glsl. */
#define WN_ITEM_BYTES 16U

/* How triangles land on the samples, for one eye. The screen has no texels; its pixels are a grid
 * that holds every sample. */
WN_STRUCT(WnRaster)
{
    WnPyramid screen;
    float front; /* The sign of the area of a triangle that faces the eye. */
    float nearest;
    wn_uint depth_clamp;
    wn_uint knows_samples;
};

/* One view's expansion in one phase. */
WN_BLOCK(WnExpansion)
{
    WnRaster rasters[WN_EYES];
    wn_vec4 apex;      /* The eye; or with w = 0, the direction of an orthographic one. */
    float apex_radius; /* Both eyes are this near it. */
    wn_uint flags;
    WN_POINTER(WnCull) cull;
    WN_POINTER(WnScene) scene;
    WN_POINTER(WnWords) list;

    WN_POINTER(WnExpandedRanges) ranges;
    WN_POINTER(WnExpandedDraws) draws;
    WN_POINTER(WnSegments) segments; /* For each draw, one for each set. */
    WN_POINTER(WnWords) words;

    WN_POINTER(WnLedger) segment_ledger;
    WN_POINTER(WnLedger) item_ledger; /* Listed meshlets, and commands. */
    WN_POINTER(WnLedger) meshlet_ledger;
    WN_POINTER(WnBundleItems) items;
    WN_POINTER(WnBundleItems) early_items;
    WN_POINTER(WnTasks) listed;
    WN_POINTER(WnWords) triangle_masks;
    WN_POINTER(WnWords) indices;
    WN_POINTER(WnWords) source_triangles;

    /* One for each range, then for each workgroup that writes commands, and each that lists. */
    WN_POINTER(WnExpansionReports) reports;
    WnRoom room;
    wn_uint mask_words; /* For each listed meshlet. */
    wn_uint range_count;
    wn_uint draw_count;
    wn_uint grain;
    wn_uint workgroups; /* Of a row, those that take tiles. */
};

#define WN_EXPAND_LATE 1U
#define WN_EXPAND_LATE_FOLLOWS 2U
#define WN_EXPAND_TESTS_DEPTH 4U /* Before a late phase, against the last frame's pyramids. */

WN_STRUCT(WnExpandPush)
{
    WN_POINTER(WnExpansion) jobs; /* WN_JOB_STRIDE bytes apart; a row of workgroups to each. */
    WnMeshletTables meshlets;
    WnInstances instances;
    WnPlacements placements;
    wn_uint workgroups_to_fill;
    wn_uint unused;
};

#endif
