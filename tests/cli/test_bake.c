/* winnow bake, and its files as the input of the other commands. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <winnow/asset_file.h>

#define BAKE(...) json_decref(REPORT("bake", __VA_ARGS__))

static void write_scene(void)
{
    const quad quads[] = {
        {"wall", {0, 0, -10}, .half_size = 4, .ignores_shadows = true},
        {"hidden", {0, 0, -20}, .half_size = 1},
        {"back", {7, 0, -10}, .double_sided = true, .turned_away = true},
        {"mirrored", {-7, 0, -10}, .mirrored = true},
        {"behind", {0, 0, 10}, .half_size = 1},
    };
    write_quads(quads, COUNT_OF(quads));
}

static json_int_t integer(const json_t *object, const char *key)
{
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

/* Leaves the baked file's outputs at each cull level. */
static void assert_renders_alike(const char *source, const char *baked, const char *camera)
{
    RENDER(source, "--camera", camera, "--size", "96x64", "--lod-error", "0", "--depth",
           "source.pfm", "-o", "source.png", "--drawn", "source.txt");
    assert_culling_keeps_depth(ARGUMENTS(baked, "--camera", camera, "--size", "96x64"));
    assert_true(files_equal("source.pfm", "occlusion.pfm"));
    assert_true(files_equal("source.txt", "occlusion.txt"));
    assert_true(share_differing("source.png", "occlusion.png") <= TIED_SHARE);
}

static void a_baked_scene_looks_like_its_source(void **state)
{
    (void)state;
    write_scene();
    BAKE("quads.gltf", "-o", "QUADS.WNW");
    assert_same_scene("quads.gltf", "QUADS.WNW");
    assert_renders_alike("quads.gltf", "QUADS.WNW", "1");
    assert_renders_alike("quads.gltf", "QUADS.WNW", "2");
}

/* Never bake that file again: users have others like it. */
static void a_released_file_looks_like_its_source(void **state)
{
    (void)state;
    const char *source = WINNOW_CASES "/mirrored-pair.gltf";
    const char *released = WINNOW_RELEASED "/mirrored-pair-1.wnw";
    assert_same_scene(source, released);
    assert_renders_alike(source, released, "0");
}

static void both_index_sizes_draw_from_one_file(void **state)
{
    (void)state;
    const counts drawn = assert_culling_keeps_depth(
        ARGUMENTS(WINNOW_RELEASED "/every-section-1.wnw", "--size", "96x64"));
    assert_int_equal(drawn.triangles_drawn, 3);
    assert_file_holds("occlusion.txt", "left\nright\n");
}

/* The released file with every position rounded to whole numbers, of either type. */
static void write_whole_positions(const char *path, wn_component_type type)
{
    wn_asset *released;
    assert_int_equal(wn_asset_open_file(WINNOW_RELEASED "/mirrored-pair-1.wnw", NULL, &released),
                     WN_OK);
    wn_asset_contents file = *wn_asset_get_contents(released);
    union {
        float floats[3];
        int16_t shorts[3];
    } *vertices = calloc(file.vertex_count, sizeof *vertices);
    for (size_t i = 0; i < 3 * (size_t)file.vertex_count; i++) {
        const float *from = (const float *)file.vertices + i / 3 * file.vertex_stride / 4;
        const int16_t whole = (int16_t)from[i % 3];
        if (type == WN_COMPONENT_FLOAT32) {
            vertices[i / 3].floats[i % 3] = whole;
        } else {
            vertices[i / 3].shorts[i % 3] = whole;
        }
    }
    file.attributes = &(wn_attribute){WN_SEMANTIC_POSITION, 0, type, 3, 0};
    file.attribute_count = 1;
    file.vertices = vertices;
    file.vertex_stride = sizeof *vertices;
    wn_asset *asset;
    assert_int_equal(wn_asset_create(&file, NULL, &asset), WN_OK);
    write_file(path, wn_asset_data(asset), wn_asset_size(asset));
    wn_asset_destroy(asset);
    wn_asset_destroy(released);
    free(vertices);
}

static void integer_positions_look_like_floats(void **state)
{
    (void)state;
    write_whole_positions("floats.wnw", WN_COMPONENT_FLOAT32);
    write_whole_positions("shorts.wnw", WN_COMPONENT_SINT16);
    assert_same_scene("floats.wnw", "shorts.wnw");
    assert_renders_alike("floats.wnw", "shorts.wnw", "0");
}

static void attributes_and_materials_are_kept(void **state)
{
    (void)state;
    static const char gltf[] = JSON({
        "asset" : {"version" : "2.0"},
        "scenes" : [ {"nodes" : [0]} ],
        "nodes" : [ {"mesh" : 0} ],
        "meshes" : [
            {"primitives" : [ {"attributes" : {"POSITION" : 0, "TEXCOORD_0" : 1}, "material" : 0} ]}
        ],
        "materials" : [ {"name" : "leaf", "alphaMode" : "MASK", "alphaCutoff" : 0.25} ],
        "accessors" : [
            {"bufferView" : 0, "componentType" : 5126, "count" : 3, "type" : "VEC3"},
            {"bufferView" : 1, "componentType" : 5126, "count" : 3, "type" : "VEC2"}
        ],
        "bufferViews" : [
            {"buffer" : 0, "byteLength" : 36}, {"buffer" : 0, "byteOffset" : 36, "byteLength" : 24}
        ],
        "buffers" : [ {"uri" : "leaf.bin", "byteLength" : 60} ]
    });
    /* Three positions, then their UVs, which are (x + 5, y + 7). */
    const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 7, 6, 7, 5, 8};
    write_file("leaf.gltf", gltf, strlen(gltf));
    write_file("leaf.bin", data, sizeof data);
    BAKE("leaf.gltf", "-o", "leaf.wnw", "--depfile", "leaf.d");
    assert_file_holds("leaf.d", "leaf.wnw: \\\n  leaf.gltf \\\n  leaf.bin\n");

    wn_asset *asset;
    assert_int_equal(wn_asset_open_file("leaf.wnw", NULL, &asset), WN_OK);
    const wn_asset_contents *file = wn_asset_get_contents(asset);
    assert_string_equal(wn_asset_name(asset, file->materials[0].name), "leaf");
    assert_true(file->materials[0].alpha_mode == WN_ALPHA_MASK &&
                file->materials[0].alpha_cutoff == 0.25F);
    assert_int_equal(wn_asset_find_attribute(asset, WN_SEMANTIC_UV, 0)->offset, 12);
    assert_true(file->vertex_count == 3 && file->vertex_stride == 20);
    const float(*vertices)[5] = (const float(*)[5])file->vertices;
    for (int i = 0; i < 3; i++) {
        assert_true(vertices[i][3] == vertices[i][0] + 5 && vertices[i][4] == vertices[i][1] + 7);
    }
    wn_asset_destroy(asset);

    const run onto_buffer = WINNOW("bake", "leaf.gltf", "-o", "leaf.bin");
    assert_refused(&onto_buffer, 1, "would overwrite the input");
}

/* Node 1 is a square with a triangle for its coarser level, and node 2 is that triangle. */
static void write_lods(const char *scene_nodes)
{
    static const char format[] = "{\"scenes\": [{\"nodes\": [%s]}], %s";
    static const char rest[] = JSON({
        "asset" : {"version" : "2.0"},
        "nodes" : [
            {"mesh" : 0}, {"mesh" : 1, "extensions" : {"MSFT_lod" : {"ids" : [0]}}}, {"mesh" : 0}
        ],
        "meshes" : [
            {"primitives" : [ {"attributes" : {"POSITION" : 0}} ]},
            {"primitives" : [ {"attributes" : {"POSITION" : 1}} ]}
        ],
        "accessors" : [
            {"bufferView" : 0, "componentType" : 5126, "count" : 3, "type" : "VEC3"},
            {"bufferView" : 0, "componentType" : 5126, "count" : 6, "type" : "VEC3"}
        ],
        "bufferViews" : [ {"buffer" : 0, "byteLength" : 72} ],
        "buffers" : [ {"uri" : "lods.bin", "byteLength" : 72} ]
    });
    const float square[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0};
    char gltf[1024];
    (void)snprintf(gltf, sizeof gltf, format, scene_nodes, &rest[1]);
    write_file("lods.gltf", gltf, strlen(gltf));
    write_file("lods.bin", square, sizeof square);
}

static void options_shape_the_file_and_threads_do_not(void **state)
{
    (void)state;
    BAKE("forest:50", "-o", "one.wnw", "--threads", "1");
    BAKE("forest:50", "-o", "three.wnw", "--threads", "3");
    assert_true(files_equal("one.wnw", "three.wnw"));

    json_t *usual = REPORT("info", "one.wnw");
    json_t *small = REPORT("bake", "forest:50", "-o", "small.wnw", "--meshlet-triangles", "8");
    assert_true(integer(small, "meshlets") > integer(usual, "meshlets"));
    assert_true(json_real_value(json_object_get(small, "meshlet_triangles")) <= 8);
    assert_true(json_array_size(json_object_get(usual, "lods")) > 1);

    size_t size;
    free(read_file("one.wnw", &size));
    assert_int_equal(integer(json_object_get(usual, "bytes"), "file"), size);
    json_decref(usual);
    json_decref(small);

    const counts coarse = RENDER("one.wnw", "--size", "96x64", "--cull", "none");
    assert_in_range(coarse.triangles_drawn, 1, coarse.triangles - 1);
}

static void write_hills(void)
{
    enum { SIDE = 65 };
    FILE *file = fopen("hills.obj", "w");
    assert_non_null(file);
    for (int v = 0; v < SIDE * SIDE; v++) {
        const int x = v % SIDE;
        const int z = v / SIDE;
        (void)fprintf(file, "v %d %f %d\n", x, 2 * sin(0.3 * x) * sin(0.2 * z), z);
        if (x > 0 && z > 0) {
            (void)fprintf(file, "f %d %d %d %d\n", v + 1, v + 1 - SIDE, v - SIDE, v);
        }
    }
    assert_int_equal(fclose(file), 0);
}

static void a_dense_mesh_is_drawn_by_its_hierarchy_unless_told_not_to(void **state)
{
    (void)state;
    write_hills();
    json_t *with = REPORT("bake", "hills.obj", "-o", "with.wnw");
    json_t *without = REPORT("bake", "hills.obj", "-o", "without.wnw", "--no-hierarchy");
    assert_true(integer(json_object_get(with, "hierarchies"), "groups") > 0);
    assert_int_equal(integer(json_array_get(json_object_get(with, "lods"), 0), "continuous"), 1);
    assert_int_equal(integer(json_object_get(without, "hierarchies"), "meshes"), 0);
    json_decref(with);
    json_decref(without);

#define FROM_A_CORNER "--size", "96x64", "--cull", "none", "--eye", "1,2,1", "--target", "64,0,64"
    const counts cut = RENDER("with.wnw", FROM_A_CORNER);
    const counts whole = RENDER("without.wnw", FROM_A_CORNER);
#undef FROM_A_CORNER
    assert_int_equal(whole.triangles_drawn, whole.triangles);
    assert_in_range(cut.triangles_drawn, 1, whole.triangles - 1);
}

static void a_full_disk_leaves_the_older_file(void **state)
{
    (void)state;
    write_scene();
    write_file("quads.wnw", "older", 5);
    const size_t before = count_files();
    const run r = run_limited(ARGUMENTS("bake", "quads.gltf", "-o", "quads.wnw"), 512);
    assert_refused(&r, 1, "cannot write quads.wnw");
    assert_file_holds("quads.wnw", "older");
    assert_int_equal(count_files(), before);
}

static void wrong_usage_writes_nothing(void **state)
{
    (void)state;
    write_scene();
    assert_int_equal(symlink("quads.gltf", "link.wnw"), 0);
    const size_t before = count_files();
    const struct {
        const char *const *arguments;
        const char *cause;
    } cases[] = {
        {ARGUMENTS("bake", "quads.gltf"), "needs -o"},
        {ARGUMENTS("bake", "quads.gltf", "-o", "link.wnw"), "would overwrite the input"},
        {ARGUMENTS("bake", "a.wnw", "-o", "b.wnw"), "baked already"},
        {ARGUMENTS("bake", "quads.gltf", "-o", "a.wnw", "--depfile", "./a.wnw"), "same file"},
        {ARGUMENTS("bake", "quads.gltf", "-o", "a.wnw", "--meshlet-vertices", "257"), "3 to 256"},
        {ARGUMENTS("bake", "quads.gltf", "-o", "a.wnw", "--lods", "9"), "1 to 8"},
        {ARGUMENTS("bake", "quads.gltf", "-o", "a.wnw", "--lod-ratio", "0.9"), "at most 0.8"},
        {ARGUMENTS("render", "a.wnw", "-o", "a.wnw"), "same file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const run r = run_limited(cases[i].arguments, 0);
        assert_refused(&r, 2, cases[i].cause);
    }
    assert_int_equal(count_files(), before);
}

static void assert_bytes_refused(const char *bytes, size_t size, const char *cause)
{
    write_file("bad.wnw", bytes, size);
    const run counted = WINNOW("info", "bad.wnw");
    assert_refused(&counted, 1, cause);
    const run rendered = WINNOW("render", "bad.wnw");
    assert_refused(&rendered, 1, cause);
}

static void a_spoilt_file_is_refused_with_the_reason(void **state)
{
    (void)state;
    size_t size;
    char *bytes = read_file(WINNOW_RELEASED "/mirrored-pair-1.wnw", &size);
    assert_bytes_refused(bytes, size - 1, "bad.wnw: the file is truncated");
    assert_bytes_refused(bytes, 0, "empty");
    bytes[size / 2] ^= 1;
    assert_bytes_refused(bytes, size, "checksum");
    bytes[offsetof(wn_asset_header, version)] = WN_ASSET_VERSION + 1;
    assert_bytes_refused(bytes, size, "newer");
    free(bytes);
}

static void a_stand_in_is_a_mesh_only_if_it_is_placed(void **state)
{
    (void)state;
    const char *const scenes[] = {"1", "1, 2"};
    for (uint32_t i = 0; i < COUNT_OF(scenes); i++) {
        write_lods(scenes[i]);
        BAKE("lods.gltf", "-o", "lods.wnw");
        wn_asset *asset;
        assert_int_equal(wn_asset_open_file("lods.wnw", NULL, &asset), WN_OK);
        const wn_asset_contents *file = wn_asset_get_contents(asset);
        assert_int_equal(file->mesh_count, i + 1);
        assert_int_equal(file->meshes[file->instances[0].mesh].lod_count, 2);
        wn_asset_destroy(asset);
    }
}

static void no_output_replaces_a_buffer_of_the_input(void **state)
{
    (void)state;
    write_lods("1");
    assert_int_equal(link("lods.bin", "original"), 0);
    const char *const *const commands[] = {
        ARGUMENTS("bake", "lods.gltf", "-o", "a.wnw", "--depfile", "lods.bin"),
        ARGUMENTS("render", "lods.gltf", "-o", "./lods.bin"),
        ARGUMENTS("render", "lods.gltf", "--depth", "lods.bin"),
        ARGUMENTS("render", "lods.gltf", "--drawn", "lods.bin")};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const run r = run_limited(commands[i], 0);
        assert_refused(&r, 1, "would overwrite the input lods.bin");
        assert_true(files_equal("lods.bin", "original"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_baked_scene_looks_like_its_source),
        SCRATCH_TEST(a_released_file_looks_like_its_source),
        SCRATCH_TEST(both_index_sizes_draw_from_one_file),
        SCRATCH_TEST(integer_positions_look_like_floats),
        SCRATCH_TEST(attributes_and_materials_are_kept),
        SCRATCH_TEST(options_shape_the_file_and_threads_do_not),
        SCRATCH_TEST(a_dense_mesh_is_drawn_by_its_hierarchy_unless_told_not_to),
        SCRATCH_TEST(a_full_disk_leaves_the_older_file),
        SCRATCH_TEST(wrong_usage_writes_nothing),
        SCRATCH_TEST(a_spoilt_file_is_refused_with_the_reason),
        SCRATCH_TEST(a_stand_in_is_a_mesh_only_if_it_is_placed),
        SCRATCH_TEST(no_output_replaces_a_buffer_of_the_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
