/* One thread gives everything its place in the asset's arrays, and then all of them fill those. */
#include "bake/bounds.h"

#include <string.h>

typedef struct totals {
    uint64_t vertices, indices_16, indices_32;
    uint64_t meshlets, meshlet_vertices, meshlet_triangles;
    uint64_t links, groups;
} totals;

typedef struct assembly {
    wn_mesh_bake *const *baked;
    wn_asset_mesh *meshes;
    wn_asset_lod *lods;
    wn_asset_part *parts;
    uint8_t *vertices;
    uint16_t *indices_16;
    uint32_t *indices_32;
    wn_meshlet *meshlets;
    uint32_t *meshlet_vertices;
    uint8_t *meshlet_triangles;
    wn_asset_hierarchy *hierarchies;
    wn_meshlet_link *links;
    wn_meshlet_group *groups;
} assembly;

/* What a task within a mesh is about. */
typedef struct writer {
    const assembly *to;
    const wn_mesh_bake *mesh;
    const wn_run *run;
} writer;

/* Offsets may wrap in here, but then `sum` is over the limit and they are never used. */
static wn_asset_part place_run(const wn_source *source, wn_run *run, totals *sum)
{
    const bool narrow = source->kept_vertex_count <= UINT16_MAX + 1;
    uint64_t *indices = narrow ? &sum->indices_16 : &sum->indices_32;
    wn_asset_part part = {.material = source->part->material,
                          .index_size = narrow ? 2 : 4,
                          .first_index = (uint32_t)*indices,
                          .index_count = 3 * run->triangles.count,
                          .base_vertex = source->base_vertex,
                          .vertex_count = source->kept_vertex_count,
                          .first_meshlet = (uint32_t)sum->meshlets};
    *indices += part.index_count;
    run->first_meshlet_triangle = (uint32_t)sum->meshlet_triangles;
    sum->meshlet_triangles += run->triangles.count;
    for (uint32_t p = 0; p < run->patch_count; p++) {
        wn_patch *patch = &run->patches[p];
        patch->first_meshlet = (uint32_t)sum->meshlets;
        patch->first_vertex = (uint32_t)sum->meshlet_vertices;
        sum->meshlets += patch->meshlet_count;
        sum->meshlet_vertices += patch->vertex_count;
        part.meshlet_count += patch->meshlet_count;
    }
    return part;
}

static void place_mesh(const assembly *a, wn_mesh_bake *mesh, wn_asset_contents *file, totals *sum)
{
    a->meshes[file->mesh_count++] =
        (wn_asset_mesh){mesh->bounds, mesh->radius, file->lod_count, mesh->lod_count};
    for (uint32_t s = 0; s < mesh->source_count; s++) {
        /* A part owns its indices and meshlets, but vertices may be shared. */
        mesh->sources[s].base_vertex =
            mesh->twin ? mesh->twin->sources[s].base_vertex : (uint32_t)sum->vertices;
        sum->vertices += mesh->twin ? 0 : mesh->sources[s].kept_vertex_count;
    }
    for (uint32_t level = 0, r = 0; level < mesh->lod_count; level++) {
        const uint32_t first = r;
        for (; r < mesh->run_count && mesh->runs[r].lod == level; r++) {
            wn_run *run = &mesh->runs[r];
            run->part = file->part_count++;
            a->parts[run->part] = place_run(&mesh->sources[run->source], run, sum);
        }
        const uint32_t count = r - first;
        a->lods[file->lod_count++] = (wn_asset_lod){
            .bounds = wn_bound_runs(&mesh->runs[first], count, mesh->options->position_tolerance),
            .error = mesh->errors[level],
            .first_part = file->part_count - count,
            .part_count = count};
    }
}

static void place_hierarchy(const assembly *a, uint32_t number, wn_asset_contents *file,
                            totals *sum)
{
    wn_mesh_bake *mesh = a->baked[number];
    wn_hierarchy *h = &mesh->hierarchy;
    h->first_link = (uint32_t)sum->links;
    h->first_group = (uint32_t)sum->groups;
    a->hierarchies[file->hierarchy_count++] = (wn_asset_hierarchy){
        number, h->lod_count, file->part_count, h->first_link, h->first_group, h->group_count};
    sum->links += h->link_count;
    sum->groups += h->group_count;
    for (wn_run *run = h->runs; run < h->runs + h->run_count; run++) {
        run->part = file->part_count++;
        a->parts[run->part] = place_run(&mesh->sources[run->source], run, sum);
    }
}

static void write_vertices(void *context, uint32_t first, uint32_t end)
{
    const writer *w = context;
    const size_t stride = w->mesh->layout->stride;
    for (uint32_t v = first; v < end; v++) {
        const wn_vertex *vertex = &w->mesh->vertices[v];
        if (w->mesh->fetch_order[v] != WN_UNSET) {
            const size_t at = w->mesh->sources[vertex->source].base_vertex;
            memcpy(&w->to->vertices[(at + w->mesh->fetch_order[v]) * stride], vertex->bytes,
                   stride);
        }
    }
}

static void write_indices(const assembly *to, const wn_meshlet *meshlet, uint32_t index_size)
{
    const uint32_t *vertices = &to->meshlet_vertices[meshlet->first_vertex];
    const uint8_t *corners = &to->meshlet_triangles[3 * (size_t)meshlet->first_triangle];
    for (uint32_t i = 0; i < 3U * meshlet->triangle_count; i++) {
        if (index_size == 2) {
            to->indices_16[meshlet->first_index + i] = (uint16_t)vertices[corners[i]];
        } else {
            to->indices_32[meshlet->first_index + i] = vertices[corners[i]];
        }
    }
}

static void write_patch(void *context, uint32_t number)
{
    const writer *w = context;
    const wn_patch *patch = &w->run->patches[number];
    const wn_asset_part *part = &w->to->parts[w->run->part];
    const uint32_t first_triangle = w->run->first_meshlet_triangle + patch->first_triangle;
    if (patch->triangle_count == 0) {
        return;
    }
    memcpy(&w->to->meshlet_triangles[3 * (size_t)first_triangle], patch->corners,
           3 * (size_t)patch->triangle_count);
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        w->to->meshlet_vertices[patch->first_vertex + i] = w->mesh->fetch_order[patch->vertices[i]];
    }
    for (uint32_t m = 0; m < patch->meshlet_count; m++) {
        wn_meshlet meshlet = patch->meshlets[m];
        meshlet.first_index =
            part->first_index + 3 * (patch->first_triangle + meshlet.first_triangle);
        meshlet.first_vertex += patch->first_vertex;
        meshlet.first_triangle += first_triangle;
        w->to->meshlets[patch->first_meshlet + m] = meshlet;
        write_indices(w->to, &meshlet, part->index_size);
    }
}

static void write_run(void *context, uint32_t number)
{
    writer w = *(const writer *)context;
    w.run += number;
    wn_for_each(w.mesh->crew, w.run->patch_count, write_patch, &w);
}

static void write_mesh(void *context, uint32_t number)
{
    const assembly *a = context;
    writer w = {.to = a, .mesh = a->baked[number], .run = a->baked[number]->runs};
    wn_for_ranges(w.mesh->crew, w.mesh->vertex_count, WN_GRAIN, write_vertices, &w);
    wn_for_each(w.mesh->crew, w.mesh->run_count, write_run, &w);

    const wn_hierarchy *h = &w.mesh->hierarchy;
    if (h->lod_count > 0) {
        memcpy(&a->links[h->first_link], h->links, h->link_count * sizeof *h->links);
        memcpy(&a->groups[h->first_group], h->groups, h->group_count * sizeof *h->groups);
        w.run = h->runs;
        wn_for_each(w.mesh->crew, h->run_count, write_run, &w);
    }
}

static uint32_t within(wn_crew *crew, uint64_t count, uint32_t most, const char *name)
{
    if (count > most) {
        wn_crew_fail(crew, WN_ERROR_LIMIT, "the asset would have %llu %s; the limit is %u",
                     (unsigned long long)count, name, most);
    }
    return (uint32_t)count;
}

static void make_room(wn_arena *arena, assembly *a, totals sum, wn_asset_contents *file)
{
    wn_crew *crew = arena->crew;
    const uint32_t most = WN_MAX_ASSET_RECORDS;
    file->vertex_count = within(crew, sum.vertices, most, "vertices");
    file->index_16_count = within(crew, sum.indices_16, most, "16-bit indices");
    file->index_32_count = within(crew, sum.indices_32, most, "32-bit indices");
    file->meshlet_count = within(crew, sum.meshlets, most, "meshlets");
    file->meshlet_vertex_count = within(crew, sum.meshlet_vertices, most, "meshlet vertices");
    file->meshlet_triangle_count = within(crew, sum.meshlet_triangles, most, "triangles");
    file->link_count = within(crew, sum.links, most, "links");
    file->group_count = within(crew, sum.groups, most, "groups");

    file->vertices = a->vertices = wn_take(arena, file->vertex_count, file->vertex_stride);
    file->indices_16 = a->indices_16 = wn_take(arena, file->index_16_count, sizeof(uint16_t));
    file->indices_32 = a->indices_32 = wn_take(arena, file->index_32_count, sizeof(uint32_t));
    file->meshlets = a->meshlets = wn_take(arena, file->meshlet_count, sizeof(wn_meshlet));
    file->meshlet_vertices = a->meshlet_vertices =
        wn_take(arena, file->meshlet_vertex_count, sizeof(uint32_t));
    file->meshlet_triangles = a->meshlet_triangles =
        wn_take(arena, file->meshlet_triangle_count, 3);
    file->links = a->links = wn_take(arena, file->link_count, sizeof *a->links);
    file->groups = a->groups = wn_take(arena, file->group_count, sizeof *a->groups);
}

bool wn_assemble(wn_arena *arena, wn_mesh_bake *const *meshes, uint32_t count,
                 wn_asset_contents *contents)
{
    wn_crew *crew = arena->crew;
    uint64_t lod_count = 0;
    uint64_t part_count = 0;
    for (uint32_t m = 0; m < count; m++) {
        lod_count += meshes[m]->lod_count;
        part_count += meshes[m]->run_count + meshes[m]->hierarchy.run_count;
    }
    assembly a = {.baked = meshes};
    contents->meshes = a.meshes = wn_take(arena, count, sizeof *a.meshes);
    contents->hierarchies = a.hierarchies = wn_take(arena, count, sizeof *a.hierarchies);
    contents->lods = a.lods = wn_take(arena, (size_t)lod_count, sizeof *a.lods);
    contents->parts = a.parts =
        wn_take(arena, within(crew, part_count, WN_MAX_PARTS, "parts"), sizeof *a.parts);
    if (!wn_crew_ok(crew)) {
        return false;
    }
    totals sum = {0};
    contents->mesh_count = 0;
    for (uint32_t m = 0; m < count; m++) {
        place_mesh(&a, meshes[m], contents, &sum);
    }
    for (uint32_t m = 0; m < count; m++) {
        if (meshes[m]->hierarchy.lod_count > 0) {
            place_hierarchy(&a, m, contents, &sum);
        }
    }
    make_room(arena, &a, sum, contents);
    return wn_for_each(crew, count, write_mesh, &a);
}
