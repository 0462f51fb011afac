/* The ranges of a view's sorted batches, and the room to sort them in. */
#ifndef WINNOW_CULL_SORTED_TABLE_H
#define WINNOW_CULL_SORTED_TABLE_H

#include "internal/depth_sort.h"
#include "scene/scene.h"

enum {
    WN_SORTED_HEADER,
    WN_SORTED_RANGES,
    WN_SORTED_DRAWS,
    WN_SORTED_STAGED, /* The CPU writes those before. */
    WN_SORTED_SEGMENT_LEDGER = WN_SORTED_STAGED,
    WN_SORTED_RUN_LEDGER,
    WN_SORTED_KEYS,
    WN_SORTED_LIST,
    WN_SORTED_BATCHES,
    WN_SORTED_WORDS,
    WN_SORTED_ARRAYS
};

typedef struct wn_sorted_range {
    WnSortedRange gpu;
    uint32_t first_listed; /* Its first draw among all of the view's. */
    uint32_t batch;
    uint32_t most_commands;
    wn_facing facing;
} wn_sorted_range;

/* All zero for a view with nothing to sort. */
typedef struct wn_sorted_table {
    wn_buffer *buffer;
    wn_span arrays[WN_SORTED_ARRAYS];
    wn_transient staged[WN_SORTED_STAGED];
    uint64_t room_version;

    wn_sorted_range *ranges;
    uint32_t range_count, slice_count, draw_count;
    uint32_t room;       /* For keys. */
    uint32_t early_room; /* As much of it as an early phase can fill. */
} wn_sorted_table;

struct wn_listed_draw;

/* Of all a view's draws, for the sorted ones, which make at most `most_ranges`. `out` starts
 * zeroed, and on failure too it is the caller's to destroy. */
wn_result wn_sorted_table_create(const wn_view *view, const struct wn_listed_draw *draws,
                                 uint32_t count, uint32_t most_ranges, wn_sorted_table *out);
void wn_cmd_init_sorted_table(VkCommandBuffer cmd, const wn_context *context,
                              const wn_sorted_table *table);
void wn_sorted_table_destroy(wn_context *context, const wn_sorted_table *table);

/* Its counts and commands. */
wn_span wn_sorted_words(const wn_sorted_table *table, const wn_sorted_range *range, uint32_t set);

/* Writes a wn_range for each slice that the set has of it, and returns the place after them. */
wn_range *wn_show_sorted_range(const wn_sorted_table *table, const wn_sorted_range *range,
                               const struct wn_listed_draw *first, uint32_t set, wn_range *out);

#endif
