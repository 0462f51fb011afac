#include "grain/baked.h"

#include <stdio.h>

static void destroy_asset(void *asset)
{
    wn_asset_destroy(asset);
}

const wn_asset *bake_for_stage(fixture *f, wn_bake_desc desc)
{
    static const wn_attribute position = {WN_SEMANTIC_POSITION, .components = 3};
    static const wn_bake_material materials[STAGE_BATCHES] = {
        [BATCH_TWO_SIDED] = {.flags = WN_ASSET_DOUBLE_SIDED},
        [BATCH_GLASS] = {.flags = WN_ASSET_DOUBLE_SIDED, .alpha_mode = WN_ALPHA_BLEND}};
    desc.attributes = &position;
    desc.attribute_count = 1;
    desc.materials = materials;
    desc.material_count = LENGTH(materials);
    desc.options.max_lods = desc.options.max_lods > 0 ? desc.options.max_lods : 1;
    desc.logger = log_into(&f->log);
    wn_asset *asset = NULL;
    assert_ok(wn_bake(&desc, &asset));
    fixture_defer(f, destroy_asset, asset);
    return asset;
}

static wn_load_desc stage_load_desc(const fixture *f)
{
    return (wn_load_desc){.blended_no_depth_write = true,
                          .mesh_tasks = wn_context_features(f->context) & WN_FEATURE_MESH_SHADER};
}

static void destroy_loaded(void *loaded)
{
    wn_loaded_asset_destroy(loaded);
}

stage *stage_with_asset(fixture *f, const wn_asset *asset)
{
    stage *s = stage_create_empty(f);
    const wn_load_desc desc = stage_load_desc(f);
    wn_loaded_asset *loaded = NULL;
    assert_ok(wn_cmd_load_asset(fixture_cmd(f), s->world->scene, asset, &desc, &loaded));
    fixture_defer(f, destroy_loaded, loaded);
    stage_set_vertices(s, loaded->vertices, loaded->layout.slots[0].stride);
    for (uint32_t i = 0; i < loaded->mesh_count; i++) {
        world_note_mesh(s->world, loaded->meshes[i], &(wn_mesh_desc){0});
    }
    return s;
}

static wn_bake_part part_of(const model *m, const model_part *part)
{
    const bool two_sided = m->materials[part->material].double_sided;
    return (wn_bake_part){.vertices = m->vertices + part->base_vertex,
                          .vertex_count = m->vertex_count - part->base_vertex,
                          .indices = m->indices + part->first_index,
                          .index_count = part->index_count,
                          .material = two_sided ? BATCH_TWO_SIDED : BATCH_SOLID};
}

/* `mesh_indices` is as in wn_bake_desc. */
static const wn_asset *bake_model(fixture *f, const model *m, uint32_t *mesh_indices)
{
    wn_bake_part *parts = fixture_allocate(f, m->part_count, sizeof *parts);
    for (uint32_t i = 0; i < m->part_count; i++) {
        parts[i] = part_of(m, &m->parts[i]);
    }
    wn_bake_lod *lods = fixture_allocate(f, m->mesh_count, sizeof *lods);
    wn_bake_mesh *meshes = fixture_allocate(f, m->mesh_count, sizeof *meshes);
    for (uint32_t i = 0; i < m->mesh_count; i++) {
        const model_lod *finest = m->meshes[i].lods;
        lods[i] = (wn_bake_lod){0, parts + finest->first_part, finest->part_count};
        meshes[i] = (wn_bake_mesh){&lods[i], 1};
    }
    return bake_for_stage(f, (wn_bake_desc){.vertex_stride = sizeof *m->vertices,
                                            .meshes = meshes,
                                            .mesh_count = m->mesh_count,
                                            .mesh_indices = mesh_indices});
}

static void free_model(void *m)
{
    model_free(m);
}

stage *stage_with_model(fixture *f, const char *folder, const char *name, const model **out)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    model *m = fixture_allocate(f, 1, sizeof *m);
    failure why;
    if (!model_load(path, m, &why)) {
        fail_msg("%s: %s", path, why.message);
    }
    fixture_defer(f, free_model, m);
    uint32_t *mesh_indices = fixture_allocate(f, m->mesh_count, sizeof *mesh_indices);
    stage *s = stage_with_asset(f, bake_model(f, m, mesh_indices));
    for (const model_instance *in = m->instances; in < m->instances + m->instance_count; in++) {
        world_place(s->world, s->world->meshes[mesh_indices[in->mesh]]->id, in->transform);
    }
    *out = m;
    return s;
}
