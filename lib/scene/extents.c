#include "scene/extents.h"

#include <string.h>

/* The place of the first gap that starts at `first` or later. */
static size_t place_of(const wn_extents *all, uint32_t first)
{
    size_t low = 0;
    for (size_t high = all->gap_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (all->gaps[middle].first < first) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void erase(wn_extents *all, size_t place)
{
    all->gap_count--;
    memmove(&all->gaps[place], &all->gaps[place + 1], (all->gap_count - place) * sizeof *all->gaps);
}

wn_extent wn_extents_find(const wn_extents *all, uint32_t count)
{
    for (size_t i = 0; i < all->gap_count; i++) {
        if (all->gaps[i].count >= count) {
            return (wn_extent){all->gaps[i].first, count};
        }
    }
    return (wn_extent){all->end, count};
}

/* Each gap is followed by a range that is taken. */
wn_result wn_extents_reserve(const wn_host *host, wn_extents *all, size_t takes)
{
    return WN_RESERVE(host, all->gaps, all->gap_capacity, all->taken_count + takes);
}

void wn_extents_take(wn_extents *all, wn_extent found)
{
    if (found.count == 0) {
        return;
    }
    all->taken_count++;
    all->used += found.count;
    if (found.first == all->end) {
        all->end += found.count;
        return;
    }
    const size_t place = place_of(all, found.first);
    all->gaps[place].first += found.count;
    all->gaps[place].count -= found.count;
    if (all->gaps[place].count == 0) {
        erase(all, place);
    }
}

void wn_extents_give_back(wn_extents *all, wn_extent taken)
{
    if (taken.count == 0) {
        return;
    }
    all->taken_count--;
    all->used -= taken.count;
    uint32_t first = taken.first;
    uint32_t end = first + taken.count;
    size_t place = place_of(all, first);
    if (place < all->gap_count && all->gaps[place].first == end) {
        end += all->gaps[place].count;
        erase(all, place);
    }
    if (place > 0 && all->gaps[place - 1].first + all->gaps[place - 1].count == first) {
        first = all->gaps[--place].first;
        erase(all, place);
    }
    if (end == all->end) {
        all->end = first;
        return;
    }
    memmove(&all->gaps[place + 1], &all->gaps[place],
            (all->gap_count++ - place) * sizeof *all->gaps);
    all->gaps[place] = (wn_extent){first, end - first};
}

void wn_extents_clear(wn_extents *all)
{
    *all = (wn_extents){.gaps = all->gaps, .gap_capacity = all->gap_capacity};
}
