#include "checks.h"

static const wn_bake_material MATERIALS[] = {
    {.colour = {1, 0, 0, 1}},
    {"leaf", {0, 1, 0, 0.5F}, WN_ASSET_DOUBLE_SIDED, WN_ALPHA_MASK, 0.25F},
};

static void identical_meshes_become_one(void **state)
{
    (void)state;
    torus *t = torus_create(8);
    torus *loose = loose_torus(8);
    torus *dented = torus_create(8);
    dented->vertices[40].uv[1] += 0.001F;
    wn_bake_part repainted = t->part;
    repainted.material = 1;
    const wn_bake_lod lods[] = {{0, &repainted, 1}, {.part_count = 0}};
    const wn_bake_mesh meshes[] = {t->mesh,       dented->mesh,  loose->mesh,
                                   {&lods[0], 1}, {&lods[1], 1}, dented->mesh};
    const uint32_t expected[6] = {0, 1, 0, 2, 3, 1};
    uint32_t got[6];
    wn_asset_instance instances[6];
    for (uint32_t i = 0; i < 6; i++) {
        instances[i] = (wn_asset_instance){{{{1, 0, 0, (float)i}}}, i, WN_ASSET_NONE};
    }
    wn_bake_desc desc = t->desc;
    desc.meshes = meshes;
    desc.instances = instances;
    desc.mesh_count = desc.instance_count = 6;
    desc.materials = MATERIALS;
    desc.material_count = 2;
    desc.mesh_indices = got;

    const baked b = bake(&desc);
    assert_int_equal(b.file->mesh_count, 4);
    assert_memory_equal(got, expected, sizeof expected);
    for (uint32_t i = 0; i < 6; i++) {
        instances[i].mesh = expected[i];
    }
    assert_memory_equal(b.file->instances, instances, sizeof instances);
    const wn_asset_lod *finest = &b.file->lods[b.file->meshes[2].first_lod];
    assert_int_equal(b.file->parts[finest->first_part].material, 1);
    assert_int_equal(b.file->lods[b.file->meshes[3].first_lod].part_count, 0);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
    torus_destroy(loose);
    torus_destroy(dented);
}

static void meshes_that_differ_in_material_share_their_vertices(void **state)
{
    (void)state;
    torus *t = torus_create(24);
    wn_bake_part repainted = t->part;
    repainted.material = 1;
    wn_bake_desc desc = t->desc;
    desc.meshes = (wn_bake_mesh[]){t->mesh, {&(wn_bake_lod){0, &repainted, 1}, 1}};
    desc.mesh_count = desc.material_count = 2;
    desc.materials = MATERIALS;

    const baked one = bake(&t->desc);
    const baked both = bake(&desc);
    assert_int_equal(both.file->vertex_count, one.file->vertex_count);
    assert_int_equal(both.file->hierarchy_count, 2);
    assert_int_equal(both.file->lod_count, 2 * one.file->lod_count);
    for (uint32_t l = 0; l < one.file->lod_count; l++) {
        const wn_asset_lod *lod = &both.file->lods[one.file->lod_count + l];
        const wn_asset_part *part = &both.file->parts[lod->first_part];
        const wn_asset_part *alone = &one.file->parts[l];
        assert_true(lod->error == one.file->lods[l].error);
        assert_int_equal(part->material, 1);
        assert_int_equal(part->index_count, alone->index_count);
        for (uint32_t i = 0; i < part->index_count; i++) {
            assert_memory_equal(vertex_of(both, part, index_of(both, part, i)),
                                vertex_of(one, alone, index_of(one, alone, i)),
                                sizeof *t->vertices);
        }
    }
    wn_asset_destroy(both.asset);
    wn_asset_destroy(one.asset);
    torus_destroy(t);
}

static void materials_nodes_and_cameras_are_kept(void **state)
{
    (void)state;
    torus *t = torus_create(4);
    const wn_bake_node nodes[] = {{NULL, WN_ASSET_IGNORES_SHADOWS}, {"\xC3\xA9rable", 0}, {"", 0}};
    const wn_asset_camera camera = {.position = {1, 2, 3}, .y_fov = 1, .z_near = 1, .z_far = 9};
    t->desc.materials = MATERIALS;
    t->desc.material_count = 2;
    t->desc.nodes = nodes;
    t->desc.node_count = 3;
    t->desc.cameras = &camera;
    t->desc.camera_count = 1;

    const baked b = bake(&t->desc);
    const wn_asset_material *leaf = &b.file->materials[1];
    assert_null(wn_asset_name(b.asset, b.file->materials[0].name));
    assert_string_equal(wn_asset_name(b.asset, leaf->name), "leaf");
    const wn_asset_material expected = {
        {0, 1, 0, 0.5F}, leaf->name, WN_ASSET_DOUBLE_SIDED, WN_ALPHA_MASK, 0.25F};
    assert_memory_equal(leaf, &expected, sizeof expected);
    assert_null(wn_asset_name(b.asset, b.file->nodes[0].name));
    assert_int_equal(b.file->nodes[0].flags, WN_ASSET_IGNORES_SHADOWS);
    assert_string_equal(wn_asset_name(b.asset, b.file->nodes[1].name), nodes[1].name);
    assert_string_equal(wn_asset_name(b.asset, b.file->nodes[2].name), "");
    assert_memory_equal(b.file->cameras, &camera, sizeof camera);
    assert_memory_equal(b.file->attributes, t->desc.attributes, 3 * sizeof(wn_attribute));
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

int main(void)
{
    const struct CMUnitTest scene[] = {
        cmocka_unit_test(identical_meshes_become_one),
        cmocka_unit_test(meshes_that_differ_in_material_share_their_vertices),
        cmocka_unit_test(materials_nodes_and_cameras_are_kept),
    };
    return cmocka_run_group_tests(scene, NULL, NULL);
}
