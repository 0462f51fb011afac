#include "sample.h"

#include <math.h>

/* clang-format off */
#define SQUARE {{-1, -1, 0}, {1, 1, 0}}
#define AT(x, z) {{{1, 0, 0, x}, {0, 1, 0, 0}, {0, 0, 1, z}}}
#define UPRIGHT {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

const sample SAMPLE = {
    .attributes = {{WN_SEMANTIC_COLOUR, 0, WN_COMPONENT_UNORM8, 4, 0},
                   {WN_SEMANTIC_POSITION, 0, WN_COMPONENT_FLOAT32, 3, 4},
                   {WN_SEMANTIC_UV, 1, WN_COMPONENT_UNORM16, 2, 16}},
    .vertices = {{{1, 2, 3, 4}, {-1, -1, 0}, {0, 9}}, {{5, 6, 7, 8}, {1, -1, 0}, {1, 8}},
                 {{9, 8, 7, 6}, {1, 1, 0}, {2, 7}},   {{5, 4, 3, 2}, {-1, 1, 0}, {3, 6}},
                 {{1, 1, 1, 1}, {-1, -1, 0}, {4, 5}}, {{2, 2, 2, 2}, {1, -1, 0}, {5, 4}},
                 {{3, 3, 3, 3}, {0, 1, 0}, {6, 3}}},
    .indices_16 = {0, 1, 2, 2, 3, 0, 0, 1, 3},
    .indices_32 = {0, 1, 2},
    .meshlets = {{{0, 0, 0}, 1.5F, {0, 0, 1}, 0, 0, 0, 0, 3, 1},
                 {{0, 0, 0}, 1.5F, {0, 0, 1}, 0, 3, 3, 1, 3, 1},
                 {{0, 0, 0}, 1.5F, {0, 0, 0}, 1, 0, 6, 2, 3, 1}},
    .meshlet_vertices = {0, 1, 2, 0, 2, 3, 0, 1, 2},
    .meshlet_triangles = {0, 1, 2, 1, 2, 0, 0, 1, 2},
    .parts = {{0, 2, 0, 6, 0, 4, 0, 2}, {0, 2, 6, 3, 0, 4, 2, 0}, {1, 4, 0, 3, 4, 3, 2, 1}},
    .lods = {{SQUARE, 0, 0, 1}, {SQUARE, 1, 1, 1}, {SQUARE, 0, 2, 1}},
    .meshes = {{SQUARE, 1.5F, 0, 2}, {SQUARE, 1.5F, 2, 1}},
    .materials = {{{1, 0, 0, 1}, WN_ASSET_NONE, 0, WN_ALPHA_MASK, 0.5F},
                  {{0, 0, 1, 0.25F}, 0, WN_ASSET_DOUBLE_SIDED, WN_ALPHA_BLEND, 0}},
    .instances = {{AT(-2, -5), 0, 0}, {AT(2, -5), 1, 1}, {AT(0, 5), 0, WN_ASSET_NONE}},
    .nodes = {{6, 0}, {11, WN_ASSET_IGNORES_SHADOWS}},
    .cameras = {{{0, 0, 0}, UPRIGHT, WN_CAMERA_PERSPECTIVE, 1.5F, 0, 0.125F, INFINITY},
                {{0, 0, 1}, UPRIGHT, WN_CAMERA_ORTHOGRAPHIC, 0, 4, -1, 100},
                {.type = WN_CAMERA_UNUSABLE}},
    .names = "glass\0left\0right",
};
/* clang-format on */

wn_asset_contents sample_contents(const sample *s)
{
#define ARRAY(array, count) .array = s->array, .count = LENGTH(s->array)
    return (wn_asset_contents){ARRAY(attributes, attribute_count),
                               ARRAY(vertices, vertex_count),
                               ARRAY(indices_16, index_16_count),
                               ARRAY(indices_32, index_32_count),
                               ARRAY(meshlets, meshlet_count),
                               ARRAY(meshlet_vertices, meshlet_vertex_count),
                               ARRAY(parts, part_count),
                               ARRAY(lods, lod_count),
                               ARRAY(meshes, mesh_count),
                               ARRAY(materials, material_count),
                               ARRAY(instances, instance_count),
                               ARRAY(nodes, node_count),
                               ARRAY(cameras, camera_count),
                               ARRAY(names, names_size),
                               .meshlet_triangles = s->meshlet_triangles,
                               .meshlet_triangle_count = LENGTH(s->meshlet_triangles) / 3,
                               .vertex_stride = sizeof(sample_vertex)};
#undef ARRAY
}

wn_asset *sample_asset(const sample *s)
{
    const wn_asset_contents contents = sample_contents(s);
    wn_asset *asset = NULL;
    assert_ok(wn_asset_create(&contents, NULL, &asset));
    return asset;
}

void assert_contents_refused(const wn_asset_contents *contents, wn_result result, const char *words)
{
    static message_log messages;
    const wn_asset_desc desc = {.logger = log_into(&messages)};
    wn_asset *asset = NULL;
    assert_logged(&messages, wn_asset_create(contents, &desc, &asset), result, words);
    assert_null(asset);
}
