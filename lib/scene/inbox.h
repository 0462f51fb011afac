/* Transforms on their way to the GPU. They are written straight into upload memory, since a second
 * copy would cost as much as all the rest of a move. */
#ifndef WINNOW_SCENE_INBOX_H
#define WINNOW_SCENE_INBOX_H

#include "gpu/gpu.h"

enum { WN_INBOX_TRANSFORMS, WN_INBOX_REMAINDERS, WN_INBOX_TARGETS, WN_INBOX_COLUMNS };

/* A block with an array for each column. All of an inbox's transforms could outgrow one. */
typedef struct wn_parcel {
    wn_buffer *block;
    uint32_t capacity, count;
} wn_parcel;

typedef struct wn_inbox {
    size_t sizes[WN_INBOX_COLUMNS]; /* Of an element. */
    wn_parcel *parcels;
    size_t parcel_count, parcel_capacity;
    size_t open; /* The parcels before it are full. */
    uint64_t count, capacity;
} wn_inbox;

/* Consecutive rows of one parcel. Write only: they may be uncached. */
typedef struct wn_inbox_rows {
    void *columns[WN_INBOX_COLUMNS];
    uint32_t count;
} wn_inbox_rows;

wn_inbox wn_inbox_for(size_t target_size, bool with_remainders);
void wn_inbox_destroy(const wn_host *host, wn_inbox *inbox);

wn_result wn_inbox_reserve(wn_context *context, wn_inbox *inbox, uint32_t more);

/* Takes at least one of the rows that were reserved, and at most `wanted`. */
wn_inbox_rows wn_inbox_take(wn_inbox *inbox, uint32_t wanted);

/* Forgets all rows but the first `count`. */
void wn_inbox_truncate(wn_inbox *inbox, uint64_t count);

/* Hands the blocks back, which the current frame may still read. */
void wn_inbox_empty(wn_inbox *inbox);

VkDeviceAddress wn_parcel_address(const wn_inbox *inbox, const wn_parcel *parcel, int column);

#endif
