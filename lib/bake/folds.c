#include "bake/folds.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

/* Edges are between places, so that seams do not hide them. */
typedef struct mending {
    wn_arena scratch;
    uint32_t *place_of; /* For each vertex. */
    bool *spared;       /* For each place. */
} mending;

/* A triangle on a crowded edge. */
typedef struct suspect {
    uint32_t places[3]; /* Rising. */
    uint32_t reversed;  /* Whether that order is against its winding. */
    uint32_t triangle;
} suspect;

static uint32_t next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* For each corner, whether the edge to the next has more than two triangles and no end that is
 * spared. NULL if there is none, or after a failure. */
static bool *find_crowded_edges(mending *m, const wn_piece *piece)
{
    const uint32_t count = piece->index_count;
    uint32_t(*ends)[2] = wn_take(&m->scratch, count, sizeof *ends);
    uint32_t *edge_of = wn_take(&m->scratch, count, sizeof *edge_of);
    uint32_t *uses = wn_take_zeroed(&m->scratch, count, sizeof *uses);
    bool *crowded = wn_take(&m->scratch, count, sizeof *crowded);
    if (!ends || !edge_of || !uses || !crowded || count == 0) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t from = m->place_of[piece->indices[i]];
        const uint32_t to = m->place_of[piece->indices[next_corner(i)]];
        ends[i][0] = WN_MIN(from, to);
        ends[i][1] = WN_MAX(from, to);
    }
    meshopt_generateVertexRemap(edge_of, NULL, count, ends, count, sizeof *ends);
    for (uint32_t i = 0; i < count; i++) {
        uses[edge_of[i]]++;
    }
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        crowded[i] = uses[edge_of[i]] > 2 && !m->spared[ends[i][0]] && !m->spared[ends[i][1]];
        any |= crowded[i];
    }
    return any ? crowded : NULL;
}

static bool any_of_triangle(const bool *corners, uint32_t corner)
{
    const bool *first = &corners[corner - corner % 3];
    return first[0] || first[1] || first[2];
}

static void spare_what_was_crowded(mending *m, const wn_piece *fine)
{
    const bool *crowded = find_crowded_edges(m, fine);
    for (uint32_t i = 0; crowded && i < fine->index_count; i++) {
        m->spared[m->place_of[fine->indices[i]]] |= any_of_triangle(crowded, i);
    }
}

static suspect suspect_of(const mending *m, wn_triangles triangles, uint32_t number)
{
    const uint32_t a = m->place_of[triangles.at[number].corners[0]];
    const uint32_t b = m->place_of[triangles.at[number].corners[1]];
    const uint32_t c = m->place_of[triangles.at[number].corners[2]];
    const uint32_t low = WN_MIN(WN_MIN(a, b), c);
    const uint32_t high = WN_MAX(WN_MAX(a, b), c);
    return (suspect){{low, a ^ b ^ c ^ low ^ high, high}, (a > b) ^ (a > c) ^ (b > c), number};
}

static int compare_suspects(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(suspect));
}

static void drop_fins(mending *m, wn_piece *coarse, const bool *crowded)
{
    const wn_triangles all = wn_piece_triangles(coarse);
    suspect *suspects = wn_take(&m->scratch, all.count, sizeof *suspects);
    bool *dropped = wn_take_zeroed(&m->scratch, all.count, sizeof *dropped);
    if (!suspects || !dropped) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t t = 0; t < all.count; t++) {
        if (any_of_triangle(crowded, 3 * t)) {
            suspects[count++] = suspect_of(m, all, t);
        }
    }
    qsort(suspects, count, sizeof *suspects, compare_suspects);
    for (uint32_t s = 1; s < count; s++) {
        const suspect *a = &suspects[s - 1];
        const suspect *b = &suspects[s];
        if (memcmp(a->places, b->places, sizeof a->places) == 0 && a->reversed != b->reversed) {
            dropped[a->triangle] = dropped[b->triangle] = true;
        }
    }
    uint32_t kept = 0;
    for (uint32_t t = 0; t < all.count; t++) {
        all.at[kept] = all.at[t];
        kept += !dropped[t];
    }
    coarse->index_count = 3 * kept;
}

/* One end is enough: with all its neighbours pinned, it keeps exactly the edges that it had. */
static void pin_around_pinches(mending *m, const wn_piece *fine, const wn_piece *coarse,
                               const bool *crowded, uint8_t *pinned)
{
    bool *pinched = wn_take_zeroed(&m->scratch, fine->vertex_count, sizeof *pinched);
    for (uint32_t i = 0; pinched && i < coarse->index_count; i++) {
        const uint32_t from = m->place_of[coarse->indices[i]];
        const uint32_t to = m->place_of[coarse->indices[next_corner(i)]];
        pinched[WN_MIN(from, to)] |= crowded[i];
    }
    for (uint32_t i = 0; pinched && i < fine->index_count; i++) {
        if (pinched[m->place_of[fine->indices[i]]]) {
            wn_pin_triangle(fine, i / 3, pinned);
        }
    }
}

bool wn_undo_folds(wn_crew *crew, const wn_piece *fine, wn_piece *coarse, uint8_t *pinned)
{
    mending m = {.scratch.crew = crew};
    m.place_of = wn_take(&m.scratch, fine->vertex_count, sizeof *m.place_of);
    m.spared = wn_take_zeroed(&m.scratch, fine->vertex_count, sizeof *m.spared);
    const bool *crowded = NULL;
    if (m.place_of && m.spared) {
        meshopt_generateVertexRemap(m.place_of, NULL, fine->vertex_count, fine->positions,
                                    fine->vertex_count, sizeof *fine->positions);
        crowded = find_crowded_edges(&m, coarse);
    }
    if (crowded) {
        spare_what_was_crowded(&m, fine);
        crowded = find_crowded_edges(&m, coarse);
    }
    if (crowded) {
        drop_fins(&m, coarse, crowded);
        crowded = find_crowded_edges(&m, coarse);
    }
    if (crowded) {
        pin_around_pinches(&m, fine, coarse, crowded, pinned);
    }
    wn_release(&m.scratch);
    return crowded != NULL;
}
