/* What valid glTF turns into. */
#include "document.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void assert_indices(const document *d, const uint32_t expected[6])
{
    model m = load(save_gltf(d));
    assert_int_equal(m.index_count, 6);
    assert_memory_equal(m.indices, expected, 6 * sizeof *expected);
    model_free(&m);
}

static void assert_is_the_square(const char *path)
{
    model m = load(path);
    assert_int_equal(m.instance_count, 1);
    assert_int_equal(triangles_of(&m, m.meshes[0].lods[0]), 2);
    assert_floats(corner_of(&m, m.parts[0], 2)->position, (float[]){1, 1, 0}, 3);
    assert_floats(corner_of(&m, m.parts[0], 5)->position, (float[]){0, 1, 0}, 3);
    model_free(&m);
}

static void containers_and_names_change_nothing(void **state)
{
    document *d = *state;
    assert_is_the_square(save_gltf(d));
    assert_false(rename(save_glb(d), "MODEL.GLB"));
    assert_is_the_square("MODEL.GLB");

    char text[1024] = "\xEF\xBB\xBF";
    write_file("bom.Gltf", text, 3 + json_dumpb(d->json, text + 3, sizeof text - 3, 0));
    assert_is_the_square("./bom.Gltf");

    write_file("café 100% é.bin", d->bytes, d->byte_count);
    set(d, "buffers/0/uri", "'caf%C3%A9%20100% é.bin'");
    assert_is_the_square(save_gltf(d));

    set(d, "buffers/0/uri",
        "'data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAACAPwAAgD8AAAAAAAAAAAAAgD8AAAAAAAABAAIAAAACAAMA'");
    assert_is_the_square(save_gltf(d));
}

static void what_is_not_geometry_does_not_matter(void **state)
{
    document *d = *state;
    set(d, "extensionsRequired", "['KHR_texture_basisu', 'KHR_materials_unlit']");
    set(d, "extensionsUsed", "['ACME_anything']");
    set(d, "buffers/1", "{'uri': 'missing.bin', 'byteLength': 4}");
    set(d, "meshes/0/primitives/1", "{'attributes': {'POSITION': 0}, 'mode': 1}");
    set(d, "meshes/1", "{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 0}]}");
    set(d, "nodes", "[{'mesh': 0, 'children': [1]}, {'mesh': 1}]");
    set(d, "meshes/0/primitives/0/attributes/JOINTS_0", "0");
    set(d, "meshes/0/primitives/0/targets", "[{'POSITION': 0}]");
    assert_is_the_square(save_gltf(d));

    model m = load("model.gltf");
    assert_string_equal(model_left_out(&m).text, "points, lines, skinning, morph targets");
    assert_int_equal(m.file_count, 2);
    assert_string_equal(m.files[0], "model.gltf");
    assert_string_equal(m.files[1], "data.bin");
    model_free(&m);
}

static void strips_and_fans_keep_their_winding(void **state)
{
    document *d = *state;
    set(d, "meshes/0/primitives/0", "{'attributes': {'POSITION': 0}, 'mode': 5}");
    assert_indices(d, (uint32_t[]){0, 1, 2, 1, 3, 2});
    set(d, "meshes/0/primitives/0/mode", "6");
    assert_indices(d, (uint32_t[]){1, 2, 0, 2, 3, 0});

    add_view(d, (uint8_t[]){3, 2, 1, 0}, 4);
    set(d, "accessors/1", "{'bufferView': 2, 'count': 4, 'componentType': 5121, 'type': 'SCALAR'}");
    set(d, "meshes/0/primitives/0/indices", "1");
    assert_indices(d, (uint32_t[]){2, 1, 3, 1, 0, 3});
}

static void quantized_attributes_may_be_interleaved(void **state)
{
    document *d = *state;
    const struct {
        int16_t position[4];
        int8_t normal[4];
    } vertices[4] = {{{-32768, 32767, 0}, {0, -128, 0}}};
    add_view(d, vertices, sizeof vertices);
    set(d, "bufferViews/2/byteStride", "12");
    set(d, "accessors/0", "{'bufferView': 2, 'count': 4, 'componentType': 5122, 'type': 'VEC3'}");
    set(d, "accessors/2",
        "{'bufferView': 2, 'byteOffset': 8, 'count': 4, 'componentType': 5120,"
        " 'normalized': true, 'type': 'VEC3'}");
    set(d, "meshes/0/primitives/0/attributes/NORMAL", "2");

    model m = load(save_gltf(d));
    assert_floats(m.vertices[0].position, (float[]){-32768, 32767, 0}, 3);
    assert_floats(m.vertices[0].normal, (float[]){0, -1, 0}, 3);
    assert_floats(m.vertices[1].position, (float[]){0, 0, 0}, 3);
    model_free(&m);

    set(d, "accessors/0/normalized", "true");
    m = load(save_gltf(d));
    assert_floats(m.vertices[0].position, (float[]){-1, 1, 0}, 3);
    model_free(&m);
}

static void sparse_elements_replace_a_view_or_zeros(void **state)
{
    document *d = *state;
    add_view(d, (uint8_t[]){2}, 1);
    add_view(d, (float[]){7, 8, 9}, 3 * sizeof(float));
    set(d, "accessors/0/sparse",
        "{'count': 1, 'indices': {'bufferView': 2, 'componentType': 5121},"
        " 'values': {'bufferView': 3}}");
    model m = load(save_gltf(d));
    assert_floats(m.vertices[1].position, (float[]){1, 0, 0}, 3);
    assert_floats(m.vertices[2].position, (float[]){7, 8, 9}, 3);
    model_free(&m);

    set(d, "accessors/0/bufferView", NULL);
    m = load(save_gltf(d));
    assert_floats(m.vertices[1].position, (float[]){0, 0, 0}, 3);
    assert_floats(m.vertices[2].position, (float[]){7, 8, 9}, 3);
    model_free(&m);
}

static void primitives_are_parts_with_materials(void **state)
{
    document *d = *state;
    set(d, "materials",
        "[{'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0, 0.25]}, 'doubleSided': true},"
        " {'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1]},"
        "  'name': 'leaf', 'alphaMode': 'MASK', 'alphaCutoff': 0.25},"
        " {'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}, {}]");
    set(d, "meshes/0/primitives/1", "{'attributes': {'POSITION': 0}, 'material': 0}");
    model m = load(save_gltf(d));
    assert_int_equal(m.meshes[0].lods[0].part_count, 2);
    assert_int_equal(m.vertex_count, 4);
    assert_int_equal(m.parts[0].material, 4);
    assert_int_equal(m.parts[1].material, 0);
    assert_int_equal(m.parts[1].index_count, 3);
    assert_floats(m.materials[0].colour, (float[]){1, 0.5F, 0, 0.25F}, 4);
    assert_true(m.materials[0].double_sided && !m.materials[1].double_sided);
    assert_string_equal(m.materials[1].name, "leaf");
    assert_true(m.materials[1].alpha == MODEL_MASKED && m.materials[1].alpha_cutoff == 0.25F);
    assert_true(m.materials[2].tint && !m.materials[3].tint); /* A stand-in for the texture. */
    assert_floats(m.materials[2].colour, (float[]){1, 1, 1, 1}, 4);
    assert_floats(m.materials[3].colour, (float[]){1, 1, 1, 1}, 4);
    model_free(&m);
}

static void attributes_exist_only_where_the_file_has_them(void **state)
{
    document *d = *state;
    add_view(d, (float[8]){0.25F, NAN}, 8 * sizeof(float));
    set(d, "accessors/2", "{'bufferView': 2, 'count': 4, 'componentType': 5126, 'type': 'VEC2'}");
    set(d, "meshes/0/primitives/1",
        "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 2, 'COLOR_0': 0}}");
    model m = load(save_gltf(d));
    assert_null(m.attributes[MODEL_TANGENT]);
    assert_int_equal(m.parts[0].attributes, 0);
    assert_int_equal(m.parts[1].attributes, 1 << MODEL_UV | 1 << MODEL_COLOUR);
    assert_int_equal(m.parts[1].base_vertex, 4);
    assert_floats(&m.attributes[MODEL_UV][8], (float[]){0.25F, 0}, 2);
    assert_floats(&m.attributes[MODEL_COLOUR][12], (float[]){1, 1, 1, 1, 0, 0, 0, 1, 1, 0, 0, 1},
                  12);
    model_free(&m);

    add_view(d, (int8_t[16]){127, 0, 0, -127}, 16);
    set(d, "accessors/3",
        "{'bufferView': 3, 'count': 4, 'componentType': 5120, 'normalized': true, 'type': 'VEC4'}");
    set(d, "meshes/0/primitives/0/attributes/TANGENT", "3");
    m = load(save_gltf(d));
    assert_floats(m.attributes[MODEL_TANGENT], (float[]){1, 0, 0, -1}, 4);
    model_free(&m);
}

static void an_authors_lods_become_levels(void **state)
{
    document *d = *state;
    add_view(d, (float[]){0, 0, 0, 3, 0, 0, 0, 1, 0}, 9 * sizeof(float));
    set(d, "accessors/2", "{'bufferView': 2, 'count': 3, 'componentType': 5126, 'type': 'VEC3'}");
    set(d, "meshes/1", "{'primitives': [{'attributes': {'POSITION': 2}}]}");
    set(d, "scenes", NULL);
    set(d, "nodes",
        "[{'mesh': 0, 'extensions': {'MSFT_lod': {'ids': [1]}},"
        "  'extras': {'MSFT_screencoverage': [0.01, 0]}}, {'mesh': 1}]");
    model m = load(save_gltf(d));
    assert_true(m.instance_count == 1 && m.meshes[0].lod_count == 2 && m.left_out == 0);
    assert_int_equal(triangles_of(&m, m.meshes[0].lods[1]), 1);
    assert_near(m.meshes[0].lods[1].error, sqrt(2) / 108, 1e-6);
    model_free(&m);

    set(d, "nodes/1/scale", "[2, 2, 2]");
    m = load(save_gltf(d));
    assert_true(m.meshes[0].lod_count == 1 && m.left_out == MODEL_SOME_LODS);
    model_free(&m);
}

static void the_default_scene_is_composed_in_double(void **state)
{
    document *d = *state;
    set(d, "scenes", "[{'nodes': [3]}, {'nodes': [2]}]");
    set(d, "scene", "1");
    set(d, "nodes",
        "[{'mesh': 0, 'rotation': [0, 0, 3, 3], 'scale': [2, -3, 4]},"
        " {'mesh': 0, 'name': 'two\\nlines', 'translation': [-1e9, 0, 0], 'children': [0]},"
        " {'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 1000000000.25,5,6,1], 'children': [1]},"
        " {'mesh': 0}]");
    model m = load(save_gltf(d));
    assert_int_equal(m.instance_count, 2);
    assert_string_equal(m.node_names[m.instances[0].node], "node 0");
    assert_string_equal(m.node_names[m.instances[1].node], "two lines");
    assert_floats(m.instances[0].transform.rows[0], (float[]){0, 3, 0, 0.25F}, 4);
    assert_floats(m.instances[0].transform.rows[1], (float[]){2, 0, 0, 5}, 4);
    assert_floats(m.instances[0].transform.rows[2], (float[]){0, 0, 4, 6}, 4);
    model_free(&m);
}

static void a_hierarchy_may_be_of_any_depth(void **state)
{
    enum { DEPTH = 100000 };
    document *d = *state;
    json_t *nodes = json_object_get(d->json, "nodes");
    for (int n = 0; n < DEPTH; n++) {
        json_array_append_new(nodes,
                              json_pack("{s[i] s[iii]}", "children", n, "translation", 1, 0, 0));
    }
    set(d, "scenes", NULL);
    model m = load(save_gltf(d));
    assert_near(m.instances[0].transform.rows[0][3], DEPTH, 0);
    model_free(&m);
}

static void gpu_instances_are_placed_within_their_node(void **state)
{
    document *d = *state;
    add_view(d, (int16_t[]){0, 0, 0, 32767, 0, 0, 32767, 0}, 8 * sizeof(int16_t));
    set(d, "accessors/0/count", "3");
    set(d, "accessors/1/count", "3");
    set(d, "accessors/2", "{'bufferView': 0, 'count': 2, 'componentType': 5126, 'type': 'VEC3'}");
    set(d, "accessors/3",
        "{'bufferView': 2, 'count': 2, 'componentType': 5122, 'normalized': true, 'type': 'VEC4'}");
    set(d, "nodes/0/scale", "[10, 10, 10]");
    set(d, "nodes/0/extensions",
        "{'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 2, 'ROTATION': 3}}}");
    model m = load(save_gltf(d));
    assert_int_equal(m.instance_count, 2);
    assert_int_equal(m.instances[1].node, 0);
    assert_floats(m.instances[0].transform.rows[0], (float[]){10, 0, 0, 0}, 4);
    assert_floats(m.instances[1].transform.rows[0], (float[]){-10, 0, 0, 10}, 4);
    model_free(&m);
}

static void cameras_keep_the_files_indices(void **state)
{
    document *d = *state;
    set(d, "cameras",
        "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.5}},"
        " {'type': 'perspective', 'perspective': {'yfov': 2, 'znear': 1}},"
        " {'type': 'orthographic', 'orthographic': {'xmag': 1, 'ymag': 3, 'znear': 0, 'zfar': "
        "9}}]");
    set(d, "nodes",
        "[{'mesh': 0, 'camera': 2, 'children': [1]},"
        " {'camera': 0, 'translation': [1000000000.25, 0, 0], 'rotation': [0, 1, 0, 1],"
        "  'scale': [2, 3, 4]}, {'camera': 1}]");
    model m = load(save_gltf(d));
    assert_int_equal(m.camera_count, 3);
    assert_string_equal(m.cameras[1].fault, "is not placed in the scene");
    model_camera first = m.cameras[0];
    model_camera third = m.cameras[2];
    assert_true(!first.fault && !third.fault);
    assert_true(!first.orthographic && first.y_fov == 1 && first.z_near == 0.5F);
    assert_true(isinf(first.z_far));
    assert_near(first.position[0], 1000000000.25, 0);
    assert_floats(first.axes[0], (float[]){0, 0, -1}, 3);
    assert_floats(first.axes[1], (float[]){0, 1, 0}, 3);
    assert_floats(first.axes[2], (float[]){1, 0, 0}, 3);
    assert_true(third.orthographic && third.half_height == 3 && third.z_far == 9);
    model_free(&m);
}

static void a_bad_lens_spoils_only_its_camera(void **state)
{
    static const struct {
        const char *path, *value, *fault;
    } rows[] = {{"cameras/0/perspective/zfar", "0", "needs a zfar beyond its znear"},
                {"cameras/0/perspective/znear", "'close'", "needs a znear above 0"},
                {"cameras/0/perspective/yfov", NULL, "needs a yfov between 0 and pi"},
                {"cameras/0/type", "'orthographic'", "needs a ymag other than 0"},
                {"cameras/0/type", NULL, "is neither perspective nor orthographic"}};
    document *d = *state;
    set(d, "nodes/0/camera", "0");
    for (size_t i = 0; i < LENGTH(rows); i++) {
        set(d, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
        set(d, rows[i].path, rows[i].value);
        model m = load(save_gltf(d));
        assert_string_equal(m.cameras[0].fault, rows[i].fault);
        model_free(&m);
    }
}

#define TRANSFORMED(fields) "{'extensions': {'KHR_texture_transform': {" fields "}}}"
#define SCALED TRANSFORMED("'offset': [1, 2], 'scale': [0.5, 0.25]")
#define BASE(texture) "'pbrMetallicRoughness': {'baseColorTexture': " texture "}"

static void a_materials_texture_transform_is_applied_to_its_uvs(void **state)
{
    static const struct {
        const char *material;
        float uv[2];
        bool disputed;
    } rows[] = {
        {"{" BASE(SCALED) ", 'normalTexture': " SCALED "}", {3, 4}, false},
        {"{" BASE(TRANSFORMED("'rotation': 1.57079632679, 'scale': [2, 1]")) "}", {8, -8}, false},
        {"{'extensions': {'KHR_materials_sheen': {'sheenColorTexture': " SCALED "}}}",
         {3, 4},
         false},
        {"{" BASE(TRANSFORMED("'texCoord': 1, 'scale': [9, 9]")) "}", {4, 8}, false},
        {"{" BASE(SCALED) ", 'occlusionTexture': {'texCoord': 1}}", {3, 4}, false},
        {"{'normalTexture': " TRANSFORMED("'scale': [9, 9]") ", " BASE(SCALED) "}", {3, 4}, true},
        {"{'normalTexture': " SCALED ", " BASE("{}") "}", {4, 8}, true},
        {"{'emissiveTexture': {}, 'normalTexture': " SCALED "}", {3, 4}, true}};
    document *d = *state;
    add_view(d, (float[8]){4, 8}, 8 * sizeof(float));
    set(d, "accessors/2", "{'bufferView': 2, 'count': 4, 'componentType': 5126, 'type': 'VEC2'}");
    for (size_t i = 0; i < LENGTH(rows); i++) {
        set(d, "materials", "[]");
        set(d, "materials/0", rows[i].material);
        set(d, "meshes/0/primitives",
            "[{'attributes': {'POSITION': 0, 'TEXCOORD_0': 2}, 'material': 0},"
            " {'attributes': {'POSITION': 0, 'TEXCOORD_0': 2}, 'material': 0},"
            " {'attributes': {'POSITION': 0, 'TEXCOORD_0': 2}}]");
        model m = load(save_gltf(d));
        const float *uvs = m.attributes[MODEL_UV];
        assert_floats(uvs, rows[i].uv, 2);
        assert_int_equal(m.parts[1].base_vertex, 0);
        assert_floats(&uvs[2 * (size_t)m.parts[2].base_vertex], (float[]){4, 8}, 2);
        assert_int_equal(m.left_out, rows[i].disputed ? MODEL_SOME_UV_TRANSFORMS : 0);
        model_free(&m);
    }
}

static void whatever_is_dropped_is_named(void **state)
{
    static const char *const rows[][3] = {
        {"meshes/0/primitives/0/attributes/COLOR_1", "0", "colour sets after the first"},
        {"meshes/0/primitives/0/attributes/TEXCOORD_2", "0", "UV sets after the first"},
        {"meshes/0/primitives/0/attributes/_FEATURE_ID_0", "0", "custom attributes"},
        {"nodes/0/extensions",
         "{'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 0, '_ID': 0}}}",
         "custom attributes"},
        {"scenes/1", "{'nodes': [1]}", "scenes other than the default"},
        {"scenes/1", "{'nodes': [0]}", ""},
        {"scenes/0/nodes/1", "1", "a camera's placements after the first"}};
    document *d = *state;
    for (size_t i = 0; i < LENGTH(rows); i++) {
        document_reset(d);
        set(d, "cameras", "[{}]");
        set(d, "nodes", "[{'mesh': 0, 'camera': 0}, {'mesh': 0, 'camera': 0}]");
        set(d, rows[i][0], rows[i][1]);
        model m = load(save_gltf(d));
        assert_string_equal(model_left_out(&m).text, rows[i][2]);
        model_free(&m);
    }
    const model_omissions all = model_left_out(&(model){.left_out = UINT32_MAX});
    assert_true(strlen(all.text) < sizeof all.text - 1);
}

static void quantized_uvs_are_restored_or_else_noted(void **state)
{
    document *d = *state;
    add_view(d, (uint16_t[8]){4, 8}, 8 * sizeof(uint16_t));
    set(d, "accessors/2", "{'bufferView': 2, 'count': 4, 'componentType': 5123, 'type': 'VEC2'}");
    set(d, "meshes/0/primitives/0/attributes/TEXCOORD_0", "2");
    set(d, "meshes/0/primitives/0/material", "0");
    set(d, "materials", "[{" BASE(SCALED) "}]");
    model m = load(save_gltf(d));
    assert_floats(m.attributes[MODEL_UV], (float[]){3, 4}, 2);
    assert_int_equal(m.left_out, 0);
    model_free(&m);

    set(d, "materials/0", "{}");
    m = load(save_gltf(d));
    assert_floats(m.attributes[MODEL_UV], (float[]){4, 8}, 2);
    assert_int_equal(m.left_out, MODEL_UV_SCALE);
    model_free(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(containers_and_names_change_nothing),
        DOCUMENT_TEST(what_is_not_geometry_does_not_matter),
        DOCUMENT_TEST(strips_and_fans_keep_their_winding),
        DOCUMENT_TEST(quantized_attributes_may_be_interleaved),
        DOCUMENT_TEST(sparse_elements_replace_a_view_or_zeros),
        DOCUMENT_TEST(primitives_are_parts_with_materials),
        DOCUMENT_TEST(attributes_exist_only_where_the_file_has_them),
        DOCUMENT_TEST(an_authors_lods_become_levels),
        DOCUMENT_TEST(the_default_scene_is_composed_in_double),
        DOCUMENT_TEST(a_hierarchy_may_be_of_any_depth),
        DOCUMENT_TEST(gpu_instances_are_placed_within_their_node),
        DOCUMENT_TEST(cameras_keep_the_files_indices),
        DOCUMENT_TEST(a_bad_lens_spoils_only_its_camera),
        DOCUMENT_TEST(a_materials_texture_transform_is_applied_to_its_uvs),
        DOCUMENT_TEST(whatever_is_dropped_is_named),
        DOCUMENT_TEST(quantized_uvs_are_restored_or_else_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
