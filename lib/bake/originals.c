/* Meshes are twins when they draw the same bytes in the same order, however their vertices are
 * numbered. With the same materials too, they are identical. */
#include "bake/firsts.h"
#include "bake/mesh.h"

static uint32_t hash_shape(const void *context, uint32_t number)
{
    const wn_mesh_bake *mesh = (const wn_mesh_bake *)context + number;
    uint32_t hash = wn_hash_bytes(0, mesh->errors, sizeof mesh->errors);
    for (uint32_t s = 0; s < mesh->source_count; s++) {
        hash = wn_hash_word(hash, mesh->sources[s].hash);
    }
    return hash;
}

static bool same_source(const wn_mesh_bake *mesh, const wn_source *left, const wn_source *right)
{
    const wn_bake_part *a = left->part;
    const wn_bake_part *b = right->part;
    bool same =
        left->hash == right->hash && left->lod == right->lod && a->index_count == b->index_count;
    for (uint32_t corner = 0; same && corner < a->index_count; corner++) {
        same = memcmp(wn_part_vertex(mesh, a, wn_part_index(a, corner)),
                      wn_part_vertex(mesh, b, wn_part_index(b, corner)), mesh->layout->stride) == 0;
    }
    return same;
}

static bool same_shape(const void *context, uint32_t left, uint32_t right)
{
    const wn_mesh_bake *a = (const wn_mesh_bake *)context + left;
    const wn_mesh_bake *b = (const wn_mesh_bake *)context + right;
    bool same = hash_shape(context, left) == hash_shape(context, right) &&
                a->lod_count == b->lod_count && a->source_count == b->source_count;
    for (uint32_t l = 0; same && l < a->lod_count; l++) {
        same = a->errors[l] == b->errors[l];
    }
    for (uint32_t s = 0; same && s < a->source_count; s++) {
        same = same_source(a, &a->sources[s], &b->sources[s]);
    }
    return same;
}

static const wn_mesh_bake *first_twin(const wn_mesh_bake *mesh)
{
    return mesh->twin ? mesh->twin : mesh;
}

static uint32_t hash_mesh(const void *context, uint32_t number)
{
    const wn_mesh_bake *mesh = (const wn_mesh_bake *)context + number;
    uint32_t hash = wn_hash_word(0, first_twin(mesh)->number);
    for (uint32_t s = 0; s < mesh->source_count; s++) {
        hash = wn_hash_word(hash, mesh->sources[s].part->material);
    }
    return hash;
}

static bool same_mesh(const void *context, uint32_t left, uint32_t right)
{
    const wn_mesh_bake *a = (const wn_mesh_bake *)context + left;
    const wn_mesh_bake *b = (const wn_mesh_bake *)context + right;
    bool same = first_twin(a) == first_twin(b);
    for (uint32_t s = 0; same && s < a->source_count; s++) {
        same = a->sources[s].part->material == b->sources[s].part->material;
    }
    return same;
}

uint32_t *wn_find_originals(wn_arena *arena, wn_mesh_bake *meshes, uint32_t count)
{
    const uint32_t *twins =
        wn_find_firsts(arena, (wn_items){meshes, count, 1, hash_shape, same_shape});
    for (uint32_t m = 0; twins && m < count; m++) {
        meshes[m].twin = twins[m] < m ? &meshes[twins[m]] : NULL;
    }
    return wn_find_firsts(arena, (wn_items){meshes, count, WN_GRAIN, hash_mesh, same_mesh});
}

/* Runs and patches are copied, since each gets a place of its own in the asset. What they point to
 * stays the twin's. Returns how many there are. */
static uint32_t borrow_runs(wn_arena *arena, const wn_run *from, uint32_t count, wn_run **out)
{
    *out = wn_take(arena, count, sizeof **out);
    for (uint32_t r = 0; r < count; r++) {
        wn_patch *patches = wn_take(arena, from[r].patch_count, sizeof *patches);
        if (!*out || !patches) {
            return r;
        }
        for (uint32_t p = 0; p < from[r].patch_count; p++) {
            patches[p] = from[r].patches[p];
            patches[p].memory = (wn_arena){0};
        }
        (*out)[r] = from[r];
        (*out)[r].memory = (wn_arena){0};
        (*out)[r].patches = patches;
    }
    return count;
}

bool wn_borrow_from_twin(wn_mesh_bake *mesh)
{
    const wn_mesh_bake *twin = mesh->twin;
    for (uint32_t s = 0; s < mesh->source_count; s++) {
        mesh->sources[s].kept_vertex_count = twin->sources[s].kept_vertex_count;
    }
    memcpy(mesh->errors, twin->errors, sizeof mesh->errors);
    mesh->lod_count = twin->lod_count;
    mesh->fetch_order = twin->fetch_order;
    mesh->bounds = twin->bounds;
    mesh->radius = twin->radius;
    mesh->run_count = borrow_runs(&mesh->memory, twin->runs, twin->run_count, &mesh->runs);

    wn_hierarchy *h = &mesh->hierarchy;
    *h = twin->hierarchy;
    h->memory = (wn_arena){0};
    h->run_count = borrow_runs(&mesh->memory, h->runs, h->run_count, &h->runs);
    return wn_crew_ok(mesh->crew);
}
