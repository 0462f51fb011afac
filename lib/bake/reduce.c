/* One lost wire or speck would set the error of a whole LOD. So where an attempt has outliers or
 * pinches, the triangles to blame are pinned and the piece is simplified again. */
#include "bake/reduce.h"

#include "bake/folds.h"
#include "bake/gauge.h"
#include "bake/rank.h"
#include "bake/versions.h"

#include <string.h>

/* With fewer, the simplifier would wreck a piece's inside to pay for its edge. */
enum { TRIANGLES_PER_PIN = 3 };

enum { ATTEMPTS_AT_OUTLIERS = 4, ATTEMPTS_AT_PINCHES = 12 };

/* On a smooth surface the worst error is about this many times the simplifier's mean. */
static const float USUAL_UNDERESTIMATE = 2;

/* Another attempt must promise to divide the error by this. */
static const float WORTHWHILE_GAIN = 1.5F;

/* Of the triangles that the first attempt removed, the most to call outliers, and to give back. */
static const double OUTLIER_SHARE = 0.2;
static const double RETURNED_SHARE = 0.5;

typedef struct attempt {
    wn_piece piece;
    wn_reduced reduced;
    bool pinched;
} attempt;

typedef struct reducer {
    wn_arena *arena;
    const wn_piece *fine;
    uint8_t *pinned;
    uint32_t first_pins; /* How many the caller set. */
    wn_reduction goal;
    wn_gauge gauge;
    wn_folds folds;
    float *blame; /* For each fine triangle, in the last attempt. */
} reducer;

static uint32_t count_pins(const reducer *r)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < r->fine->vertex_count; v++) {
        count += r->pinned[v];
    }
    return count;
}

/* Its error is infinite after a failure. So is that of a `late` one with a pinch, which is made
 * only to find more to pin, and is not worth measuring. */
static attempt make_attempt(reducer *r, uint32_t triangles, bool late)
{
    attempt a = {*r->fine, .reduced.error = INFINITY};
    a.piece.indices = wn_take(r->arena, a.piece.index_count, sizeof *a.piece.indices);
    if (!a.piece.indices) {
        return a;
    }
    memcpy(a.piece.indices, r->fine->indices, a.piece.index_count * sizeof *a.piece.indices);
    a.reduced.estimate =
        wn_simplify_pinned(r->arena, &a.piece, r->gauge.paints, r->pinned,
                           WN_MIN(3 * triangles, a.piece.index_count), r->goal.largest_estimate);
    a.pinched = wn_undo_folds(r->arena->crew, &r->folds, &a.piece, r->pinned);
    r->goal.harmless_error =
        fmaxf(r->goal.harmless_error, USUAL_UNDERESTIMATE * a.reduced.estimate);
    if (!late || !a.pinched) {
        a.reduced.error = wn_measure(&r->gauge, &a.piece, r->goal.harmless_error, r->blame);
    }
    return a;
}

/* The error above which there are at most `count` triangles to blame, but no less than harmless. */
static float find_outlier_threshold(const reducer *r, uint32_t count)
{
    const uint32_t all = r->fine->index_count / 3;
    float *errors = wn_take(r->arena, all, sizeof *errors);
    uint32_t harmful = 0;
    for (uint32_t t = 0; errors && t < all; t++) {
        errors[harmful] = r->blame[t];
        harmful += r->blame[t] > r->goal.harmless_error;
    }
    return harmful > count ? wn_rank(errors, harmful, harmful - 1 - count) : r->goal.harmless_error;
}

/* Pins at most `count` triangles, if that promises enough of a gain on `error`. */
static void pin_outliers(const reducer *r, uint32_t count, float error)
{
    if (error <= WORTHWHILE_GAIN * r->goal.harmless_error) {
        return;
    }
    const float threshold = find_outlier_threshold(r, count);
    const uint32_t all = r->fine->index_count / 3;
    for (uint32_t t = 0; error > WORTHWHILE_GAIN * threshold && t < all; t++) {
        if (r->blame[t] > threshold) {
            wn_pin_triangle(r->fine, t, r->pinned);
        }
    }
}

/* Goes on while there is something new to pin. A pinch loses to any attempt without one. */
static attempt improve(reducer *r, attempt first)
{
    const uint32_t kept = first.piece.index_count / 3;
    const uint32_t removed = r->fine->index_count / 3 - kept;
    const uint32_t most_triangles = kept + (uint32_t)(RETURNED_SHARE * removed);

    /* What is pinned is not made up for elsewhere, which would only find new outliers. */
    r->goal.largest_estimate = first.reduced.estimate;
    attempt best = first;
    attempt last = first;
    for (uint32_t made = 1, pins = r->first_pins; made < ATTEMPTS_AT_PINCHES; made++) {
        if (made < ATTEMPTS_AT_OUTLIERS) {
            pin_outliers(r, (uint32_t)ceil(OUTLIER_SHARE * removed), last.reduced.error);
        }
        const uint32_t pins_before = pins;
        pins = count_pins(r);
        if (pins == pins_before) {
            break;
        }
        last = make_attempt(r, kept + (pins - r->first_pins), made + 1 >= ATTEMPTS_AT_OUTLIERS);
        const bool affordable = last.piece.index_count / 3 <= most_triangles;
        const bool closer = affordable && last.reduced.error < best.reduced.error;
        if (last.pinched == best.pinched ? closer : best.pinched) {
            best = last;
        }
        if (!affordable && !best.pinched) {
            break;
        }
    }
    return best;
}

wn_reduced wn_reduce(wn_arena *arena, const wn_mesh_bake *mesh, wn_piece *piece, uint8_t *pinned,
                     wn_reduction goal)
{
    const uint32_t all = piece->index_count / 3;
    reducer r = {.arena = arena, .fine = piece, .goal = goal};
    r.pinned = pinned;
    r.first_pins = count_pins(&r);
    const uint32_t wanted = WN_MAX((uint32_t)(all * goal.share), TRIANGLES_PER_PIN * r.first_pins);
    r.blame = wn_take(arena, all, sizeof *r.blame);
    if (wanted >= all || !r.blame || !wn_make_gauge(arena, mesh, piece, goal.quick, &r.gauge) ||
        !wn_prepare_folds(arena, piece, &r.folds)) {
        return (wn_reduced){0};
    }
    const attempt best = improve(&r, make_attempt(&r, wanted, false));
    if (isinf(best.reduced.error)) {
        return (wn_reduced){0};
    }
    *piece = best.piece;
    return best.reduced;
}
