/* Pieces are simplified apart, with their rims pinned, so they still meet. Each LOD is
 * cut at another slant, so what one pins the next is free to remove. */
#include "bake/thin.h"

#include "bake/rank.h"
#include "bake/rims.h"

#include <math.h>
#include <string.h>

/* A piece with this many times the usual error is worth doing again. */
static const float ROUGH = 1.5F;

typedef struct outcome {
    uint32_t count, first;
    wn_reduced reduced;
} outcome;

typedef struct step {
    wn_mesh_bake *mesh;
    wn_reduction goal;
    wn_groups pieces;
    wn_rims rims;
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
            wn_claim(&s->rims, triangles.at[t].corners[c], piece, WN_GUARDED);
        }
    }
}

/* Leaves the piece's outcome as it is unless the error is below `error_to_beat`. */
static void reduce_piece(const step *s, uint32_t number, wn_reduction goal, float error_to_beat)
{
    wn_arena scratch = {.crew = s->mesh->crew};
    wn_triangles triangles = wn_group(&s->pieces, number);
    const wn_reduced reduced = wn_reduce_within_rim(&scratch, &s->rims, goal, &triangles);
    if (reduced.error < error_to_beat) {
        s->outcomes[number] = (outcome){.count = triangles.count, .reduced = reduced};
        memcpy(&s->thinned[s->pieces.starts[number]], triangles.at,
               triangles.count * sizeof *triangles.at);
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
    step s = {.mesh = mesh, .rims.points = points, .goal = goal};
    s.pieces =
        wn_cut_pieces(&scratch, mesh->vertices, *surface, WN_PIECE_TRIANGLES, mesh->lod_count);
    s.outcomes = wn_take_zeroed(&scratch, s.pieces.count, sizeof *s.outcomes);
    s.thinned = wn_take(&scratch, surface->count, sizeof *s.thinned);
    if (s.pieces.count > 1) {
        s.rims.owners = wn_take_unset(&scratch, mesh->vertex_count);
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
