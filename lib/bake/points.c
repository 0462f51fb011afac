#include "bake/points.h"

#include "bake/firsts.h"
#include "bake/vectors.h"

static uint32_t hash_place(const void *context, uint32_t v)
{
    const wn_vertex *vertices = context;
    return wn_hash_bytes(0, vertices[v].position, sizeof vertices[v].position);
}

static bool same_place(const void *context, uint32_t a, uint32_t b)
{
    const wn_vertex *vertices = context;
    /* By bytes, since an unused vertex may hold a NaN. */
    return memcmp((const void *)vertices[a].position, (const void *)vertices[b].position,
                  sizeof vertices[a].position) == 0;
}

static uint32_t hash_point(const void *context, uint32_t v)
{
    const wn_points *points = context;
    const wn_layout *layout = points->mesh->layout;
    const wn_vertex *vertex = &points->mesh->vertices[v];
    uint32_t hash = wn_hash_word(points->place_of[v], vertex->source);
    for (uint32_t s = 0; s < layout->seam_count; s++) {
        hash = wn_hash_bytes(hash, vertex->bytes + layout->seams[s].offset, layout->seams[s].size);
    }
    return hash;
}

static bool same_point(const void *context, uint32_t left, uint32_t right)
{
    const wn_points *points = context;
    const wn_layout *layout = points->mesh->layout;
    const wn_vertex *a = &points->mesh->vertices[left];
    const wn_vertex *b = &points->mesh->vertices[right];
    bool same = points->place_of[left] == points->place_of[right] && a->source == b->source;
    for (uint32_t s = 0; same && s < layout->seam_count; s++) {
        const uint32_t offset = layout->seams[s].offset;
        same = memcmp(a->bytes + offset, b->bytes + offset, layout->seams[s].size) == 0;
    }
    return same;
}

/* Also marks the vertices in use, by a next_member that is not WN_UNSET. */
static void translate_triangles(void *context, uint32_t first, uint32_t end)
{
    const wn_points *points = context;
    for (uint32_t t = first; t < end; t++) {
        for (int c = 0; c < 3; c++) {
            const uint32_t v = points->mesh->triangles.at[t].corners[c];
            points->finest.at[t].corners[c] = points->point_of[v];
            wn_atomic_store(&points->next_member[v], 0);
        }
    }
}

static void list_members(void *context, uint32_t first, uint32_t end)
{
    const wn_points *points = context;
    for (uint32_t v = first; v < end; v++) {
        if (points->next_member[v] != WN_UNSET) {
            points->next_member[v] =
                wn_atomic_exchange(&points->first_member[points->point_of[v]], v);
        }
    }
}

bool wn_find_points(wn_arena *arena, const wn_mesh_bake *mesh, wn_points *out)
{
    const uint32_t count = mesh->vertex_count;
    *out = (wn_points){.mesh = mesh, .finest.count = mesh->triangles.count};
    out->place_of =
        wn_find_firsts(arena, (wn_items){mesh->vertices, count, WN_GRAIN, hash_place, same_place});
    out->point_of = wn_find_firsts(arena, (wn_items){out, count, WN_GRAIN, hash_point, same_point});
    out->first_member = wn_take_unset(arena, count);
    out->next_member = wn_take_unset(arena, count);
    out->finest.at = wn_take(arena, out->finest.count, sizeof *out->finest.at);
    return wn_for_ranges(mesh->crew, out->finest.count, WN_GRAIN, translate_triangles, out) &&
           wn_for_ranges(mesh->crew, count, WN_GRAIN, list_members, out);
}

/* Of a point's vertices, the one whose normal suits a new face best. Hard edges stay hard that way.
 * Ties go to the lowest, so the order of the list does not matter. */
static uint32_t vertex_facing(const wn_points *points, uint32_t point, wn_vector face)
{
    const wn_mesh_bake *mesh = points->mesh;
    uint32_t best = points->first_member[point];
    if (points->next_member[best] == WN_UNSET) {
        return best;
    }
    double best_fit = -INFINITY;
    for (uint32_t v = best; v != WN_UNSET; v = points->next_member[v]) {
        float normal[3] = {0};
        if (mesh->layout->normal) {
            wn_attribute_decode(mesh->layout->normal, mesh->vertices[v].bytes, 3, normal);
        }
        const double fit = fmax(wn_dot(wn_widen(normal), face), -DBL_MAX); /* Never NaN. */
        if (fit > best_fit || (fit == best_fit && v < best)) {
            best = v;
            best_fit = fit;
        }
    }
    return best;
}

typedef struct choosing {
    const wn_points *points;
    wn_triangle *triangles;
} choosing;

static void choose_range(void *context, uint32_t first, uint32_t end)
{
    const choosing *job = context;
    const wn_vertex *vertices = job->points->mesh->vertices;
    for (uint32_t t = first; t < end; t++) {
        uint32_t *c = job->triangles[t].corners;
        const wn_vector face = wn_cross(wn_edge(vertices[c[0]].position, vertices[c[1]].position),
                                        wn_edge(vertices[c[0]].position, vertices[c[2]].position));
        for (int corner = 0; corner < 3; corner++) {
            c[corner] = vertex_facing(job->points, c[corner], face);
        }
    }
}

bool wn_choose_vertices(const wn_points *points, wn_triangles triangles)
{
    return wn_for_ranges(points->mesh->crew, triangles.count, WN_GRAIN, choose_range,
                         &(choosing){points, triangles.at});
}
