/* A lock-free hash table. Which slot a class of equal items gets depends on timing, but what ends
 * up in it does not: the lowest of them. */
#include "bake/firsts.h"

typedef struct search {
    wn_items items;
    uint32_t *slots;
    uint32_t slot_count;
    uint32_t *answers; /* Each item's hash, then its slot, then what that slot holds. */
} search;

static uint32_t insert(const search *s, uint32_t item, uint32_t hash)
{
    uint32_t slot = (uint32_t)((uint64_t)hash * s->slot_count >> 32);
    for (;; slot = slot + 1 < s->slot_count ? slot + 1 : 0) {
        uint32_t *holder = &s->slots[slot];
        if (wn_atomic_load(holder) == WN_UNSET && wn_atomic_replace(holder, WN_UNSET, item)) {
            return slot;
        }
        if (s->items.equal(s->items.context, wn_atomic_load(holder), item)) {
            wn_atomic_min(holder, item);
            return slot;
        }
    }
}

static void insert_range(void *context, uint32_t first, uint32_t end)
{
    const search *s = context;
    /* Apart, so that an insertion's cache miss does not wait for a hash. */
    for (uint32_t item = first; item < end; item++) {
        s->answers[item] = s->items.hash(s->items.context, item);
    }
    for (uint32_t item = first; item < end; item++) {
        s->answers[item] = insert(s, item, s->answers[item]);
    }
}

static void read_range(void *context, uint32_t first, uint32_t end)
{
    const search *s = context;
    for (uint32_t item = first; item < end; item++) {
        s->answers[item] = s->slots[s->answers[item]];
    }
}

uint32_t *wn_find_firsts(wn_arena *arena, wn_items items)
{
    wn_crew *crew = arena->crew;
    wn_arena scratch = {.crew = crew};
    search s = {.items = items, .slot_count = 2 * items.count};
    s.answers = wn_take(arena, items.count, sizeof *s.answers);
    s.slots = wn_take_unset(&scratch, s.slot_count);
    const bool found = wn_for_ranges(crew, items.count, items.grain, insert_range, &s) &&
                       wn_for_ranges(crew, items.count, WN_GRAIN, read_range, &s);
    wn_release(&scratch);
    return found ? s.answers : NULL;
}
