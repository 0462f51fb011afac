/* The ranges of a view's sorted batches, and the room to sort them in. */
#ifndef WINNOW_CULL_SORTED_TABLE_H
#define WINNOW_CULL_SORTED_TABLE_H

#include "cull/draw_list.h"
#include "gpu/store.h"
#include "internal/depth_sort.h"

enum {
    WN_SORTED_DRAWS,
    WN_SORTED_KEPT, /* Those before outlast a table. */
    WN_SORTED_HEADER = WN_SORTED_KEPT,
    WN_SORTED_RANGES,
    WN_SORTED_SEGMENT_LEDGER,
    WN_SORTED_RUN_LEDGER,
    WN_SORTED_KEYS,
    WN_SORTED_LIST,
    WN_SORTED_BATCHES,
    WN_SORTED_WORDS,
    WN_SORTED_ARRAYS
};

typedef struct wn_sorted_range {
    WnSortedRange gpu;
    uint32_t batch;
    uint32_t most_commands;
    wn_facing facing;
} wn_sorted_range;

/* All but the store is zero for a view with nothing to sort. */
typedef struct wn_sorted_table {
    wn_store store;
    wn_span arrays[WN_SORTED_ARRAYS];
    wn_transient staged_ranges;

    wn_sorted_range *ranges; /* By their shelves' numbers. */
    uint32_t range_count, slice_count;
    uint32_t draw_count; /* Gaps included. */
    uint32_t room;       /* For keys. */
    uint32_t early_room; /* As much of it as an early phase can fill. */
} wn_sorted_table;

/* For the view's draw list. `out` starts zeroed, and on failure too it is the caller's. */
wn_result wn_sorted_table_create(const wn_view *view, wn_sorted_table *out);

/* While the view still has its old one. */
void wn_cmd_init_sorted_table(VkCommandBuffer cmd, const wn_view *view, wn_sorted_table *table);

/* Its counts and commands. */
wn_span wn_sorted_words(const wn_sorted_table *table, const wn_sorted_range *range, uint32_t set);

/* Writes a wn_range for each slice that the set has of it, and returns the place after them. */
wn_range *wn_show_sorted_range(const wn_sorted_table *table, const wn_shelf *shelf, uint32_t set,
                               wn_range *out);

#endif
