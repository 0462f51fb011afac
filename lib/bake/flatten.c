/* Lays a hierarchy out as a run for each source: its roots, and then the members of each group from
 * the coarsest down. Meshlets that are replaced together then lie together, so a cull tests them as
 * one bundle and draws them as one command. */
#include "bake/hierarchy.h"
#include "bake/meshlets.h"

enum { PATCH_MESHLETS = 512 };

typedef struct flattening {
    wn_mesh_bake *mesh;
    uint32_t *ends; /* For each source: a count, then where its next node goes, and so its end. */
    wn_node *nodes; /* NULL while they are being counted. */
} flattening;

typedef struct copying {
    wn_run *run;
    wn_nodes nodes;
} copying;

static void deal(const flattening *f, wn_nodes nodes, uint32_t replaced_by)
{
    for (const wn_node *node = nodes.at; node < nodes.at + nodes.count; node++) {
        const uint32_t at = f->ends[node->source]++;
        if (f->nodes) {
            f->nodes[at] = *node;
            f->mesh->hierarchy.links[at] =
                (wn_meshlet_link){node->maker ? node->maker->number : WN_ASSET_NONE, replaced_by};
        }
    }
}

static void deal_all(const flattening *f, const wn_level *levels, uint32_t count, wn_nodes roots)
{
    const wn_hierarchy *h = &f->mesh->hierarchy;
    deal(f, roots, WN_ASSET_NONE);
    while (count-- > 0) {
        const wn_level level = levels[count];
        for (const wn_family *family = level.families; family < level.families + level.count;
             family++) {
            if (family->replaced) {
                deal(f, family->members, family->number);
                h->groups[family->number] = family->group;
                h->estimates[family->number] = family->estimate;
            }
        }
    }
}

static void copy_patch(void *context, uint32_t first, uint32_t end)
{
    const copying *job = context;
    const wn_nodes nodes = {&job->nodes.at[first], end - first};
    size_t vertex_count = 0;
    for (uint32_t n = 0; n < nodes.count; n++) {
        vertex_count += nodes.at[n].meshlet->vertex_count;
    }
    wn_patch patch = {.memory.crew = job->run->memory.crew};
    if (wn_reserve_patch(&patch.memory, &patch, nodes.count, vertex_count,
                         wn_triangles_in(nodes))) {
        for (const wn_node *node = nodes.at; node < nodes.at + nodes.count; node++) {
            wn_add_to_patch(&patch, *node->meshlet, node->vertices, node->corners);
        }
    }
    job->run->patches[first / PATCH_MESHLETS] = patch;
}

static void copy_run(void *context, uint32_t source)
{
    const flattening *f = context;
    const uint32_t first = source > 0 ? f->ends[source - 1] : 0;
    wn_run *run = &f->mesh->hierarchy.runs[source];
    copying job = {run, {&f->nodes[first], f->ends[source] - first}};
    const uint32_t patch_count = wn_divide_up(job.nodes.count, PATCH_MESHLETS);
    *run = (wn_run){.memory.crew = f->mesh->crew, .source = source};
    run->patches = wn_take_zeroed(&run->memory, patch_count, sizeof *run->patches);
    run->patch_count = run->patches ? patch_count : 0;
    wn_for_ranges(f->mesh->crew, job.nodes.count, PATCH_MESHLETS, copy_patch, &job);
    for (uint32_t p = 0; p < run->patch_count; p++) {
        run->patches[p].first_triangle = run->triangles.count;
        run->triangles.count += run->patches[p].triangle_count;
    }
}

bool wn_flatten(wn_mesh_bake *mesh, const wn_level *levels, uint32_t level_count, wn_nodes roots)
{
    wn_hierarchy *h = &mesh->hierarchy;
    wn_arena scratch = {.crew = mesh->crew};
    flattening f = {mesh, wn_take_zeroed(&scratch, mesh->source_count, sizeof *f.ends), NULL};
    h->memory.crew = mesh->crew;
    h->groups = wn_take(&h->memory, h->group_count, sizeof *h->groups);
    h->estimates = wn_take(&h->memory, h->group_count, sizeof *h->estimates);
    h->runs = wn_take_zeroed(&h->memory, mesh->source_count, sizeof *h->runs);
    if (f.ends && h->groups && h->estimates && h->runs) {
        h->run_count = mesh->source_count;
        deal_all(&f, levels, level_count, roots);
        for (uint32_t s = 0; s < mesh->source_count; s++) {
            const uint32_t count = f.ends[s];
            f.ends[s] = h->link_count;
            h->link_count += count;
        }
        h->links = wn_take(&h->memory, h->link_count, sizeof *h->links);
        f.nodes = wn_take(&scratch, h->link_count, sizeof *f.nodes);
    }
    if (h->links && f.nodes) {
        deal_all(&f, levels, level_count, roots);
        wn_for_each(mesh->crew, mesh->source_count, copy_run, &f);
    }
    wn_release(&scratch);
    return wn_crew_ok(mesh->crew);
}
