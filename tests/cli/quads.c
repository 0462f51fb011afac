#include "harness.h"

#include <math.h>

/* clang-format off */
static const char *const without_nodes = JSON({
    "asset": {"version": "2.0"},
    "cameras": [
        {"type": "perspective", "perspective": {"yfov": 1.5707963268, "znear": 0.1, "zfar": 100}},
        {"type": "perspective", "perspective": {"yfov": 1.5707963268, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 10, "ymag": 10, "znear": 0, "zfar": 100}}],
    "materials": [
        {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}},
        {"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}, "doubleSided": true}],
    "meshes": [
        {"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
        {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
                   "min": [-1, -1, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 72}],
    "buffers": [{"uri": "quads.bin", "byteLength": 72}]
});
/* clang-format on */

static json_t *quad_node(const quad *q)
{
    const double *at = q->position;
    const double size = q->half_size > 0 ? q->half_size : 1;
    const double pitch = (q->turned_away ? M_PI : 0) - (q->level ? M_PI / 2 : 0);
    /* clang-format off */
    return json_pack("{ss si s[fff] s[fiif] s[fff] s{sb}}",
        "name", q->name,
        "mesh", q->double_sided,
        "translation", at[0], at[1], at[2],
        "rotation", sin(pitch / 2), 0, 0, cos(pitch / 2),
        "scale", q->mirrored ? -size : size, size, size,
        "extras", "receiveShadows", !q->ignores_shadows);
    /* clang-format on */
}

static void save(json_t *gltf)
{
    assert_int_equal(json_dump_file(gltf, "quads.gltf", 0), 0);
    json_decref(gltf);
}

void write_quads(const quad *quads, size_t count)
{
    static const float corners[6][3] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0},
                                        {-1, -1, 0}, {1, 1, 0},  {-1, 1, 0}};
    write_file("quads.bin", corners, sizeof corners);

    json_t *gltf = json_loads(without_nodes, 0, NULL);
    json_t *nodes = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(gltf, "cameras")); i++) {
        json_array_append_new(nodes, json_pack("{si}", "camera", (int)i));
    }
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(nodes, quad_node(&quads[i]));
    }
    json_t *roots = json_array();
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_array_append_new(roots, json_integer((json_int_t)i));
    }
    json_object_set_new(gltf, "nodes", nodes);
    json_object_set_new(gltf, "scenes", json_pack("[{so}]", "nodes", roots));
    save(gltf);
}

void write_blended_quads(const quad *quads, size_t count)
{
    write_quads(quads, count);
    json_t *gltf = json_load_file("quads.gltf", 0, NULL);
    const json_t *materials = json_object_get(gltf, "materials");
    for (size_t i = 0; i < json_array_size(materials); i++) {
        json_t *material = json_array_get(materials, i);
        const json_t *surface = json_object_get(material, "pbrMetallicRoughness");
        json_array_set_new(json_object_get(surface, "baseColorFactor"), 3, json_real(0.5));
        json_object_set_new(material, "alphaMode", json_string("BLEND"));
    }
    save(gltf);
}

void replace_nodes(const char *json)
{
    json_t *gltf = json_load_file("quads.gltf", 0, NULL);
    assert_int_equal(json_object_set_new(gltf, "nodes", json_loads(json, 0, NULL)), 0);
    save(gltf);
}
