/* Meshes are identical when they draw the same bytes in the same order and the same materials,
 * however their vertices are numbered. */
#include "bake/firsts.h"
#include "bake/mesh.h"

static uint32_t hash_mesh(const void *context, uint32_t number)
{
    const wn_mesh_bake *mesh = (const wn_mesh_bake *)context + number;
    uint32_t hash = wn_hash_bytes(0, mesh->errors, sizeof mesh->errors);
    for (uint32_t s = 0; s < mesh->source_count; s++) {
        hash = wn_hash_word(hash, mesh->sources[s].hash);
        hash = wn_hash_word(hash, mesh->sources[s].part->material);
    }
    return hash;
}

static bool same_source(const wn_mesh_bake *mesh, const wn_source *left, const wn_source *right)
{
    const wn_bake_part *a = left->part;
    const wn_bake_part *b = right->part;
    bool same = left->hash == right->hash && left->lod == right->lod &&
                a->material == b->material && a->index_count == b->index_count;
    for (uint32_t corner = 0; same && corner < a->index_count; corner++) {
        same = memcmp(wn_part_vertex(mesh, a, wn_part_index(a, corner)),
                      wn_part_vertex(mesh, b, wn_part_index(b, corner)), mesh->layout->stride) == 0;
    }
    return same;
}

static bool same_mesh(const void *context, uint32_t left, uint32_t right)
{
    const wn_mesh_bake *a = (const wn_mesh_bake *)context + left;
    const wn_mesh_bake *b = (const wn_mesh_bake *)context + right;
    bool same = hash_mesh(context, left) == hash_mesh(context, right) &&
                a->lod_count == b->lod_count && a->source_count == b->source_count;
    for (uint32_t l = 0; same && l < a->lod_count; l++) {
        same = a->errors[l] == b->errors[l];
    }
    for (uint32_t s = 0; same && s < a->source_count; s++) {
        same = same_source(a, &a->sources[s], &b->sources[s]);
    }
    return same;
}

uint32_t *wn_find_originals(wn_arena *arena, const wn_mesh_bake *meshes, uint32_t count)
{
    return wn_find_firsts(arena, (wn_items){meshes, count, 1, hash_mesh, same_mesh});
}
