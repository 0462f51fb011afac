/* Only the worst spots matter, so the search for most ends at the first triangle that is clearly
 * better than those. The few triangles that come close to the worst are sampled again, densely. */
#include "bake/gauge.h"

#include <meshoptimizer.h>
#include <string.h>

/* Squared share of the worst error, above which a triangle may hide a worse one between spots. */
static const double CLOSE_TO_WORST = 0.7 * 0.7;

enum { DENSE_STEPS = 4 };

static const wn_weights CORNERS[3] = {{0, 0}, {1, 0}, {0, 1}};
static const wn_weights MIDPOINTS[3] = {{0.5, 0}, {0.5, 0.5}, {0, 0.5}};
static const wn_weights CENTRE = {1.0 / 3, 1.0 / 3};

/* Looks from spots on one surface for the other. Its errors are squared. */
typedef struct probe {
    wn_search search; /* First, so that it leads back here. */
    const wn_box_tree *target;
    const wn_paint *paints; /* NULL to go by distance alone. */
    wn_paint wanted;
    double harmless, worst;

    /* The worst of the triangle being sampled, and the target's triangle that was nearest to it. */
    double error;
    uint32_t nearest;
} probe;

static double along(double length, double side)
{
    return length <= 0 ? 0 : length >= side ? 1 : length / side;
}

static wn_weights nearest_on_triangle(const wn_vector sides[2], wn_vector offset)
{
    const double aa = wn_dot(sides[0], sides[0]);
    const double ab = wn_dot(sides[0], sides[1]);
    const double bb = wn_dot(sides[1], sides[1]);
    const double a = wn_dot(sides[0], offset);
    const double b = wn_dot(sides[1], offset);
    const double u = a * bb - b * ab;
    const double v = b * aa - a * ab;
    const double whole = aa * bb - ab * ab;
    if (u > 0 && v > 0 && u + v < whole) {
        return (wn_weights){u / whole, v / whole};
    }
    /* Outside a side, and not past an end of it towards another that it is outside of too. */
    if (v <= 0 && (u > 0 || a > 0) && (u + v < whole || a < aa)) {
        return (wn_weights){along(a, aa), 0};
    }
    if (u <= 0 && (u + v < whole || b < bb)) {
        return (wn_weights){0, along(b, bb)};
    }
    const double across = along(b - a + aa - ab, aa + bb - 2 * ab);
    return (wn_weights){1 - across, across};
}

static wn_vector advance(wn_vector from, const wn_vector sides[2], wn_weights by)
{
    return wn_add_scaled(wn_add_scaled(from, sides[0], by.u), sides[1], by.v);
}

/* Returns the first corner. */
static inline wn_vector find_sides(const probe *p, wn_triangle triangle, wn_vector sides[2])
{
    float(*positions)[3] = p->target->piece.positions;
    const float *first = positions[triangle.corners[0]];
    sides[0] = wn_edge(first, positions[triangle.corners[1]]);
    sides[1] = wn_edge(first, positions[triangle.corners[2]]);
    return wn_widen(first);
}

static double error_of_standing_in(const wn_search *search, wn_triangle triangle)
{
    const probe *p = (const probe *)search;
    wn_projection on;
    on.offset = wn_add_scaled(search->position, find_sides(p, triangle, on.sides), -1);
    on.nearest = nearest_on_triangle(on.sides, on.offset);
    const wn_vector gap = advance(on.offset, on.sides, (wn_weights){-on.nearest.u, -on.nearest.v});
    const double distance = wn_dot(gap, gap);
    /* Paint is left until last, on the chance that another triangle is better anyway. */
    if (!p->paints || distance >= search->best) {
        return distance;
    }
    const double paint = wn_paint_error(p->paints, triangle, &on, &p->wanted);
    return WN_MAX(paint, distance);
}

static void sample(probe *p, wn_triangle triangle, wn_weights spot)
{
    wn_vector sides[2];
    const wn_vector first = find_sides(p, triangle, sides);
    p->search.position = advance(first, sides, spot);
    p->search.good_enough = WN_MAX(WN_MIN(CLOSE_TO_WORST * p->worst, p->harmless), p->error);
    if (p->paints) {
        p->wanted = wn_paint_at(p->paints, triangle, spot);
    }
    wn_search_tree(p->target, &p->search);
    if (p->search.best >= p->error) {
        p->error = p->search.best;
        p->nearest = p->target->entries[p->search.entry].triangle;
    }
}

/* Returns the triangle's error, and readies the probe for the next. */
static float take_error(probe *p)
{
    const float error = (float)sqrt(p->error);
    p->worst = WN_MAX(p->worst, p->error);
    p->error = 0;
    return error;
}

static float finish_triangle(probe *p, wn_triangle triangle)
{
    if (p->error > CLOSE_TO_WORST * p->worst) {
        for (int u = 0; u < DENSE_STEPS; u++) {
            for (int v = u == 0; v < DENSE_STEPS && u + v <= DENSE_STEPS; v++) {
                sample(p, triangle, (wn_weights){(double)u / DENSE_STEPS, (double)v / DENSE_STEPS});
            }
        }
    }
    return take_error(p);
}

static void aim(probe *p, const wn_box_tree *target, const wn_paint *paints)
{
    p->search = (wn_search){.cost = error_of_standing_in, .node = WN_TREE_ROOT};
    p->target = target;
    p->paints = paints;
}

/* A corner is sampled once, and never if `seen` says that it was kept. */
static void sample_corners(probe *p, wn_triangle triangle, bool *seen)
{
    for (int c = 0; c < 3; c++) {
        if (!seen[triangle.corners[c]]) {
            seen[triangle.corners[c]] = true;
            sample(p, triangle, CORNERS[c]);
        }
    }
}

static void find_lost_corners(probe *p, wn_triangles fine, bool *seen, float *blame)
{
    for (uint32_t t = 0; t < fine.count; t++) {
        sample_corners(p, fine.at[t], seen);
        blame[t] = take_error(p);
    }
}

/* From the fine surface. */
static void find_losses(probe *p, const wn_box_tree *fine, bool *seen, float *blame)
{
    for (uint32_t e = 0; e < fine->entry_count; e++) {
        const uint32_t number = fine->entries[e].triangle;
        const wn_triangle triangle = wn_piece_triangles(&fine->piece).at[number];
        sample(p, triangle, CENTRE);
        sample_corners(p, triangle, seen);
        blame[number] = finish_triangle(p, triangle);
    }
}

/* From the coarse surface, whose corners all lie on the fine one. What is nearest to a stray
 * triangle may have had no part in making it, so its corners take the blame too. */
static void find_additions(probe *p, const wn_box_tree *coarse, float *corner_blame, float *blame)
{
    for (uint32_t e = 0; e < coarse->entry_count; e++) {
        const wn_triangle triangle =
            wn_piece_triangles(&coarse->piece).at[coarse->entries[e].triangle];
        sample(p, triangle, CENTRE);
        for (int side = 0; side < 3; side++) {
            sample(p, triangle, MIDPOINTS[side]);
        }
        const float error = finish_triangle(p, triangle);
        blame[p->nearest] = WN_MAX(blame[p->nearest], error);
        for (int c = 0; c < 3; c++) {
            corner_blame[triangle.corners[c]] = WN_MAX(corner_blame[triangle.corners[c]], error);
        }
    }
    const wn_piece *fine = &p->target->piece;
    for (uint32_t i = 0; i < fine->index_count; i++) {
        blame[i / 3] = WN_MAX(blame[i / 3], corner_blame[fine->indices[i]]);
    }
}

bool wn_make_gauge(wn_arena *arena, const wn_mesh_bake *mesh, const wn_piece *fine, bool quick,
                   wn_gauge *out)
{
    *out = (wn_gauge){.crew = mesh->crew,
                      .fine.piece = *fine,
                      .paints = wn_read_paints(arena, mesh, fine),
                      .quick = quick,
                      .size = meshopt_simplifyScale(fine->positions[0], fine->vertex_count,
                                                    sizeof *fine->positions)};
    return quick || wn_build_box_tree(arena, fine, &out->fine);
}

float wn_measure(const wn_gauge *gauge, const wn_piece *coarse, float harmless, float *blame)
{
    const wn_box_tree *fine = &gauge->fine;
    wn_arena scratch = {.crew = gauge->crew};
    bool *kept = wn_take_zeroed(&scratch, coarse->vertex_count, sizeof *kept);
    float *corner_blame = wn_take_zeroed(&scratch, coarse->vertex_count, sizeof *corner_blame);
    wn_box_tree tree;
    memset(blame, 0, fine->piece.index_count / 3 * sizeof *blame);
    if (!kept || !corner_blame || !wn_build_box_tree(&scratch, coarse, &tree)) {
        wn_release(&scratch);
        return INFINITY;
    }
    for (uint32_t e = 0; e < tree.entry_count; e++) {
        for (int c = 0; c < 3; c++) {
            kept[wn_piece_triangles(coarse).at[tree.entries[e].triangle].corners[c]] = true;
        }
    }

    /* Starting above rounding noise spares a flat surface a full search at every spot. */
    const double noise = FLT_EPSILON * (double)gauge->size;
    probe p = {.harmless = (double)harmless * harmless, .worst = noise * noise};
    aim(&p, &tree, gauge->paints);
    if (gauge->quick) {
        find_lost_corners(&p, wn_piece_triangles(&fine->piece), kept, blame);
    } else {
        find_losses(&p, fine, kept, blame);
        aim(&p, fine, NULL);
        find_additions(&p, &tree, corner_blame, blame);
    }
    wn_release(&scratch);
    return (float)sqrt(p.worst);
}

float wn_measure_surfaces(const wn_mesh_bake *mesh, wn_triangles fine, wn_triangles coarse)
{
    wn_arena scratch = {.crew = mesh->crew};
    const uint32_t count = fine.count + coarse.count;
    wn_triangle *both = wn_take(&scratch, count, sizeof *both);
    float *blame = wn_take(&scratch, fine.count, sizeof *blame);
    if (both) {
        memcpy(both, fine.at, fine.count * sizeof *both);
        memcpy(both + fine.count, coarse.at, coarse.count * sizeof *both);
    }
    float error = INFINITY;
    wn_piece before;
    if (both && blame &&
        wn_isolate_piece(&scratch, mesh->vertices, (wn_triangles){both, count}, &before)) {
        before.index_count = 3 * fine.count;
        wn_piece after = before;
        after.indices += before.index_count;
        after.index_count = 3 * coarse.count;
        wn_gauge gauge;
        if (wn_make_gauge(&scratch, mesh, &before, false, &gauge)) {
            error = wn_measure(&gauge, &after, INFINITY, blame);
        }
    }
    wn_release(&scratch);
    return error;
}
