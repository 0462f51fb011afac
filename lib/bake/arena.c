#include "bake/crew.h"

#include <string.h>

typedef union wn_allocation {
    union wn_allocation *older;
    double alignment[2];
} wn_allocation;

void *wn_take(wn_arena *arena, size_t count, size_t size)
{
    const wn_allocator *host = &arena->crew->host.allocator;
    wn_allocation *header = NULL;
    if (wn_crew_ok(arena->crew) && count <= (SIZE_MAX - sizeof *header) / size) {
        header = host->reallocate(host->user, NULL, sizeof *header + count * size);
    }
    if (!header) {
        wn_crew_fail(arena->crew, WN_ERROR_OUT_OF_MEMORY,
                     "out of memory for %zu items of %zu bytes", count, size);
        return NULL;
    }
    header->older = arena->newest;
    arena->newest = header;
    return header + 1;
}

void *wn_take_zeroed(wn_arena *arena, size_t count, size_t size)
{
    void *memory = wn_take(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

static void unset(void *words, uint32_t first, uint32_t end)
{
    memset((uint32_t *)words + first, 0xFF, (end - first) * sizeof(uint32_t));
}

uint32_t *wn_take_unset(wn_arena *arena, uint32_t count)
{
    uint32_t *words = wn_take(arena, count, sizeof *words);
    return words && wn_for_ranges(arena->crew, count, 16 * WN_GRAIN, unset, words) ? words : NULL;
}

void wn_release(wn_arena *arena)
{
    while (arena->newest) {
        wn_allocation *header = arena->newest;
        arena->newest = header->older;
        wn_free(&arena->crew->host, header);
    }
}
