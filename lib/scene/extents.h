/* Hands out ranges of an array, and takes them back for reuse. */
#ifndef WINNOW_SCENE_EXTENTS_H
#define WINNOW_SCENE_EXTENTS_H

#include "gpu/host.h"

typedef struct wn_extent {
    uint32_t first, count;
} wn_extent;

typedef struct wn_extents {
    wn_extent *gaps; /* In order, and apart from each other and from the end. */
    size_t gap_count, gap_capacity;
    size_t taken_count;
    uint32_t used; /* The length of all that is taken. */
    uint32_t end;  /* Nothing from here on is in use. */
} wn_extents;

/* The lowest range of that length which is free. It may reach past the end. */
wn_extent wn_extents_find(const wn_extents *all, uint32_t count);

/* Before that many takes, so that giving back never fails. */
wn_result wn_extents_reserve(const wn_host *host, wn_extents *all, size_t takes);

/* `found` is from wn_extents_find. Both do nothing for an empty range. */
void wn_extents_take(wn_extents *all, wn_extent found);
void wn_extents_give_back(wn_extents *all, wn_extent taken);

/* Gives back all of them. */
void wn_extents_clear(wn_extents *all);

#endif
