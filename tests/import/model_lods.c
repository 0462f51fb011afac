/* A model's LODs are the baker's, on the model's own vertices. */
#include "model_lods.h"

#include "import/builder.h"

#include <stdlib.h>
#include <string.h>
#include <winnow/bake.h>

static void note_refusal(void *user, wn_log_level level, const char *message)
{
    (void)level;
    builder *b = user;
    BUILDER_FAIL(b, "%s", message);
}

static void add_part(void *user, const wn_simplified_part *simplified)
{
    builder *b = user;
    model *m = b->model;
    model_mesh *mesh = &m->meshes[simplified->mesh];
    model_part part = m->parts[mesh->lods[0].first_part + simplified->part];
    part.first_index = m->index_count;
    part.index_count = simplified->index_count;
    uint32_t *indices = builder_add_indices(b, part.index_count);
    const uint32_t number = builder_add_part(b, part);
    if (b->failed) {
        mesh->lod_count = simplified->lod; /* A level with parts missing would have holes. */
        return;
    }
    memcpy(indices, simplified->indices, part.index_count * sizeof *indices);
    if (simplified->lod == mesh->lod_count) {
        mesh->lods[mesh->lod_count++] = (model_lod){simplified->error, number, 0};
    }
    mesh->lods[simplified->lod].part_count++;
}

static void add_part_unless_failed(void *user, const wn_simplified_part *simplified)
{
    if (!((const builder *)user)->failed) {
        add_part(user, simplified);
    }
}

static void add_lods(builder *b)
{
    const model *m = b->model;
    wn_bake_part *parts = builder_allocate(b, m->part_count, sizeof *parts);
    wn_bake_lod *lods = builder_allocate(b, m->mesh_count, sizeof *lods);
    wn_bake_mesh *meshes = builder_allocate(b, m->mesh_count, sizeof *meshes);
    for (uint32_t p = 0; !b->failed && p < m->part_count; p++) {
        const model_part *part = &m->parts[p];
        parts[p] = (wn_bake_part){.vertices = &m->vertices[part->base_vertex],
                                  .vertex_count = m->vertex_count - part->base_vertex,
                                  .indices = &m->indices[part->first_index],
                                  .index_count = part->index_count};
    }
    for (uint32_t i = 0; !b->failed && i < m->mesh_count; i++) {
        const model_lod *finest = &m->meshes[i].lods[0];
        if (m->meshes[i].lod_count == 1) {
            lods[i] = (wn_bake_lod){finest->error, &parts[finest->first_part], finest->part_count};
        }
        meshes[i] = (wn_bake_mesh){&lods[i], 1};
    }
    if (!b->failed) {
        const wn_bake_desc desc = {.attributes = MODEL_VERTEX_ATTRIBUTES,
                                   .attribute_count = COUNT_OF(MODEL_VERTEX_ATTRIBUTES),
                                   .vertex_stride = sizeof(model_vertex),
                                   .meshes = meshes,
                                   .mesh_count = m->mesh_count,
                                   .logger = {note_refusal, b}};
        wn_bake_lods(&desc, add_part_unless_failed, b);
    }
    free(parts);
    free(lods);
    free(meshes);
}

bool model_build_lods(model *m, failure *why)
{
    builder b = {.model = m, .why = why};
    add_lods(&b);
    return !b.failed;
}
