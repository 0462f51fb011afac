/* LOD chains. All of a mesh's parts are simplified as one surface, so no crack opens between them,
 * and every LOD draws on the vertices of the finest. */
#include "bake/clump.h"
#include "bake/gauge.h"
#include "bake/thin.h"

#include <math.h>

enum { FEWEST_TRIANGLES = 24 };

/* A step is tried by clumping too if it starts from this few triangles, leaves this many, and
 * misses its goal by this factor. The clumps win with clearly fewer at about the same error. */
enum { MOST_TO_CLUMP = 1024, FEWEST_TO_CLUMP = 2 * FEWEST_TRIANGLES };
static const double STALLED = 1.3;
static const double CLUMPED_SHARE = 0.7;
static const float CLUMPED_ERROR = 1.25F;

/* Of the mesh's size. Past it the shape is gone, however few pixels it covers. */
static const float LARGEST_RELATIVE_ERROR = 0.25F;

/* Under a pixel even when the mesh fills the screen. */
static const float HARMLESS_RELATIVE_ERROR = 1e-4F;

/* A level is worth its memory only with at most this share of the triangles before it. */
static const double WORTHWHILE_SHARE = 0.85;

typedef struct level {
    const wn_vertex *vertices;
    wn_triangles surface;
} level;

static uint32_t source_of(const void *context, uint32_t triangle)
{
    const level *l = context;
    return l->vertices[l->surface.at[triangle].corners[0]].source;
}

static wn_groups parts_of(wn_arena *arena, const wn_mesh_bake *mesh, wn_triangles surface)
{
    return wn_group_triangles(arena, surface, mesh->source_count, source_of,
                              &(level){mesh->vertices, surface});
}

static bool add_level(wn_mesh_bake *mesh, const wn_points *points, wn_triangles surface,
                      float error)
{
    const wn_groups parts = parts_of(&mesh->memory, mesh, surface);
    for (uint32_t source = 0; source < parts.count; source++) {
        const wn_triangles triangles = wn_group(&parts, source);
        if (triangles.count > 0) {
            mesh->runs[mesh->run_count++] =
                (wn_run){.source = source, .lod = mesh->lod_count, .triangles = triangles};
        }
    }
    mesh->errors[mesh->lod_count++] = error;
    return wn_choose_vertices(points, (wn_triangles){parts.at, surface.count});
}

static float longest_side(const wn_mesh_bake *mesh)
{
    wn_box box = WN_EMPTY_BOX;
    for (uint32_t s = 0; s < mesh->source_count; s++) {
        wn_box_add(&box, mesh->sources[s].bounds.min, mesh->sources[s].bounds.max);
    }
    return wn_longest_side(&box);
}

/* A half, or less where the levels would run out before the triangles do. */
static double share_to_keep(const wn_mesh_bake *mesh, double triangles)
{
    if (mesh->options->lod_ratio > 0) {
        return mesh->options->lod_ratio;
    }
    return fmin(0.5, pow(FEWEST_TRIANGLES / triangles, 1.0 / (WN_MAX_LODS - mesh->lod_count)));
}

/* A level is no further from the finest than the sum of the steps between them.
 * But their errors seldom peak in one place, and where it is cheap, a stride over two levels adds
 * less. */
static float error_of_chain(const wn_mesh_bake *mesh, const wn_triangles *surfaces, float step)
{
    const uint32_t lod = mesh->lod_count;
    const float *errors = mesh->errors;
    float error = errors[lod - 1] + step;
    if (lod > 2 && surfaces[lod - 2].count <= WN_PIECE_TRIANGLES) {
        const float stride = wn_measure_surfaces(mesh, surfaces[lod - 2], surfaces[lod]);
        error = fminf(error, errors[lod - 2] + stride);
    }
    return fmaxf(error, errors[lod - 1]);
}

/* May replace the step from `before` to `surface`, by the coarsest grid that does as well. */
static void try_clumping(wn_mesh_bake *mesh, wn_arena *scratch, const wn_points *points,
                         wn_triangles before, wn_triangles *surface, float *step)
{
    static const float cells_across[] = {2, 3, 4, 6, 8, 11, 16};
    const wn_groups parts = parts_of(scratch, mesh, before);
    const float size = longest_side(mesh);
    for (size_t i = 0; i < WN_COUNT_OF(cells_across); i++) {
        const wn_triangles clumped = wn_clump(scratch, points, &parts, size / cells_across[i]);
        if (clumped.count > surface->count * CLUMPED_SHARE) {
            return;
        }
        const float error =
            clumped.count > 0 ? wn_measure_surfaces(mesh, before, clumped) : INFINITY;
        if (error <= *step * CLUMPED_ERROR) {
            *surface = clumped;
            *step = error;
            return;
        }
    }
}

static void add_levels(wn_mesh_bake *mesh, wn_arena *scratch, const wn_points *points)
{
    const float size = longest_side(mesh);
    wn_triangles surface = points->finest;
    wn_triangles surfaces[WN_MAX_LODS] = {surface};
    while (mesh->lod_count < mesh->options->max_lods) {
        const double before = surface.count;
        const wn_reduction goal = {
            .share = fmax(share_to_keep(mesh, before), (FEWEST_TRIANGLES + 0.5) / before),
            .largest_estimate = LARGEST_RELATIVE_ERROR * size,
            .harmless_error =
                fmaxf(mesh->errors[mesh->lod_count - 1], HARMLESS_RELATIVE_ERROR * size)};
        float step = wn_thin(scratch, mesh, points, goal, &surface);
        if (before <= MOST_TO_CLUMP &&
            surface.count > fmax(STALLED * goal.share * before, FEWEST_TO_CLUMP)) {
            try_clumping(mesh, scratch, points, surfaces[mesh->lod_count - 1], &surface, &step);
        }
        surfaces[mesh->lod_count] = surface;
        if (surface.count == 0 || surface.count > before * WORTHWHILE_SHARE ||
            !add_level(mesh, points, surface, error_of_chain(mesh, surfaces, step))) {
            return;
        }
    }
}

bool wn_simplify(wn_mesh_bake *mesh, const wn_points *points)
{
    wn_arena scratch = {.crew = mesh->crew};
    if (mesh->triangles.count > FEWEST_TRIANGLES) {
        add_levels(mesh, &scratch, points);
    }
    wn_release(&scratch);
    return wn_crew_ok(mesh->crew);
}
