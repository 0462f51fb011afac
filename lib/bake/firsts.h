/* Finds equal items, on all threads. */
#ifndef WINNOW_BAKE_FIRSTS_H
#define WINNOW_BAKE_FIRSTS_H

#include "bake/crew.h"

#include <string.h>

typedef struct wn_items {
    const void *context;
    uint32_t count; /* At most 2^30. */
    uint32_t grain;
    uint32_t (*hash)(const void *context, uint32_t item);
    bool (*equal)(const void *context, uint32_t a, uint32_t b);
} wn_items;

/* For each item, the first one that equals it. NULL after a failure. */
uint32_t *wn_find_firsts(wn_arena *arena, wn_items items);

static inline uint32_t wn_hash_word(uint32_t hash, uint32_t word)
{
    const uint64_t mixed = ((uint64_t)hash << 32 | word) * 0x9E3779B97F4A7C15U;
    return (uint32_t)((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U >> 32);
}

static inline uint32_t wn_hash_bytes(uint32_t hash, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    for (uint32_t word; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = wn_hash_word(hash, word);
    }
    for (; size > 0; size--) {
        hash = wn_hash_word(hash, *at++);
    }
    return hash;
}

#endif
