/* LOD chains, on the calls that meshoptimizer 0.18 and 1.x have in common.
 *
 * A mesh's parts are simplified as one surface whose points are welded by position within each
 * part. Splits in normals vanish, so they neither open nor pin a flat-shaded mesh. What is left
 * split is where two parts meet, and the simplifier moves both sides of such a seam together. */
#include "import/builder.h"

#include <cglm/vec3.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_TRIANGLES = 24 };

/* Of the mesh's size. Past it the shape is gone, however few pixels it covers. */
static const float LARGEST_RELATIVE_ERROR = 0.25F;

/* A level is worth its memory only with at most this share of the triangles before it. */
static const double WORTHWHILE_SHARE = 0.85;

typedef struct point {
    float position[3];
    uint32_t part;
} point;

typedef struct surface {
    point *points;
    size_t point_count;
    uint32_t *corners; /* Three points a triangle, in order of part. */
    size_t corner_count;
    /* Point p welds the vertices welded[first_welded[p]] up to welded[first_welded[p + 1]]. */
    uint32_t *first_welded;
    uint32_t *welded;
} surface;

static void surface_free(surface *s)
{
    free(s->points);
    free(s->corners);
    free(s->first_welded);
    free(s->welded);
}

/* Gives each corner a point of its own, and notes in `vertices` which vertex it was. */
static void gather_corners(builder *b, model_lod finest, point *points, uint32_t *vertices)
{
    const model *m = b->model;
    for (uint32_t p = 0; p < finest.part_count; p++) {
        model_part part = m->parts[finest.first_part + p];
        for (uint32_t i = 0; i < part.index_count; i++) {
            uint32_t vertex = m->indices[part.first_index + i];
            const float *v = m->vertices[part.base_vertex + vertex].position;
            if (!isfinite(v[0]) || !isfinite(v[1]) || !isfinite(v[2])) {
                BUILDER_FAIL(b, "vertex %u is not finite", part.base_vertex + vertex);
            }
            /* Welding compares bytes, and adding zero turns -0 into +0. */
            *points++ = (point){{v[0] + 0.0F, v[1] + 0.0F, v[2] + 0.0F}, p};
            *vertices++ = vertex;
        }
    }
}

/* A counting sort of the corners' vertices by point. */
static void list_welded_vertices(surface *s, const uint32_t *vertices)
{
    for (size_t c = 0; c < s->corner_count; c++) {
        s->first_welded[s->corners[c]]++;
    }
    for (size_t p = 0; p < s->point_count; p++) {
        s->first_welded[p + 1] += s->first_welded[p];
    }
    for (size_t c = 0; c < s->corner_count; c++) {
        s->welded[--s->first_welded[s->corners[c]]] = vertices[c];
    }
}

static void weld(builder *b, model_lod finest, surface *s)
{
    size_t count = s->corner_count;
    uint32_t *vertices = builder_allocate(b, count, sizeof *vertices);
    s->points = builder_allocate(b, count, sizeof *s->points);
    s->corners = builder_allocate(b, count, sizeof *s->corners);
    s->welded = builder_allocate(b, count, sizeof *s->welded);
    s->first_welded = builder_allocate(b, count + 1, sizeof *s->first_welded);
    if (!b->failed) {
        gather_corners(b, finest, s->points, vertices);
        s->point_count =
            meshopt_generateVertexRemap(s->corners, NULL, count, s->points, count, sizeof(point));
        meshopt_remapVertexBuffer(s->points, s->points, count, sizeof(point), s->corners);
        list_welded_vertices(s, vertices);
    }
    free(vertices);
}

/* The lowest point first, so that equal triangles compare equal. */
static void rotate_to_lowest(uint32_t p[3])
{
    while (p[0] > p[1] || p[0] > p[2]) {
        uint32_t first = p[0];
        p[0] = p[1];
        p[1] = p[2];
        p[2] = first;
    }
}

static int compare_triangles(const void *left, const void *right)
{
    const uint32_t *a = left;
    const uint32_t *b = right;
    int corner = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[corner] > b[corner]) - (a[corner] < b[corner]);
}

/* Repeated triangles would cost the simplifier quadratic time, and collapsed ones pin points.
 * Points are numbered by first use, so sorting keeps parts in order and neighbours together. */
static void drop_useless_triangles(surface *s)
{
    const size_t triangle_size = 3 * sizeof *s->corners;
    for (size_t first = 0; first < s->corner_count; first += 3) {
        rotate_to_lowest(&s->corners[first]);
    }
    qsort(s->corners, s->corner_count / 3, triangle_size, compare_triangles);

    size_t kept = 0;
    for (size_t first = 0; first < s->corner_count; first += 3) {
        const uint32_t *p = &s->corners[first];
        bool collapsed = p[0] == p[1] || p[1] == p[2] || p[2] == p[0];
        bool repeated = kept > 0 && compare_triangles(p, &s->corners[kept - 3]) == 0;
        if (!collapsed && !repeated) {
            memmove(&s->corners[kept], p, triangle_size);
            kept += 3;
        }
    }
    s->corner_count = kept;
}

/* Of the vertices welded into a point, the one whose normal suits a new face best. Hard edges stay
 * hard that way. */
static uint32_t vertex_facing(const surface *s, uint32_t p, model_vertex *vertices, vec3 face)
{
    uint32_t best = s->welded[s->first_welded[p]];
    for (uint32_t i = s->first_welded[p] + 1; i < s->first_welded[p + 1]; i++) {
        uint32_t other = s->welded[i];
        if (glm_vec3_dot(vertices[other].normal, face) >
            glm_vec3_dot(vertices[best].normal, face)) {
            best = other;
        }
    }
    return best;
}

static void add_part(builder *b, const surface *s, model_part part, const uint32_t *corners,
                     uint32_t count)
{
    part.first_index = b->model->index_count;
    part.index_count = count;
    uint32_t *indices = builder_add_indices(b, count);
    if (!indices) {
        return;
    }
    model_vertex *vertices = &b->model->vertices[part.base_vertex];
    for (uint32_t first = 0; first < count; first += 3) {
        const uint32_t *p = &corners[first];
        vec3 u;
        vec3 v;
        vec3 face;
        glm_vec3_sub(s->points[p[1]].position, s->points[p[0]].position, u);
        glm_vec3_sub(s->points[p[2]].position, s->points[p[0]].position, v);
        glm_vec3_cross(u, v, face);
        for (uint32_t corner = 0; corner < 3; corner++) {
            indices[first + corner] = vertex_facing(s, p[corner], vertices, face);
        }
    }
    builder_add_part(b, part);
}

/* The simplifier keeps triangles in order, so each part's are still one run. */
static void add_level(builder *b, const surface *s, model_mesh *mesh, float error)
{
    model_lod lod = {.error = error, .first_part = b->model->part_count};
    for (size_t first = 0, end = 0; first < s->corner_count; first = end) {
        uint32_t part = s->points[s->corners[first]].part;
        while (end < s->corner_count && s->points[s->corners[end]].part == part) {
            end += 3;
        }
        add_part(b, s, b->model->parts[mesh->lods[0].first_part + part], &s->corners[first],
                 (uint32_t)(end - first));
        lod.part_count++;
    }
    if (!b->failed) {
        mesh->lods[mesh->lod_count++] = lod;
    }
}

static void add_levels(builder *b, surface *s, model_mesh *mesh, size_t corner_count)
{
    const float *positions = s->points[0].position;
    float size = meshopt_simplifyScale(positions, s->point_count, sizeof(point));
    /* Halve each time, or cut deeper where the levels would run out before the triangles do. */
    double share =
        fmin(0.5, pow(3.0 * FEWEST_TRIANGLES / (double)corner_count, 1.0 / (WN_MAX_LODS - 1)));
    float error = 0;

    while (!b->failed && mesh->lod_count < WN_MAX_LODS) {
        double target = fmax((double)corner_count / 3 * share, FEWEST_TRIANGLES);
        size_t target_corners = 3 * (size_t)target;
        float step = 0;
        if (target_corners < s->corner_count) {
            s->corner_count =
                meshopt_simplify(s->corners, s->corners, s->corner_count, positions, s->point_count,
                                 sizeof(point), target_corners, LARGEST_RELATIVE_ERROR, 0, &step);
        }
        if (s->corner_count == 0 ||
            (double)s->corner_count > (double)corner_count * WORTHWHILE_SHARE) {
            return;
        }
        /* Each level is made from the one before, so their errors add up. */
        error += step * size;
        corner_count = s->corner_count;
        add_level(b, s, mesh, error);
    }
}

static void build_chain(builder *b, model_mesh *mesh)
{
    model_lod finest = mesh->lods[0];
    size_t corner_count = 0;
    for (uint32_t p = 0; p < finest.part_count; p++) {
        corner_count += b->model->parts[finest.first_part + p].index_count;
    }
    if (corner_count / 3 <= FEWEST_TRIANGLES) {
        return;
    }
    surface s = {.corner_count = corner_count};
    weld(b, finest, &s);
    if (!b->failed) {
        drop_useless_triangles(&s);
        add_levels(b, &s, mesh, corner_count);
    }
    surface_free(&s);
}

void builder_add_lods(builder *b)
{
    model *m = b->model;
    for (uint32_t mesh = 0; mesh < m->mesh_count && !b->failed; mesh++) {
        if (m->meshes[mesh].lod_count == 1) {
            build_chain(b, &m->meshes[mesh]);
        }
    }
}

bool model_build_lods(model *m, failure *why)
{
    builder b = {.model = m, .why = why};
    builder_add_lods(&b);
    return !b.failed;
}
