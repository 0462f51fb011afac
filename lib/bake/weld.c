/* Gathers the host's vertices, and points each corner at the first with the same bytes. The others
 * stay behind unused until wn_order_vertices leaves them out. */
#include "bake/firsts.h"
#include "bake/mesh.h"

typedef struct welding {
    wn_mesh_bake *mesh;
    const uint32_t *firsts;
    uint32_t source;
} welding;

/* A part that picks a few vertices from a large shared array gets a vertex for each corner, so that
 * its cost follows its own size. Any other gets the span that it uses. */
static bool is_sparse(const wn_source *source)
{
    return source->highest_index - source->lowest_index >= source->part->index_count;
}

static void gather_vertices(void *context, uint32_t first, uint32_t end)
{
    const welding *w = context;
    const wn_source *source = &w->mesh->sources[w->source];
    const bool sparse = is_sparse(source);
    for (uint32_t v = first; v < end; v++) {
        const uint32_t index = sparse ? wn_part_index(source->part, v) : source->lowest_index + v;
        wn_vertex *vertex = &w->mesh->vertices[source->first_vertex + v];
        vertex->bytes = wn_part_vertex(w->mesh, source->part, index);
        vertex->source = w->source;
        wn_attribute_decode(w->mesh->layout->position, vertex->bytes, 3, vertex->position);
    }
}

static void gather_source(void *context, uint32_t source)
{
    wn_mesh_bake *mesh = context;
    wn_for_ranges(mesh->crew, mesh->sources[source].vertex_count, WN_GRAIN, gather_vertices,
                  &(welding){.mesh = mesh, .source = source});
}

static uint32_t hash_vertex(const void *context, uint32_t v)
{
    const wn_mesh_bake *mesh = context;
    return wn_hash_bytes(mesh->vertices[v].source, mesh->vertices[v].bytes, mesh->layout->stride);
}

static bool same_vertex(const void *context, uint32_t left, uint32_t right)
{
    const wn_mesh_bake *mesh = context;
    const wn_vertex *a = &mesh->vertices[left];
    const wn_vertex *b = &mesh->vertices[right];
    return a->source == b->source && memcmp(a->bytes, b->bytes, mesh->layout->stride) == 0;
}

static void connect_triangles(void *context, uint32_t first, uint32_t end)
{
    const welding *w = context;
    const wn_source *source = &w->mesh->sources[w->source];
    const uint32_t *firsts = &w->firsts[source->first_vertex];
    wn_triangle *triangles = w->mesh->runs[w->source].triangles.at;
    const bool sparse = is_sparse(source);
    for (uint32_t t = first; t < end; t++) {
        for (uint32_t c = 0; c < 3; c++) {
            const uint32_t corner = 3 * t + c;
            triangles[t].corners[c] =
                firsts[sparse ? corner
                              : wn_part_index(source->part, corner) - source->lowest_index];
        }
    }
}

static void connect_source(void *context, uint32_t number)
{
    welding w = *(const welding *)context;
    w.source = number;
    const wn_source *source = &w.mesh->sources[number];
    wn_run *run = &w.mesh->runs[number];
    run->source = number;
    run->lod = source->lod;
    run->triangles.at = &w.mesh->triangles.at[source->first_triangle];
    run->triangles.count = source->part->index_count / 3;
    wn_for_ranges(w.mesh->crew, run->triangles.count, WN_GRAIN, connect_triangles, &w);
}

bool wn_weld(wn_mesh_bake *mesh)
{
    for (uint32_t s = 0; s < mesh->source_count; s++) {
        wn_source *source = &mesh->sources[s];
        source->first_vertex = mesh->vertex_count;
        source->vertex_count = is_sparse(source) ? source->part->index_count
                                                 : source->highest_index - source->lowest_index + 1;
        mesh->vertex_count += source->vertex_count;
    }
    const size_t runs_per_source = wn_wants_lods(mesh) ? mesh->options->max_lods : 1;
    mesh->vertices = wn_take(&mesh->memory, mesh->vertex_count, sizeof *mesh->vertices);
    mesh->triangles.at = wn_take(&mesh->memory, mesh->triangles.count, sizeof(wn_triangle));
    mesh->runs =
        wn_take_zeroed(&mesh->memory, runs_per_source * mesh->source_count, sizeof *mesh->runs);
    if (!wn_for_each(mesh->crew, mesh->source_count, gather_source, mesh)) {
        return false;
    }
    mesh->run_count = mesh->source_count;

    wn_arena scratch = {.crew = mesh->crew};
    const wn_items vertices = {mesh, mesh->vertex_count, WN_GRAIN, hash_vertex, same_vertex};
    welding w = {.mesh = mesh, .firsts = wn_find_firsts(&scratch, vertices)};
    wn_for_each(mesh->crew, mesh->source_count, connect_source, &w);
    wn_release(&scratch);
    return wn_crew_ok(mesh->crew);
}
