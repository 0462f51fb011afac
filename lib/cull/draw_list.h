/* Every draw that a view could need, in the order of its ranges. */
#ifndef WINNOW_CULL_DRAW_LIST_H
#define WINNOW_CULL_DRAW_LIST_H

#include "cull/view.h"

typedef struct wn_listed_draw {
    const wn_scene_part *part;
    const wn_scene_part *pieces; /* Whose meshlets it expands into: its own, or a hierarchy's. */
    uint32_t meshlet_count;
    uint32_t bucket;
    uint32_t batch;
    wn_facing facing;
    wn_grain grain;
    bool loses_back_faces;
    const wn_scene_part *leader; /* The first part that is drawn in the same state. */
} wn_listed_draw;

/* For the scene as published. The caller frees it. NULL after logging, when memory has run out. */
wn_listed_draw *wn_list_draws(const wn_view *view, uint32_t *count);

/* How many of the `count` draws at `first` make one range. */
uint32_t wn_range_length(const wn_listed_draw *first, uint32_t count);

#endif
