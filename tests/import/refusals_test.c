/* A bad file gets one line that names the cause. */
#include "document.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *path, *value, *cause;
} FAULTS[] = {
    {"asset", NULL, "not glTF"},
    {"asset/version", "'1.0'", "glTF 1.0 is not supported"},
    {"extensionsRequired", "['ACME_two\\nlines']", "ACME_two lines"},
    {"scene", "1", "scenes[1], but there are 1"},
    {"scenes/0/nodes", "[]", "no triangles"},
    {"nodes/0/mesh", "0.5", "not a whole number"},
    {"nodes/0/children", "[0]", "cycle"},
    {"nodes", "[{'mesh': 0}, {'children': [2]}, {'children': [1]}]", "cycle"},
    {"nodes", "[{'children': [1, 1]}, {'mesh': 0}]", "nodes[1]: is a child twice"},
    {"nodes/0/scale", "[1, 1]", "scale must be 3 numbers"},
    {"nodes/0/scale", "[1, 1e300, 1]", "nodes[0]: its transform is not finite"},
    {"nodes/0/rotation", "[1e300, 1e300, 0, 0]", "nodes[0]: its transform is not finite"},
    {"meshes/0/primitives/0/mode", "1", "no triangles, only lines"},
    {"meshes/0/primitives/0/mode", "7", "mode"},
    {"meshes/0/primitives/0/material", "0", "materials[0], but there are 0"},
    {"meshes/0/primitives/0/indices", "0", "type must be SCALAR"},
    {"accessors/0/count", "3", "index 3 is past"},
    {"accessors/0/count", "5", "accessors[0]: ends at byte 60"},
    {"accessors/0/count", "-1", "count is -1"},
    {"accessors/0/count", "4294967300", "limit"},
    {"accessors/0/byteOffset", "4", "accessors[0]: ends at byte 52"},
    {"accessors/0/byteOffset", "1.8446744073709552e19", "byteOffset"},
    {"accessors/0/componentType", "5124", "componentType 5124"},
    {"accessors/1/componentType", "5122", "unsigned"},
    {"accessors/0", "{'count': 200000000, 'componentType': 5126, 'type': 'VEC3'}", "limit"},
    {"accessors/0/sparse", "{'count': 5}", "5 sparse elements out of 4"},
    {"accessors/0/sparse",
     "{'count': 1, 'values': {'bufferView': 0},"
     " 'indices': {'bufferView': 0, 'byteOffset': 12, 'componentType': 5125}}",
     "sparse index"},
    {"bufferViews/0/byteStride", "8", "byteStride"},
    {"bufferViews/0/byteStride", "16", "accessors[0]: ends at byte 60"},
    {"bufferViews/1/byteLength", "13", "bufferViews[1]: ends at byte 61"},
    {"buffers/0/byteLength", "1e12", "holds 60 bytes"},
    {"buffers/0/uri", NULL, "no uri"},
    {"buffers/0/uri", "'missing.bin'", "missing.bin"},
    {"buffers/0/uri", "'.'", "not a regular file"},
    {"buffers/0/uri", "'file:data.bin'", "relative"},
    {"buffers/0/uri", "'%2Fdata.bin'", "relative"},
    {"buffers/0/uri", "'data.bin%00.png'", "relative"},
    {"buffers/0/uri", "'data:;base64,AA*A'", "base64"},
};

static void each_fault_is_named(void **state)
{
    document *d = *state;
    for (size_t i = 0; i < LENGTH(FAULTS); i++) {
        document_reset(d);
        set(d, FAULTS[i].path, FAULTS[i].value);
        assert_refused(save_gltf(d), FAULTS[i].cause);
    }
}

static void what_is_no_model_is_refused(void **state)
{
    (void)state;
    assert_refused("missing.glb", "missing.glb: No such file");
    assert_refused("teapot.txt", "not a model file");
    write_file("empty.glb", "", 0);
    assert_refused("empty.glb", "the file is empty");
    write_file("list.gltf", "[]", 2);
    assert_refused("list.gltf", "not glTF");
}

static void a_git_lfs_pointer_is_named(void **state)
{
    static const char pointer[] =
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 60\n";
    write_file("pointer.glb", pointer, strlen(pointer));
    assert_refused("pointer.glb", "Git LFS pointer");
    set(*state, "buffers/0/uri", "'pointer.glb'");
    assert_refused(save_gltf(*state), "buffers[0]: cannot read \"pointer.glb\": it is a Git LFS");
}

static void numbers_must_be_finite(void **state)
{
    document *d = *state;
    add_view(d, (float[]){0, NAN, 0}, 3 * sizeof(float));
    set(d, "accessors/2", "{'bufferView': 2, 'count': 1, 'componentType': 5126, 'type': 'VEC3'}");
    set(d, "nodes/0/extensions", "{'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 2}}}");
    assert_refused(save_gltf(d), "nodes[0]: its transform is not finite");

    memcpy(&d->bytes[12], &(float){NAN}, sizeof(float));
    assert_refused(save_gltf(d), "accessors[0]: position 1 is not finite");
}

/* Many users of one accessor claim more than the file's size suggests. */
static void totals_past_the_limits_are_refused_unread(void **state)
{
    static const uint8_t zeros[3 << 20];
    document *d = *state;
    write_file("zeros.bin", zeros, sizeof zeros);
    set(d, "buffers/1", "{'uri': 'zeros.bin', 'byteLength': 3145728}");
    set(d, "bufferViews/2", "{'buffer': 1, 'byteLength': 3145728}");
    set(d, "accessors/2",
        "{'bufferView': 2, 'count': 1048576, 'componentType': 5120, 'type': 'VEC3'}");
    set(d, "nodes/0/extensions", "{'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 2}}}");
    set(d, "scenes", NULL);
    json_t *nodes = json_object_get(d->json, "nodes");
    for (int i = 0; i < 100; i++) {
        json_array_append(nodes, json_array_get(nodes, 0));
        if (i == 70) {
            assert_refused(save_gltf(d), "its counts claim 4032 MiB");
        }
    }
    assert_refused(save_gltf(d), "instances are more than the limit");

    set(d, "meshes/0/primitives/0", "{'attributes': {'POSITION': 2}, 'mode': 5}");
    json_t *meshes = json_object_get(d->json, "meshes");
    for (int i = 0; i < 2000; i++) {
        json_array_append(meshes, json_array_get(meshes, 0));
    }
    assert_refused(save_gltf(d), "indices are more than the limit");
}

static void assert_sound_or_refused(const char *path)
{
    model m;
    failure why = {0};
    if (model_load(path, &m, &why)) {
        assert_sound(&m);
        model_free(&m);
    } else {
        assert_true(strlen(why.message) > strlen(path) + 2);
    }
}

static void a_damaged_glb_is_read_safely(void **state)
{
    uint8_t glb[2048];
    FILE *file = fopen(save_glb(*state), "rb");
    size_t size = fread(glb, 1, sizeof glb, file);
    assert_false(fclose(file));

    for (size_t at = 0; at < size; at++) {
        write_file("damaged.glb", glb, at);
        assert_refused("damaged.glb", at == 0 ? "empty" : at < 4 ? "invalid JSON" : "truncated");
        glb[at] ^= 0x44;
        write_file("damaged.glb", glb, size);
        assert_sound_or_refused("damaged.glb");
        glb[at] ^= 0x44;
    }
}

/* Replaces an object's member, or else an array's element, by each odd value and then itself. */
static void try_odd_values(document *d, json_t *parent, void *member, size_t index)
{
    json_t *odd =
        json_pack("[n b s i i i i f f [] [i] {}]", true, "", -1, 0, 1, 5126, 0x1p32, 1e308, 0);
    json_array_append(odd, member ? json_object_iter_value(member) : json_array_get(parent, index));
    for (size_t i = 0; i < json_array_size(odd); i++) {
        assert_false(member ? json_object_iter_set(parent, member, json_array_get(odd, i))
                            : json_array_set(parent, index, json_array_get(odd, i)));
        assert_sound_or_refused(save_gltf(d));
    }
    json_decref(odd);
}

static void any_value_anywhere_is_read_safely(void **state)
{
    document *d = *state;
    set(d, "scene", "0");
    set(d, "materials", "[{'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 1]}}]");
    set(d, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
    set(d, "meshes/0/primitives/1",
        "{'attributes': {'POSITION': 0, 'NORMAL': 0}, 'mode': 6, 'material': 0}");
    set(d, "bufferViews/0/byteStride", "12");
    set(d, "accessors/0/sparse",
        "{'count': 2, 'indices': {'bufferView': 1, 'componentType': 5123},"
        " 'values': {'bufferView': 0, 'byteOffset': 12}}");
    set(d, "nodes/0/children", "[1]");
    set(d, "nodes/1",
        "{'name': 'child', 'mesh': 0, 'camera': 0, 'rotation': [0, 0, 0, 1],"
        " 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}");
    model whole = load(save_gltf(d));
    model_free(&whole);

    json_t *queue = json_pack("[O]", d->json);
    for (size_t next = 0; next < json_array_size(queue); next++) {
        json_t *parent = json_array_get(queue, next);
        for (size_t i = 0; i < json_array_size(parent); i++) {
            try_odd_values(d, parent, NULL, i);
            json_array_append(queue, json_array_get(parent, i));
        }
        for (void *member = json_object_iter(parent); member;
             member = json_object_iter_next(parent, member)) {
            try_odd_values(d, parent, member, 0);
            json_array_append(queue, json_object_iter_value(member));
        }
    }
    json_decref(queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(each_fault_is_named),
        DOCUMENT_TEST(what_is_no_model_is_refused),
        DOCUMENT_TEST(a_git_lfs_pointer_is_named),
        DOCUMENT_TEST(numbers_must_be_finite),
        DOCUMENT_TEST(totals_past_the_limits_are_refused_unread),
        DOCUMENT_TEST(a_damaged_glb_is_read_safely),
        DOCUMENT_TEST(any_value_anywhere_is_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
