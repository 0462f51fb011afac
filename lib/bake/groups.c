/* A stable counting sort of triangles. */
#include "bake/pieces.h"

enum { MOST_BLOCKS = 256 };

typedef struct grouping {
    wn_triangles triangles;
    wn_classifier *classify;
    const void *context;
    uint32_t block_size;
    uint32_t *group_of;
    uint32_t *tallies; /* For each block and group: a count, and then where its next one goes. */
    wn_groups groups;
} grouping;

static uint32_t *block_tallies(const grouping *g, uint32_t block)
{
    return &g->tallies[(size_t)block * g->groups.count];
}

static void count_block(void *context, uint32_t first, uint32_t end)
{
    const grouping *g = context;
    uint32_t *counts = block_tallies(g, first / g->block_size);
    for (uint32_t t = first; t < end; t++) {
        g->group_of[t] = g->classify(g->context, t);
        counts[g->group_of[t]]++;
    }
}

static void scatter_block(void *context, uint32_t first, uint32_t end)
{
    const grouping *g = context;
    uint32_t *next = block_tallies(g, first / g->block_size);
    for (uint32_t t = first; t < end; t++) {
        g->groups.at[next[g->group_of[t]]++] = g->triangles.at[t];
    }
}

static void sum_tallies(const grouping *g, uint32_t block_count)
{
    uint32_t total = 0;
    for (uint32_t group = 0; group < g->groups.count; group++) {
        g->groups.starts[group] = total;
        for (uint32_t block = 0; block < block_count; block++) {
            uint32_t *tally = &block_tallies(g, block)[group];
            const uint32_t count = *tally;
            *tally = total;
            total += count;
        }
    }
    g->groups.starts[g->groups.count] = total;
}

wn_groups wn_group_triangles(wn_arena *arena, wn_triangles triangles, uint32_t group_count,
                             wn_classifier *classify, const void *context)
{
    wn_crew *crew = arena->crew;
    wn_arena scratch = {.crew = crew};
    grouping g = {.triangles = triangles, .classify = classify, .context = context};

    /* No smaller than the number of groups, so that tallies never outnumber triangles by much. */
    g.block_size = WN_MAX(WN_MAX(WN_GRAIN, group_count), triangles.count / MOST_BLOCKS);
    const uint32_t block_count = wn_divide_up(triangles.count, g.block_size);
    g.group_of = wn_take(&scratch, triangles.count, sizeof *g.group_of);
    g.tallies = wn_take_zeroed(&scratch, (size_t)block_count * group_count, sizeof *g.tallies);
    g.groups.at = wn_take(arena, triangles.count, sizeof *g.groups.at);
    g.groups.starts = wn_take(arena, group_count + 1, sizeof *g.groups.starts);
    g.groups.count = group_count;

    if (wn_for_ranges(crew, triangles.count, g.block_size, count_block, &g)) {
        sum_tallies(&g, block_count);
        wn_for_ranges(crew, triangles.count, g.block_size, scatter_block, &g);
    }
    wn_release(&scratch);
    return wn_crew_ok(crew) ? g.groups : (wn_groups){0};
}
