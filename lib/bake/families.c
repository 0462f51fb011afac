/* The partitioner is given a piece of the level at a time, so that its cost stays linear and
 * threads can share it. */
#include "bake/hierarchy.h"
#include "bake/versions.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

/* A larger family pins less of itself, and a smaller one follows the camera more closely. */
enum { FAMILY_TRIANGLES = 2048 };
enum { FEWEST_MEMBERS = 8, MOST_MEMBERS = 128, FAMILIES_PER_PIECE = 64 };

/* Partitioning takes time quadratic in their number. With more, Morton order has to do. */
enum { MOST_MESHLETS_AT_A_PLACE = 128 };

/* A node's place in the level. */
typedef struct seat {
    uint32_t family; /* Rising from one piece to the next, with gaps. */
    uint32_t source, rank, node;
} seat;

typedef struct gathering {
    const wn_points *points;
    wn_nodes nodes;
    uint32_t family_size;

    /* For the k-d tree, each node is a triangle with all its corners at the meshlet's centre. */
    wn_vertex *centres;
    wn_triangles dots;
    wn_groups pieces;

    seat *seats;
} gathering;

static void make_dots(void *context, uint32_t first, uint32_t end)
{
    const gathering *g = context;
    for (uint32_t n = first; n < end; n++) {
        memcpy(g->centres[n].position, g->nodes.at[n].meshlet->centre, sizeof(float[3]));
        g->dots.at[n] = (wn_triangle){{n, n, n}};
    }
}

/* In Morton order. */
static bool take_seats(wn_arena *scratch, const gathering *g, wn_triangles dots, seat *seats)
{
    float(*centres)[3] = wn_take(scratch, dots.count, sizeof *centres);
    uint32_t *ranks = wn_take(scratch, dots.count, sizeof *ranks);
    if (!centres || !ranks) {
        return false;
    }
    for (uint32_t d = 0; d < dots.count; d++) {
        memcpy(centres[d], g->centres[dots.at[d].corners[0]].position, sizeof *centres);
    }
    meshopt_spatialSortRemap(ranks, centres[0], dots.count, sizeof *centres);
    for (uint32_t d = 0; d < dots.count; d++) {
        const uint32_t node = dots.at[d].corners[0];
        seats[ranks[d]] = (seat){0, g->nodes.at[node].source, ranks[d], node};
    }
    return true;
}

/* By place, so that meshlets are neighbours across seams and parts as well. */
static bool list_places(wn_arena *scratch, const gathering *g, const seat *seats, uint32_t count,
                        wn_meshlet_places *out)
{
    uint32_t *sizes = wn_take(scratch, count, sizeof *sizes);
    uint32_t total = 0;
    for (uint32_t s = 0; sizes && s < count; s++) {
        total += sizes[s] = g->nodes.at[seats[s].node].meshlet->vertex_count;
    }
    uint32_t *places = wn_take(scratch, total, sizeof *places);
    if (!sizes || !places) {
        return false;
    }
    for (uint32_t s = 0, next = 0; s < count; s++) {
        const uint32_t *vertices = g->nodes.at[seats[s].node].vertices;
        for (uint32_t v = 0; v < sizes[s]; v++) {
            places[next++] = g->points->place_of[vertices[v]];
        }
    }
    *out = (wn_meshlet_places){.sizes = sizes, .count = count};
    return wn_isolate_vertices(scratch, g->points->mesh->vertices, places, total, &out->lists);
}

static void partition(wn_arena *scratch, const gathering *g, const seat *seats, uint32_t count,
                      uint32_t *families)
{
    wn_meshlet_places places;
    if (list_places(scratch, g, seats, count, &places) &&
        !wn_has_crowded_vertex(scratch, &places.lists, MOST_MESHLETS_AT_A_PLACE)) {
        wn_partition_meshlets(scratch, &places, g->family_size, families);
        return;
    }
    for (uint32_t s = 0; s < count; s++) {
        families[s] = s / g->family_size;
    }
}

static int compare_seats(const void *left, const void *right)
{
    const seat *a = left;
    const seat *b = right;
    const int by_family = (a->family > b->family) - (a->family < b->family);
    const int by_source = (a->source > b->source) - (a->source < b->source);
    return 4 * by_family + 2 * by_source + (a->rank > b->rank) - (a->rank < b->rank);
}

static void seat_piece(void *context, uint32_t number)
{
    const gathering *g = context;
    const wn_triangles dots = wn_group(&g->pieces, number);
    const uint32_t first = g->pieces.starts[number];
    seat *seats = &g->seats[first];
    wn_arena scratch = {.crew = g->points->mesh->crew};
    uint32_t *families = wn_take_zeroed(&scratch, dots.count, sizeof *families);
    if (families && dots.count > 0 && take_seats(&scratch, g, dots, seats)) {
        if (dots.count > g->family_size * 4 / 3) {
            partition(&scratch, g, seats, dots.count, families);
        }
        for (uint32_t s = 0; s < dots.count; s++) {
            seats[s].family = first + families[s];
        }
        qsort(seats, dots.count, sizeof *seats, compare_seats);
    }
    wn_release(&scratch);
}

static bool starts_family(const seat *seats, uint32_t s)
{
    return s == 0 || seats[s].family != seats[s - 1].family;
}

static wn_level list_families(wn_arena *arena, const gathering *g)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < g->nodes.count; s++) {
        count += starts_family(g->seats, s);
    }
    wn_node *members = wn_take(arena, g->nodes.count, sizeof *members);
    wn_level level = {wn_take(arena, count, sizeof *level.families), 0};
    for (uint32_t s = 0; members && level.families && s < g->nodes.count; s++) {
        if (starts_family(g->seats, s)) {
            level.families[level.count++] =
                (wn_family){.memory.crew = arena->crew, .members.at = &members[s]};
        }
        members[s] = g->nodes.at[g->seats[s].node];
        level.families[level.count - 1].members.count++;
    }
    return level;
}

wn_level wn_gather_families(wn_arena *arena, const wn_points *points, wn_nodes nodes, uint32_t turn)
{
    wn_arena scratch = {.crew = arena->crew};
    const uint32_t fill = wn_triangles_in(nodes) / nodes.count;
    gathering g = {.points = points,
                   .nodes = nodes,
                   .family_size =
                       WN_MIN(WN_MAX(FAMILY_TRIANGLES / fill, FEWEST_MEMBERS), MOST_MEMBERS)};
    g.centres = wn_take(&scratch, nodes.count, sizeof *g.centres);
    g.dots = (wn_triangles){wn_take(&scratch, nodes.count, sizeof *g.dots.at), nodes.count};
    g.seats = wn_take(&scratch, nodes.count, sizeof *g.seats);
    if (wn_for_ranges(arena->crew, nodes.count, WN_GRAIN, make_dots, &g)) {
        g.pieces =
            wn_cut_pieces(&scratch, g.centres, g.dots, FAMILIES_PER_PIECE * g.family_size, turn);
    }
    const bool seated = wn_for_each(arena->crew, g.pieces.count, seat_piece, &g);
    const wn_level level = seated ? list_families(arena, &g) : (wn_level){0};
    wn_release(&scratch);
    return level;
}
