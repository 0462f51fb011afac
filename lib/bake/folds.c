#include "bake/folds.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

/* A piece's edges. Each corner stands for the one that leads to the next. */
typedef struct edges {
    const wn_piece *piece;
    uint32_t *edge_of; /* For each corner. */
    uint32_t *uses;    /* For each edge. */
} edges;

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

static bool list_edges(wn_arena *scratch, const wn_folds *f, const wn_piece *piece, edges *out)
{
    const uint32_t count = piece->index_count;
    uint32_t(*ends)[2] = wn_take(scratch, count, sizeof *ends);
    *out = (edges){piece, wn_take(scratch, count, sizeof *out->edge_of), NULL};
    out->uses = wn_take_zeroed(scratch, count, sizeof *out->uses);
    if (!ends || !out->edge_of || !out->uses || count == 0) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t from = f->place_of[piece->indices[i]];
        const uint32_t to = f->place_of[piece->indices[next_corner(i)]];
        ends[i][0] = WN_MIN(from, to);
        ends[i][1] = WN_MAX(from, to);
    }
    meshopt_generateVertexRemap(out->edge_of, NULL, count, ends, count, sizeof *ends);
    for (uint32_t i = 0; i < count; i++) {
        out->uses[out->edge_of[i]]++;
    }
    return true;
}

static bool is_overused(const edges *e, uint32_t corner)
{
    return e->uses[e->edge_of[corner]] > 2;
}

/* It has more than two triangles, and no end that is spared. */
static bool is_crowded(const wn_folds *f, const edges *e, uint32_t corner)
{
    const uint32_t *indices = e->piece->indices;
    return is_overused(e, corner) && !f->spared[f->place_of[indices[corner]]] &&
           !f->spared[f->place_of[indices[next_corner(corner)]]];
}

static bool any_is_crowded(const wn_folds *f, const edges *e, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++) {
        if (is_crowded(f, e, i)) {
            return true;
        }
    }
    return false;
}

static void spare_what_was_crowded(wn_arena *scratch, wn_folds *f)
{
    edges e;
    if (f->knows_spared || !list_edges(scratch, f, f->fine, &e)) {
        return;
    }
    f->knows_spared = true;
    for (uint32_t i = 0; i < f->fine->index_count; i++) {
        for (uint32_t c = 0; c < 3 && is_overused(&e, i); c++) {
            f->spared[f->place_of[f->fine->indices[i - i % 3 + c]]] = true;
        }
    }
}

static suspect suspect_of(const wn_folds *f, wn_triangles triangles, uint32_t number)
{
    const uint32_t a = f->place_of[triangles.at[number].corners[0]];
    const uint32_t b = f->place_of[triangles.at[number].corners[1]];
    const uint32_t c = f->place_of[triangles.at[number].corners[2]];
    const uint32_t low = WN_MIN(WN_MIN(a, b), c);
    const uint32_t high = WN_MAX(WN_MAX(a, b), c);
    return (suspect){{low, a ^ b ^ c ^ low ^ high, high}, (a > b) ^ (a > c) ^ (b > c), number};
}

static int compare_suspects(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(suspect));
}

static void drop_fins(wn_arena *scratch, const wn_folds *f, wn_piece *coarse, edges *e)
{
    const wn_triangles all = wn_piece_triangles(coarse);
    suspect *suspects = wn_take(scratch, all.count, sizeof *suspects);
    bool *dropped = wn_take_zeroed(scratch, all.count, sizeof *dropped);
    if (!suspects || !dropped) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t t = 0; t < all.count; t++) {
        if (any_is_crowded(f, e, 3 * t, 3)) {
            suspects[count++] = suspect_of(f, all, t);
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
        for (uint32_t c = 0; c < 3; c++) {
            const uint32_t edge = e->edge_of[3 * kept + c] = e->edge_of[3 * t + c];
            e->uses[edge] -= dropped[t];
        }
        kept += !dropped[t];
    }
    coarse->index_count = 3 * kept;
}

/* One end is enough: with all its neighbours pinned, it keeps exactly the edges that it had. */
static void pin_around_pinches(wn_arena *scratch, const wn_folds *f, const edges *e,
                               uint8_t *pinned)
{
    const wn_piece *coarse = e->piece;
    bool *pinched = wn_take_zeroed(scratch, f->fine->vertex_count, sizeof *pinched);
    for (uint32_t i = 0; pinched && i < coarse->index_count; i++) {
        const uint32_t from = f->place_of[coarse->indices[i]];
        const uint32_t to = f->place_of[coarse->indices[next_corner(i)]];
        pinched[WN_MIN(from, to)] |= is_crowded(f, e, i);
    }
    for (uint32_t i = 0; pinched && i < f->fine->index_count; i++) {
        if (pinched[f->place_of[f->fine->indices[i]]]) {
            wn_pin_triangle(f->fine, i / 3, pinned);
        }
    }
}

bool wn_prepare_folds(wn_arena *arena, const wn_piece *fine, wn_folds *out)
{
    *out = (wn_folds){.fine = fine};
    out->place_of = wn_take(arena, fine->vertex_count, sizeof *out->place_of);
    out->spared = wn_take_zeroed(arena, fine->vertex_count, sizeof *out->spared);
    if (!out->place_of || !out->spared) {
        return false;
    }
    meshopt_generateVertexRemap(out->place_of, NULL, fine->vertex_count, fine->positions,
                                fine->vertex_count, sizeof *fine->positions);
    return true;
}

bool wn_undo_folds(wn_crew *crew, wn_folds *folds, wn_piece *coarse, uint8_t *pinned)
{
    wn_arena scratch = {.crew = crew};
    edges e;
    bool crowded = list_edges(&scratch, folds, coarse, &e) &&
                   any_is_crowded(folds, &e, 0, coarse->index_count);
    if (crowded) {
        spare_what_was_crowded(&scratch, folds);
        drop_fins(&scratch, folds, coarse, &e);
        crowded = any_is_crowded(folds, &e, 0, coarse->index_count);
    }
    if (crowded) {
        pin_around_pinches(&scratch, folds, &e, pinned);
    }
    wn_release(&scratch);
    return crowded;
}
