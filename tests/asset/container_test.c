/* The file as bytes: its header, checksum and table of sections. */
#include "asset/format/checksum.h"
#include "sample.h"

#include <stdlib.h>
#include <string.h>

#define RELEASED WINNOW_RELEASED "/every-section-1.wnw"

static message_log messages;

/* The sample's file, with room to grow. */
typedef struct file {
    _Alignas(WN_ASSET_ALIGNMENT) wn_asset_header header;
    wn_asset_section table[WN_SECTION_TYPE_COUNT];
    uint8_t rest[2048];
} file;

static file sample_file(void)
{
    wn_asset *asset = sample_asset(&SAMPLE);
    file f = {0};
    assert_true(wn_asset_size(asset) < sizeof f);
    memcpy(&f, wn_asset_data(asset), wn_asset_size(asset));
    wn_asset_destroy(asset);
    return f;
}

static wn_result open_memory(const void *data, size_t size, wn_asset **out)
{
    return wn_asset_open_memory(data, size, &(wn_asset_desc){.logger = log_into(&messages)}, out);
}

/* With its checksum put right, as someone who meant harm would. */
static wn_result open_forged(file *f, wn_asset **out)
{
    f->header.checksum = wn_file_checksum(f, (size_t)f->header.size);
    return open_memory(f, (size_t)f->header.size, out);
}

static void assert_holds_sample(const wn_asset *asset)
{
    const wn_asset_contents *got = wn_asset_get_contents(asset);
    const wn_asset_contents wanted = sample_contents(&SAMPLE);
#define SAME(array, count)                                                                         \
    assert_int_equal(got->count, wanted.count);                                                    \
    assert_memory_equal(got->array, SAMPLE.array, sizeof SAMPLE.array)
    SAME(attributes, attribute_count);
    SAME(vertices, vertex_count);
    SAME(indices_16, index_16_count);
    SAME(indices_32, index_32_count);
    SAME(meshlets, meshlet_count);
    SAME(meshlet_vertices, meshlet_vertex_count);
    SAME(meshlet_triangles, meshlet_triangle_count);
    SAME(parts, part_count);
    SAME(lods, lod_count);
    SAME(meshes, mesh_count);
    SAME(materials, material_count);
    SAME(instances, instance_count);
    SAME(nodes, node_count);
    SAME(cameras, camera_count);
    SAME(names, names_size);
#undef SAME
    assert_int_equal(got->vertex_stride, sizeof(sample_vertex));
}

/* Never rewrite that file: users have others like it. */
static void a_released_file_opens_whole(void **state)
{
    (void)state;
    wn_asset *asset;
    assert_ok(wn_asset_open_file(RELEASED, NULL, &asset));
    assert_holds_sample(asset);
    assert_string_equal(wn_asset_name(asset, SAMPLE.nodes[1].name), "right");
    assert_null(wn_asset_name(asset, WN_ASSET_NONE));
    assert_int_equal(wn_asset_find_attribute(asset, WN_SEMANTIC_UV, 1)->offset, 16);
    assert_null(wn_asset_find_attribute(asset, WN_SEMANTIC_UV, 0));
    wn_asset_destroy(asset);
}

/* The answers are those of the reference implementation, and reach each of its loops. */
static void the_checksum_is_xxh64(void **state)
{
    (void)state;
    static const char fox[] = "The quick brown fox jumps over the lazy dog";
    static const char inquisition[] = "Nobody inspects the spammish repetition";
    assert_int_equal(wn_xxh64("", 0), 0xEF46DB3751D8E999);
    assert_int_equal(wn_xxh64("abc", 3), 0x44BC2CF5AD770999);
    assert_int_equal(wn_xxh64(fox, strlen(fox)), 0x0B242D361FDA71BC);
    assert_int_equal(wn_xxh64(inquisition, strlen(inquisition)), 0xFBCEA83C8A378BF1);
}

static void *dirty_reallocate(void *user, void *memory, size_t size)
{
    free(memory); /* An asset grows nothing. */
    return size > 0 ? memset(must_allocate(size, 1), 0xA5, size) : user;
}

static void what_memory_held_before_is_not_written(void **state)
{
    (void)state;
    const file clean = sample_file();
    const wn_asset_contents contents = sample_contents(&SAMPLE);
    const wn_asset_desc dirty = {.allocator = {.reallocate = dirty_reallocate}};
    wn_asset *asset;
    assert_ok(wn_asset_create(&contents, &dirty, &asset));
    assert_int_equal(wn_asset_size(asset), clean.header.size);
    assert_memory_equal(wn_asset_data(asset), &clean, wn_asset_size(asset));
    wn_asset_destroy(asset);
}

static void only_misaligned_memory_is_copied(void **state)
{
    (void)state;
    file f = sample_file();
    const size_t size = (size_t)f.header.size;
    for (size_t shift = 0; shift < 2; shift++) {
        const void *data = memmove((char *)&f + shift, &f, size);
        wn_asset *asset;
        assert_ok(open_memory(data, size, &asset));
        assert_int_equal(wn_asset_data(asset) == data, shift == 0);
        assert_holds_sample(asset);
        wn_asset_destroy(asset);
    }
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    const file f = sample_file();
    wn_asset *asset = NULL;
    assert_logged(&messages, open_memory(NULL, 0, &asset), WN_ERROR_INVALID_FILE, "empty");
    for (size_t size = 1; size < f.header.size; size++) {
        void *start = memcpy(must_allocate(size, 1), &f, size);
        assert_logged(&messages, open_memory(start, size, &asset), WN_ERROR_INVALID_FILE,
                      "truncated");
        free(start);
    }
    assert_logged(&messages, open_memory(&f, sizeof f, &asset), WN_ERROR_INVALID_FILE, "added to");
    assert_null(asset);
}

static void every_flipped_bit_is_refused(void **state)
{
    (void)state;
    file f = sample_file();
    const size_t size = (size_t)f.header.size;
    for (size_t bit = 0; bit < size * 8; bit++) {
        uint8_t *byte = (uint8_t *)&f + bit / 8;
        *byte ^= (uint8_t)(1U << bit % 8);
        wn_asset *asset;
        assert_int_not_equal(open_memory(&f, size, &asset), WN_OK);
        assert_true(log_claim(&messages, bit / 8 < sizeof f.header ? "the file" : "checksum"));
        *byte ^= (uint8_t)(1U << bit % 8);
    }
}

static void a_forged_table_is_refused(void **state)
{
    (void)state;
#define FORGED(change, result, words)                                                              \
    do {                                                                                           \
        file f = sample_file();                                                                    \
        f.change;                                                                                  \
        assert_logged(&messages, open_forged(&f, &(wn_asset *){0}), result, words);                \
    } while (0)
#define INVALID(change, words) FORGED(change, WN_ERROR_INVALID_FILE, words)
    FORGED(header.version = WN_ASSET_VERSION + 1, WN_ERROR_UNSUPPORTED, "newer");
    INVALID(header.version = 0, "version 0");
    INVALID(header.section_count = UINT32_MAX, "4294967295 sections");
    INVALID(header.section_count = WN_MAX_ASSET_SECTIONS, "256 sections");
    INVALID(table[WN_SECTION_VERTICES].count = 1U << 30, "more than the file has room for");
    INVALID(table[WN_SECTION_INDICES_32].count = 1ULL << 62, "more than the file has room for");
    INVALID(table[WN_SECTION_NAMES].offset = UINT64_MAX - 15, "more than the file has room for");
    INVALID(table[WN_SECTION_PARTS].offset += 4, "multiple of 16");
    INVALID(table[WN_SECTION_PARTS].offset -= 16, "after what comes before it");
    INVALID(table[WN_SECTION_LODS].type = WN_SECTION_PARTS, "higher type");
    INVALID(table[WN_SECTION_PARTS].record_size = 28, "parts cannot be 28 bytes");
    INVALID(table[WN_SECTION_VERTICES].record_size = 0, "vertices cannot be 0 bytes");
    INVALID(header.section_count = WN_SECTION_NAMES, "name past");
#undef INVALID
#undef FORGED
}

static void an_unknown_section_is_skipped(void **state)
{
    (void)state;
    const file old = sample_file();
    const size_t growth = 32;
    const size_t data = offsetof(file, rest);
    file f = old;
    memcpy(f.rest + growth, old.rest, (size_t)old.header.size - data);
    for (int i = 0; i < WN_SECTION_TYPE_COUNT; i++) {
        f.table[i].offset += growth;
    }
    const wn_asset_section added = {1000, 7, 3, (old.header.size + growth + 15) / 16 * 16};
    memcpy(f.rest, &added, sizeof added);
    f.header.section_count++;
    f.header.size = added.offset + added.count * added.record_size;

    wn_asset *asset;
    assert_ok(open_forged(&f, &asset));
    assert_holds_sample(asset);
    wn_asset_destroy(asset);
}

static void a_path_to_no_baked_file_gives_the_reason(void **state)
{
    (void)state;
    const wn_asset_desc desc = {.logger = log_into(&messages)};
    wn_asset *asset;
    assert_logged(&messages, wn_asset_open_file(RELEASED ".not", &desc, &asset), WN_ERROR_IO,
                  "cannot be opened");
    assert_logged(&messages, wn_asset_open_file(WINNOW_RELEASED, &desc, &asset), WN_ERROR_IO,
                  "the file cannot be");
    assert_logged(&messages, wn_asset_open_file(WINNOW_RELEASED "/../sample.c", &desc, &asset),
                  WN_ERROR_INVALID_FILE, "signature");
    assert_logged(&messages, wn_asset_open_file(NULL, &desc, &asset), WN_ERROR_INVALID_ARGUMENT,
                  "path");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_released_file_opens_whole),
        cmocka_unit_test(the_checksum_is_xxh64),
        cmocka_unit_test(what_memory_held_before_is_not_written),
        cmocka_unit_test(only_misaligned_memory_is_copied),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(every_flipped_bit_is_refused),
        cmocka_unit_test(a_forged_table_is_refused),
        cmocka_unit_test(an_unknown_section_is_skipped),
        cmocka_unit_test(a_path_to_no_baked_file_gives_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
