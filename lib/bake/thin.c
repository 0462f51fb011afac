/* Pieces are simplified apart, with their rims pinned, so they still meet. Each LOD is
 * cut at another slant, so what one pins the next is free to remove. */
#include "bake/thin.h"

#include "bake/rank.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#define SHARED (WN_UNSET - 1)

/* A piece with this many times the usual error is worth doing again. */
static const float ROUGH = 1.5F;

typedef struct outcome {
    uint32_t count, first;
    wn_reduced reduced;
} outcome;

typedef struct step {
    wn_mesh_bake *mesh;
    const wn_points *points;
    wn_reduction goal;
    wn_groups pieces;
    uint32_t *owners; /* For each place, its piece or SHARED. NULL if there is only one piece. */
    outcome *outcomes;
    float usual_error;    /* Three pieces in four have no more. */
    wn_triangle *thinned; /* Each piece's, at the same start as in `pieces`. */
    wn_triangle *joined;
} step;

static void claim_places(void *context, uint32_t piece)
{
    const step *s = context;
    const wn_triangles triangles = wn_group(&s->pieces, piece);
    for (uint32_t t = 0; t < triangles.count; t++) {
        for (int c = 0; c < 3; c++) {
            uint32_t *owner = &s->owners[s->points->place_of[triangles.at[t].corners[c]]];
            if (wn_atomic_load(owner) != piece && !wn_atomic_replace(owner, WN_UNSET, piece)) {
                wn_atomic_store(owner, SHARED);
            }
        }
    }
}

/* The lowest corner first, so that equal triangles have equal bytes. */
static wn_triangle rotated_to_lowest(wn_triangle triangle)
{
    const uint32_t *c = triangle.corners;
    while (c[0] > c[1] || c[0] > c[2]) {
        triangle = (wn_triangle){{c[1], c[2], c[0]}};
    }
    return triangle;
}

/* Repeated triangles would cost the simplifier quadratic time, and collapsed ones pin points. */
static wn_triangles useful_triangles(wn_arena *scratch, wn_triangles all)
{
    wn_triangles useful = {wn_take(scratch, all.count, sizeof *useful.at), 0};
    uint32_t *numbers = wn_take(scratch, all.count, sizeof *numbers);
    if (!useful.at || !numbers) {
        return (wn_triangles){0};
    }
    for (uint32_t t = 0; t < all.count; t++) {
        useful.at[t] = rotated_to_lowest(all.at[t]);
    }
    meshopt_generateVertexRemap(numbers, NULL, all.count, useful.at, all.count, sizeof *useful.at);
    for (uint32_t t = 0, distinct = 0; t < all.count; t++) {
        const uint32_t *c = useful.at[t].corners;
        const bool is_new = numbers[t] == distinct;
        distinct += is_new;
        if (is_new && c[0] != c[1] && c[1] != c[2] && c[2] != c[0]) {
            useful.at[useful.count++] = useful.at[t];
        }
    }
    return useful;
}

/* Pins every triangle that touches another piece. Were only the shared points pinned, both pieces
 * could join the same two of them, and that edge would have four triangles. */
static void pin_rim(const step *s, const wn_piece *piece, uint8_t *pinned)
{
    for (uint32_t first = 0; s->owners && first < piece->index_count; first += 3) {
        const uint32_t *corners = &piece->indices[first];
        bool touches = false;
        for (int c = 0; c < 3; c++) {
            touches |= s->owners[s->points->place_of[piece->vertices[corners[c]]]] == SHARED;
        }
        if (touches) {
            wn_pin_triangle(piece, first / 3, pinned);
        }
    }
}

/* Leaves the piece's outcome as it is unless the error is below `error_to_beat`. */
static void reduce_piece(const step *s, uint32_t number, wn_reduction goal, float error_to_beat)
{
    wn_arena scratch = {.crew = s->mesh->crew};
    const wn_triangles useful = useful_triangles(&scratch, wn_group(&s->pieces, number));
    wn_piece piece;
    uint8_t *pinned = NULL;
    if (useful.count > 0 && wn_isolate_piece(&scratch, s->mesh->vertices, useful, &piece)) {
        pinned = wn_take_zeroed(&scratch, piece.vertex_count, sizeof *pinned);
    }
    if (pinned) {
        pin_rim(s, &piece, pinned);
        goal.share *= (double)wn_group(&s->pieces, number).count / useful.count;
        const wn_reduced reduced = wn_reduce(&scratch, s->mesh, &piece, pinned, goal);
        if (reduced.error < error_to_beat) {
            s->outcomes[number] = (outcome){.count = piece.index_count / 3, .reduced = reduced};
            wn_triangle *thinned = &s->thinned[s->pieces.starts[number]];
            for (uint32_t i = 0; i < piece.index_count; i++) {
                thinned[i / 3].corners[i % 3] = piece.vertices[piece.indices[i]];
            }
        }
    }
    wn_release(&scratch);
}

static void thin_piece(void *context, uint32_t number)
{
    const step *s = context;
    reduce_piece(s, number, s->goal, INFINITY);
    wn_crew_advance(s->mesh->crew, &s->mesh->work_left, wn_group(&s->pieces, number).count);
}

static void redo_rough_piece(void *context, uint32_t number)
{
    const step *s = context;
    const wn_reduced before = s->outcomes[number].reduced;
    if (before.error > ROUGH * s->usual_error) {
        const wn_reduction gentler = {.share = s->goal.share,
                                      .largest_estimate =
                                          before.estimate * (s->usual_error / before.error),
                                      .harmless_error = s->usual_error};
        reduce_piece(s, number, gentler, before.error);
    }
}

/* A LOD's error is that of its worst piece. Those far worse than most, where triangles were sparse
 * to begin with, are done again to the error of the rest, and keep more triangles. */
static void even_out_errors(step *s, wn_arena *scratch)
{
    float *errors = wn_take(scratch, s->pieces.count, sizeof *errors);
    if (!errors) {
        return;
    }
    for (uint32_t p = 0; p < s->pieces.count; p++) {
        errors[p] = s->outcomes[p].reduced.error;
    }
    s->usual_error = wn_rank(errors, s->pieces.count, s->pieces.count * 3 / 4);
    wn_for_each(s->mesh->crew, s->pieces.count, redo_rough_piece, s);
}

static void join_piece(void *context, uint32_t piece)
{
    const step *s = context;
    memcpy(&s->joined[s->outcomes[piece].first], &s->thinned[s->pieces.starts[piece]],
           s->outcomes[piece].count * sizeof *s->joined);
}

float wn_thin(wn_arena *arena, wn_mesh_bake *mesh, const wn_points *points, wn_reduction goal,
              wn_triangles *surface)
{
    wn_crew *crew = mesh->crew;
    wn_arena scratch = {.crew = crew};
    step s = {.mesh = mesh, .points = points, .goal = goal};
    s.pieces = wn_cut_pieces(&scratch, mesh->vertices, *surface, mesh->lod_count);
    s.outcomes = wn_take_zeroed(&scratch, s.pieces.count, sizeof *s.outcomes);
    s.thinned = wn_take(&scratch, surface->count, sizeof *s.thinned);
    if (s.pieces.count > 1) {
        s.owners = wn_take_unset(&scratch, mesh->vertex_count);
        wn_for_each(crew, s.pieces.count, claim_places, &s);
    }
    if (wn_for_each(crew, s.pieces.count, thin_piece, &s) && s.pieces.count > 1) {
        even_out_errors(&s, &scratch);
    }

    float error = 0;
    uint32_t count = 0;
    for (uint32_t p = 0; s.outcomes && p < s.pieces.count; p++) {
        s.outcomes[p].first = count;
        count += s.outcomes[p].count;
        error = fmaxf(error, s.outcomes[p].reduced.error);
    }
    s.joined = wn_take(arena, count, sizeof *s.joined);
    const bool joined = wn_for_each(crew, s.pieces.count, join_piece, &s);
    *surface = (wn_triangles){s.joined, joined ? count : 0};
    wn_release(&scratch);
    return error;
}
