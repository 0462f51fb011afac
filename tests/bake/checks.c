#include "checks.h"

static void print_complaint(void *user, wn_log_level level, const char *message)
{
    (void)user;
    (void)level;
    print_error("%s\n", message);
}

baked bake(const wn_bake_desc *desc)
{
    wn_bake_desc heard = *desc;
    heard.logger.write = print_complaint;
    wn_asset *asset = NULL;
    assert_int_equal(wn_bake(&heard, &asset), WN_OK);
    return (baked){asset, wn_asset_get_contents(asset)};
}

torus *loose_torus(uint32_t rings)
{
    torus *t = torus_create(rings);
    torus_vertex *loose = calloc(t->part.index_count, sizeof *loose);
    for (uint32_t i = 0; i < t->part.index_count; i++) {
        loose[i] = t->vertices[t->indices[i]];
    }
    free(t->vertices);
    t->part.vertices = t->vertices = loose;
    t->part.vertex_count = t->part.index_count;
    t->part.indices = NULL;
    return t;
}

uint32_t index_of(baked b, const wn_asset_part *part, uint32_t corner)
{
    const uint32_t at = part->first_index + corner;
    return part->index_size == 2 ? b.file->indices_16[at] : b.file->indices_32[at];
}

const torus_vertex *vertex_of(baked b, const wn_asset_part *part, uint32_t index)
{
    return (const torus_vertex *)b.file->vertices + part->base_vertex + index;
}

triangle *triangles_of(baked b, uint32_t lod, uint32_t *count)
{
    const wn_asset_part *parts = &b.file->parts[b.file->lods[lod].first_part];
    triangle *all = calloc(b.file->meshlet_triangle_count, sizeof *all);
    *count = 0;
    for (const wn_asset_part *p = parts; p < parts + b.file->lods[lod].part_count; p++) {
        for (uint32_t i = 0; i < p->index_count; i++) {
            all[*count + i / 3].corners[i % 3] = *vertex_of(b, p, index_of(b, p, i));
        }
        *count += p->index_count / 3;
    }
    return all;
}

double distance(const float a[3], const float b[3])
{
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

typedef struct edge {
    float ends[2][3];
} edge;

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(edge));
}

void assert_closed(const triangle *all, uint32_t count)
{
    const size_t edge_count = 3 * (size_t)count;
    edge *forth = calloc(2 * edge_count + 1, sizeof *forth);
    edge *back = forth + edge_count;
    for (size_t i = 0; i < edge_count; i++) {
        for (size_t end = 0; end < 2; end++) {
            const float *position = all[i / 3].corners[(i + end) % 3].position;
            memcpy(forth[i].ends[end], position, sizeof(float[3]));
            memcpy(back[i].ends[1 - end], position, sizeof(float[3]));
        }
    }
    qsort(forth, edge_count, sizeof *forth, compare_edges);
    qsort(back, edge_count, sizeof *back, compare_edges);
    size_t cracks = 0;
    size_t repeats = 0;
    for (size_t i = 0; i < edge_count; i++) {
        cracks += compare_edges(&forth[i], &back[i]) != 0;
        repeats += i > 0 && compare_edges(&forth[i], &forth[i - 1]) == 0;
    }
    free(forth);
    assert_int_equal(cracks, 0);
    assert_int_equal(repeats, 0);
}

/* A triangle that took a vertex from the wrong side of a seam would span most of the texture. */
void assert_within_uv_seams(const triangle *all, uint32_t count)
{
    for (uint32_t i = 0; i < 3 * count; i++) {
        const float *a = all[i / 3].corners[i % 3].uv;
        const float *b = all[i / 3].corners[(i + 1) % 3].uv;
        assert_true(fabsf(a[0] - b[0]) < 0.6F && fabsf(a[1] - b[1]) < 0.6F);
    }
}
