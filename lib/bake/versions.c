#include "bake/versions.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#if MESHOPTIMIZER_VERSION >= 1000

wn_meshlet_limits wn_usable_meshlet_limits(const wn_bake_options *options)
{
    return (wn_meshlet_limits){options->meshlet_vertices, options->meshlet_triangles};
}

/* The simplifier multiplies a weighted difference by the size of the patch that has it. These bring
 * that near to what paint.c makes of the same change. */
static const float COLOUR_WEIGHT = 2;
static const float UV_WEIGHT = 8; /* For the piece's whole range of UVs. */
static const float LEAST_UV_RANGE = 1.0F / 256;

/* Each channel starts from 0, or its rounding would drown the error. One that is constant or not
 * finite has no weight. NULL after a failure. */
static float *weigh_paints(wn_arena *scratch, const wn_paint *paints, uint32_t count,
                           float weights[WN_PAINT_CHANNELS])
{
    float(*channels)[WN_PAINT_CHANNELS] = wn_take(scratch, count, sizeof *channels);
    float uv_range = LEAST_UV_RANGE;
    for (int c = 0; channels && c < WN_PAINT_CHANNELS; c++) {
        float least = INFINITY;
        for (uint32_t v = 0; v < count; v++) {
            least = WN_MIN(least, paints[v].channels[c]);
        }
        float range = 0;
        for (uint32_t v = 0; v < count; v++) {
            channels[v][c] = paints[v].channels[c] - least;
            range = isnan(channels[v][c]) ? INFINITY : WN_MAX(range, channels[v][c]);
        }
        if (range > 0 && isfinite(range)) {
            weights[c] = c < WN_PAINT_COLOUR ? UV_WEIGHT : COLOUR_WEIGHT / fmaxf(range, 1);
            uv_range = c < WN_PAINT_COLOUR ? fmaxf(uv_range, range) : uv_range;
        }
    }
    weights[WN_PAINT_UV] /= uv_range;
    weights[WN_PAINT_UV + 1] /= uv_range;
    return (float *)channels;
}

float wn_simplify_pinned(wn_arena *scratch, wn_piece *piece, const wn_paint *paints,
                         const uint8_t *pinned, uint32_t index_count, float largest_error)
{
    float weights[WN_PAINT_CHANNELS] = {0};
    const float *channels =
        paints ? weigh_paints(scratch, paints, piece->vertex_count, weights) : NULL;
    size_t count = WN_PAINT_CHANNELS;
    while (count > 0 && weights[count - 1] == 0) {
        count--;
    }
    float error = 0;
    piece->index_count = (uint32_t)meshopt_simplifyWithAttributes(
        piece->indices, piece->indices, piece->index_count, piece->positions[0],
        piece->vertex_count, sizeof *piece->positions, channels, sizeof weights, weights, count,
        pinned, index_count, largest_error, meshopt_SimplifyErrorAbsolute, &error);
    return error;
}

void wn_partition_meshlets(wn_arena *scratch, const wn_meshlet_places *meshlets, uint32_t size,
                           uint32_t *families)
{
    (void)scratch;
    const wn_piece *lists = &meshlets->lists;
    meshopt_partitionClusters(families, lists->indices, lists->index_count, meshlets->sizes,
                              meshlets->count, lists->positions[0], lists->vertex_count,
                              sizeof *lists->positions, size);
}

#else

#include <metis.h>
#include <signal.h>
#include <stdlib.h>

wn_meshlet_limits wn_usable_meshlet_limits(const wn_bake_options *options)
{
    return (wn_meshlet_limits){WN_MIN(options->meshlet_vertices, 255),
                               options->meshlet_triangles & ~3U};
}

/* This version can lock only every border, the mesh's own with the piece's. But it also leaves a
 * vertex alone that has a twin at the same position with no seam between them, so each pinned
 * vertex gets a twin that no triangle uses. */
float wn_simplify_pinned(wn_arena *scratch, wn_piece *piece, const wn_paint *paints,
                         const uint8_t *pinned, uint32_t index_count, float largest_error)
{
    (void)paints;
    const size_t stride = sizeof *piece->positions;
    size_t count = piece->vertex_count;
    float(*positions)[3] = wn_take(scratch, 2 * count, stride);
    if (!positions) {
        return 0;
    }
    memcpy(positions, piece->positions, count * stride);
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        if (pinned[v]) {
            memcpy(positions[count++], piece->positions[v], stride);
        }
    }

    const float size = meshopt_simplifyScale(positions[0], count, stride);
    float error = 0;
    piece->index_count = (uint32_t)meshopt_simplify(
        piece->indices, piece->indices, piece->index_count, positions[0], count, stride,
        index_count, largest_error < size ? largest_error / size : 1, 0, &error);
    return error * size;
}

/* Of two meshlets, and how many places they share. */
typedef struct bond {
    uint32_t ends[2], weight;
} bond;

/* Each meshlet is also bonded to the one before it, so that loose leaves find a family nearby. */
static bond *find_bonds(wn_arena *scratch, const wn_meshlet_places *meshlets, uint32_t *count)
{
    const wn_piece *lists = &meshlets->lists;
    bond *bonds = wn_take(scratch, (size_t)lists->index_count + meshlets->count, sizeof *bonds);
    uint32_t *last_user = wn_take_unset(scratch, lists->vertex_count);
    uint32_t *last_bond = wn_take_unset(scratch, meshlets->count);
    if (!bonds || !last_user || !last_bond) {
        return NULL;
    }
    const uint32_t *place = lists->indices;
    for (uint32_t m = 0; m < meshlets->count; m++) {
        if (m > 0) {
            last_bond[m - 1] = *count;
            bonds[(*count)++] = (bond){{m - 1, m}, 1};
        }
        for (const uint32_t *end = place + meshlets->sizes[m]; place < end; place++) {
            const uint32_t other = last_user[*place];
            last_user[*place] = m;
            if (other < m) {
                if (bonds[last_bond[other]].ends[1] != m) {
                    last_bond[other] = *count;
                    bonds[(*count)++] = (bond){{other, m}, 0};
                }
                bonds[last_bond[other]].weight += 4;
            }
        }
    }
    return bonds;
}

typedef struct graph {
    idx_t count;
    idx_t *starts, *neighbours, *weights;
} graph;

static bool make_graph(wn_arena *scratch, const wn_meshlet_places *meshlets, graph *g)
{
    uint32_t count = 0;
    const bond *bonds = find_bonds(scratch, meshlets, &count);
    g->count = (idx_t)meshlets->count;
    g->starts = wn_take_zeroed(scratch, meshlets->count + 1, sizeof *g->starts);
    g->neighbours = wn_take(scratch, count, 2 * sizeof *g->neighbours);
    g->weights = wn_take(scratch, count, 2 * sizeof *g->weights);
    if (!bonds || !g->starts || !g->neighbours || !g->weights) {
        return false;
    }
    for (uint32_t i = 0; i < 2 * count; i++) {
        g->starts[bonds[i / 2].ends[i % 2]]++;
    }
    for (idx_t m = 0; m < g->count; m++) {
        g->starts[m + 1] += g->starts[m];
    }
    for (uint32_t i = 0; i < 2 * count; i++) {
        const bond *b = &bonds[i / 2];
        const idx_t at = --g->starts[b->ends[i % 2]];
        g->neighbours[at] = (idx_t)b->ends[1 - i % 2];
        g->weights[at] = (idx_t)b->weight;
    }
    return true;
}

/* METIS seeds and draws on rand(), and replaces two signal handlers while it runs. So the process
 * makes one call at a time, and where it can, the host gets back what it had. */
static int call_metis(graph *g, idx_t family_count, idx_t *families)
{
    static wn_lock lock = WN_STATIC_LOCK;
    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_UFACTOR] = 100; /* A tenth more on one side, for a shorter rim. */

    wn_lock_acquire(&lock);
#ifdef __GLIBC__
    static uint32_t own_random[32];
    char *host_random = initstate(1, (char *)own_random, sizeof own_random);
    struct sigaction on_abort, on_terminate;
    (void)sigaction(SIGABRT, NULL, &on_abort);
    (void)sigaction(SIGTERM, NULL, &on_terminate);
#endif
    const int status = METIS_PartGraphRecursive(&g->count, &(idx_t){1}, g->starts, g->neighbours,
                                                NULL, NULL, g->weights, &family_count, NULL, NULL,
                                                options, &(idx_t){0}, families);
#ifdef __GLIBC__
    (void)sigaction(SIGABRT, &on_abort, NULL);
    (void)sigaction(SIGTERM, &on_terminate, NULL);
    (void)setstate(host_random);
#endif
    wn_lock_release(&lock);
    return status;
}

void wn_partition_meshlets(wn_arena *scratch, const wn_meshlet_places *meshlets, uint32_t size,
                           uint32_t *families)
{
    graph g;
    idx_t *found = wn_take(scratch, meshlets->count, sizeof *found);
    if (!found || !make_graph(scratch, meshlets, &g)) {
        return;
    }
    const int status = call_metis(&g, (idx_t)wn_divide_up(meshlets->count, size), found);
    if (status != METIS_OK) {
        wn_crew_fail(scratch->crew, WN_ERROR_OUT_OF_MEMORY, "METIS failed with status %d", status);
        return;
    }
    for (uint32_t m = 0; m < meshlets->count; m++) {
        families[m] = (uint32_t)found[m];
    }
}

#endif

size_t wn_simplify_sloppily(const wn_piece *piece, float cell, uint32_t *out)
{
    const float size =
        meshopt_simplifyScale(piece->positions[0], piece->vertex_count, sizeof *piece->positions);
    const float grid_lines = ceilf(size / cell) + 1;
    return meshopt_simplifySloppy(out, piece->indices, piece->index_count, piece->positions[0],
                                  piece->vertex_count, sizeof *piece->positions,
#if MESHOPTIMIZER_VERSION >= 250
                                  NULL, /* No vertex is locked. */
#endif
                                  0, 1 / (grid_lines + 0.5F), NULL);
}
