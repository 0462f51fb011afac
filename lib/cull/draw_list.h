/* Every draw that a view could need, in the order of its ranges. */
#ifndef WINNOW_CULL_DRAW_LIST_H
#define WINNOW_CULL_DRAW_LIST_H

#include "cull/view.h"

typedef struct wn_listed_draw {
    const wn_mesh *mesh;
    uint32_t lod;
    const wn_scene_part *part;
    const wn_scene_part *pieces; /* Whose meshlets it expands into: its own, or a hierarchy's. */
    uint32_t meshlet_count;
    uint32_t bucket;
    uint32_t batch;
    wn_order order;
    wn_facing facing; /* Of its range. */
    bool mirrored;
    bool late_only;
    wn_grain grain;
    bool loses_back_faces;
    const wn_scene_part *leader; /* The first part that is drawn in the same state. */
} wn_listed_draw;

/* For the scene as published. The caller frees it. NULL after logging, when memory has run out. */
wn_listed_draw *wn_list_draws(const wn_view *view, uint32_t *count);

bool wn_same_state(const wn_listed_draw *a, const wn_listed_draw *b);

enum { WN_INDEXED_WORDS = 5, WN_PLAIN_WORDS = 4 };

/* Of a command that draws it whole. */
static inline uint32_t wn_command_words(const wn_listed_draw *draw)
{
    return draw->part->draw.indices.buffer ? WN_INDEXED_WORDS : WN_PLAIN_WORDS;
}

/* How many of the `count` draws at `first` make one range. */
uint32_t wn_range_length(const wn_listed_draw *first, uint32_t count);

#endif
