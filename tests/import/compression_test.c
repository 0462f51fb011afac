/* meshopt and Draco give what was compressed, and are trusted no further than plain bytes. */
#include "document.h"

#include <meshoptimizer.h>
#include <string.h>

#define STREAM "bufferViews/2/extensions/KHR_meshopt_compression"

/* The document's square, from libdraco's encoder. Attribute 1 is a colour equal to the position. */
static const char DRACO_SQUARE[] =
    "\x44\x52\x41\x43\x4F\x02\x02\x01\x01\x00\x00\x00\x04\x02\x01\x02\x00\x00\x01\x1F\xFF\x01\x11"
    "\xFF\x01\x11\x02\xFF\x00\x00\x00\x00\x00\x01\x00\x09\x03\x00\x00\x02\x01\x02\x02\x03\x00\x01"
    "\x01\x01\x01\x01\x00\x03\x03\x01\x30\x01\x10\x03\x00\x28\x82\x98\x00\x00\x00\x00\x00\x0F\x00"
    "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80\x3F\x04\x01\x01\x01\x00"
    "\x03\x03\x01\x30\x01\x10\x03\x00\x28\x82\x98\x00\x00\x00\x00\x00\xFF\x00\x00\x00";
enum { DRACO_VERSION_AT = 5, DRACO_TRIANGLE_COUNT_AT = 13 };

/* Appends a view that is decoded from the bytes, and whose own buffer holds nothing. */
static void add_stream(document *d, const uint8_t *bytes, size_t size, const char *mode, int count,
                       int stride)
{
    add_view(d, bytes, size);
    json_t *views = json_object_get(d->json, "bufferViews");
    json_t *stream = json_array_get(views, json_array_size(views) - 1);
    json_object_update_new(
        stream, json_pack("{ss si si}", "mode", mode, "count", count, "byteStride", stride));
    json_array_set_new(views, json_array_size(views) - 1,
                       json_pack("{si si s{sO}}", "buffer", 1, "byteLength", count * stride,
                                 "extensions", "KHR_meshopt_compression", stream));
}

static void compress_with_meshopt(document *d)
{
    /* For the exponential filter: 1 is 2 * 2^-1. */
    const uint32_t one = 0xFF000002;
    const uint32_t filtered[] = {0, 0, 0, one, 0, 0, one, one, 0, 0, one, 0};
    uint8_t bytes[256];
    document_reset(d);
    meshopt_encodeVertexVersion(0);
    add_stream(d, bytes, meshopt_encodeVertexBuffer(bytes, sizeof bytes, filtered, 4, 12),
               "ATTRIBUTES", 4, 12);
    add_stream(d, bytes,
               meshopt_encodeIndexBuffer(bytes, sizeof bytes, (unsigned[]){0, 1, 2, 0, 2, 3}, 6),
               "TRIANGLES", 6, 2);
    set(d, STREAM "/filter", "'EXPONENTIAL'");
    set(d, "buffers/1", "{'byteLength': 48}");
    set(d, "accessors/0/bufferView", "2");
    set(d, "accessors/1/bufferView", "3");
    set(d, "extensionsRequired", "['KHR_meshopt_compression']");
}

static void compress_with_draco(document *d, const char *bytes, size_t size)
{
    document_reset(d);
    add_view(d, bytes, size);
    set(d, "accessors",
        "[{'count': 99, 'componentType': 5126, 'type': 'VEC3'},"
        " {'count': 99, 'componentType': 5121, 'type': 'VEC3', 'normalized': true}]");
    set(d, "meshes/0/primitives/0",
        "{'attributes': {'POSITION': 0, 'COLOR_0': 1}, 'extensions': {'KHR_draco_mesh_compression':"
        " {'bufferView': 2, 'attributes': {'POSITION': 0, 'COLOR_0': 1}}}}");
    set(d, "extensionsRequired", "['KHR_draco_mesh_compression']");
}

/* The codecs may rotate and reorder triangles. */
static void assert_is_the_square(const document *d)
{
    model m = load(save_gltf(d));
    assert_int_equal(m.index_count, 6);
    assert_floats(m.meshes[0].bounds.max, (float[]){1, 1, 0}, 3);
    for (uint32_t first = 0; first < 6; first += 3) {
        const float *a = corner_of(&m, m.parts[0], first)->position;
        const float *b = corner_of(&m, m.parts[0], first + 1)->position;
        const float *c = corner_of(&m, m.parts[0], first + 2)->position;
        assert_near((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 1, 1e-5);
    }
    model_free(&m);
}

static void meshopt_streams_are_decoded_and_filtered(void **state)
{
    compress_with_meshopt(*state);
    assert_is_the_square(*state);
}

static void bad_meshopt_streams_are_refused(void **state)
{
    static const struct {
        const char *path, *value, *cause;
    } rows[] = {{STREAM "/count", "100000000", "its counts claim 1144 MiB"},
                {STREAM "/count", "3", "accessors[0]: ends at byte 48"},
                {STREAM "/byteLength", "9", "bufferViews[2]: its meshopt data is damaged"},
                {STREAM "/byteStride", "6", "cannot have 4 elements of 6 bytes"},
                {STREAM "/byteStride", "0", "cannot have 4 elements of 0 bytes"},
                {STREAM "/filter", "'QUATERNION'", "cannot have 4 elements of 12 bytes"},
                {STREAM "/mode", "'ZIP'", "is unknown"}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        compress_with_meshopt(*state);
        set(*state, rows[i].path, rows[i].value);
        assert_refused(save_gltf(*state), rows[i].cause);
    }
}

static void a_newer_meshopt_codec_needs_a_fallback(void **state)
{
    if (MESHOPTIMIZER_VERSION >= 230) {
        skip();
    }
    document *d = *state;
    size_t header = d->byte_count;
    compress_with_meshopt(d);
    d->bytes[header] = 0xA1;
    assert_refused(save_gltf(d), "needs meshoptimizer 0.23 or later");
    set(d, "buffers/1/uri", "'data.bin'");
    assert_is_the_square(d);
}

static void draco_is_decoded_with_its_own_counts(void **state)
{
    compress_with_draco(*state, DRACO_SQUARE, sizeof DRACO_SQUARE);
    assert_is_the_square(*state);
    model m = load(save_gltf(*state));
    assert_int_equal(m.vertex_count, 4);
    for (size_t v = 0; v < m.vertex_count; v++) {
        const float *p = m.vertices[v].position;
        assert_floats(&m.attributes[MODEL_COLOUR][4 * v], (float[]){p[0], p[1], p[2], 1}, 4);
    }
    model_free(&m);
}

static void bad_draco_is_refused(void **state)
{
    document *d = *state;
    compress_with_draco(d, DRACO_SQUARE, sizeof DRACO_SQUARE / 2);
    assert_refused(save_gltf(d), "meshes[0]: its Draco data is damaged");

    compress_with_draco(d, DRACO_SQUARE, sizeof DRACO_SQUARE);
    set(d, "meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/POSITION", "7");
    assert_refused(save_gltf(d), "has no POSITION");

    char altered[sizeof DRACO_SQUARE];
    memcpy(altered, DRACO_SQUARE, sizeof altered);
    memset(&altered[DRACO_TRIANGLE_COUNT_AT], 0xFF, 3);
    altered[DRACO_TRIANGLE_COUNT_AT + 3] = 0x7F;
    compress_with_draco(d, altered, sizeof altered);
    assert_refused(save_gltf(d), "its counts claim 8192 MiB");

    altered[DRACO_VERSION_AT] = 3;
    compress_with_draco(d, altered, sizeof altered);
    assert_refused(save_gltf(d), "bitstream 2.2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(meshopt_streams_are_decoded_and_filtered),
        DOCUMENT_TEST(bad_meshopt_streams_are_refused),
        DOCUMENT_TEST(a_newer_meshopt_codec_needs_a_fallback),
        DOCUMENT_TEST(draco_is_decoded_with_its_own_counts),
        DOCUMENT_TEST(bad_draco_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
