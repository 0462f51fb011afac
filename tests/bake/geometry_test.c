/* The finest LOD: the same triangles, on fewer vertices, in a better order. */
#include "checks.h"

#include <meshoptimizer.h>

static int compare_triangles(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(triangle));
}

/* Into an order that depends on neither the triangles' nor on which corner comes first. */
static void normalise(triangle *all, uint32_t count)
{
    for (triangle *t = all; t < all + count; t++) {
        const torus_vertex *c = t->corners;
        const triangle turns[2] = {{{c[1], c[2], c[0]}}, {{c[2], c[0], c[1]}}};
        for (int i = 0; i < 2; i++) {
            *t = compare_triangles(&turns[i], t) < 0 ? turns[i] : *t;
        }
    }
    qsort(all, count, sizeof *all, compare_triangles);
}

static void welding_keeps_every_triangle_and_attribute(void **state)
{
    (void)state;
    const uint32_t rings = RINGS_OF_THREE_PIECES;
    torus *t = loose_torus(rings);
    t->desc.options.max_lods = 1;
    const baked b = bake(&t->desc);
    assert_int_equal(b.file->lod_count, 1);
    assert_int_equal(b.file->vertex_count, (2 * rings + 1) * (rings + 1));

    uint32_t count;
    triangle *got = triangles_of(b, 0, &count);
    assert_int_equal(3 * count, t->part.index_count);
    normalise(got, count);
    normalise((triangle *)t->vertices, count);
    assert_memory_equal(got, t->vertices, count * sizeof *got);
    free(got);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

static void shuffled_triangles_come_out_fit_for_the_caches(void **state)
{
    (void)state;
    torus *t = loose_torus(64);
    triangle *all = (triangle *)t->vertices;
    for (uint32_t i = 1; i < t->part.index_count / 3; i++) {
        const uint32_t other = (i * i * 2654435761U >> 8) % i;
        const triangle swapped = all[i];
        all[i] = all[other];
        all[other] = swapped;
    }
    const baked b = bake(&t->desc);
    const wn_asset_part *part = &b.file->parts[0];
    for (uint32_t i = 0; i < part->index_count; i++) {
        t->indices[i] = index_of(b, part, i);
    }
    const size_t corners = part->index_count;
    const size_t vertices = part->vertex_count;
    assert_true(meshopt_analyzeVertexCache(t->indices, corners, vertices, 16, 0, 0).acmr < 0.85F);
    assert_true(
        meshopt_analyzeVertexFetch(t->indices, corners, vertices, sizeof(torus_vertex)).overfetch <
        1.5F);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

static uint32_t index_size_for(uint32_t vertex_count)
{
    /* A strip, so that any count of vertices can be had. */
    torus *t = torus_create(182);
    t->part.index_count = 3 * (vertex_count - 2);
    for (uint32_t i = 0; i < t->part.index_count; i++) {
        t->indices[i] = i / 3 + i % 3;
    }
    t->desc.options.max_lods = 1;
    const baked b = bake(&t->desc);
    assert_int_equal(b.file->parts[0].vertex_count, vertex_count);
    const uint32_t size = b.file->parts[0].index_size;
    wn_asset_destroy(b.asset);
    torus_destroy(t);
    return size;
}

static void indices_are_16_bits_exactly_where_they_fit(void **state)
{
    (void)state;
    assert_int_equal(index_size_for(65536), 2);
    assert_int_equal(index_size_for(65537), 4);
}

static void a_part_takes_only_its_own_from_a_shared_array(void **state)
{
    (void)state;
    torus *t = torus_create(16);
    const uint16_t indices[] = {500, 3, 200, 200, 3, 77};
    t->vertices[100].position[0] = NAN;
    t->part.indices = indices;
    t->part.index_size = 2;
    t->part.index_count = 6;
    const baked b = bake(&t->desc);
    assert_int_equal(b.file->vertex_count, 4);

    uint32_t count;
    triangle *got = triangles_of(b, 0, &count);
    const torus_vertex *v = t->vertices;
    triangle expected[2] = {{{v[500], v[3], v[200]}}, {{v[200], v[3], v[77]}}};
    normalise(got, 2);
    normalise(expected, 2);
    assert_memory_equal(got, expected, sizeof expected);
    free(got);
    wn_asset_destroy(b.asset);
    torus_destroy(t);
}

static void packed_positions_are_measured_as_a_shader_reads_them(void **state)
{
    (void)state;
    static const struct {
        wn_component_type type;
        uint16_t low, high;
        float min, max;
    } cases[] = {{WN_COMPONENT_FLOAT16, 0xC100, 0x0001, -2.5F, 0x1p-24F},
                 {WN_COMPONENT_SNORM16, 0x8000, 0x7FFF, -1, 1},
                 {WN_COMPONENT_UNORM16, 0, 0xFFFF, 0, 1},
                 {WN_COMPONENT_SINT16, 0xFFFE, 300, -2, 300},
                 {WN_COMPONENT_UINT16, 2, 0xFFFE, 2, 65534}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        /* The first word and the last are no attribute's. */
        const uint16_t lo = cases[i].low;
        const uint16_t hi = cases[i].high;
        const uint16_t vertices[3][5] = {
            {7, lo, lo, lo, 9}, {7, hi, lo, hi, 9}, {7, lo, hi, hi, 9}};
        const wn_bake_part part = {.vertices = vertices, .vertex_count = 3, .index_count = 3};
        const baked b = bake(&(wn_bake_desc){
            .attributes = &(wn_attribute){WN_SEMANTIC_POSITION, 0, cases[i].type, 3, 2},
            .attribute_count = 1,
            .vertex_stride = sizeof *vertices,
            .meshes = &(wn_bake_mesh){&(wn_bake_lod){0, &part, 1}, 1},
            .mesh_count = 1});
        assert_memory_equal(b.file->vertices, vertices, sizeof vertices);
        for (int axis = 0; axis < 3; axis++) {
            assert_true(b.file->meshes[0].bounds.min[axis] == cases[i].min);
            assert_true(b.file->meshes[0].bounds.max[axis] == cases[i].max);
        }
        wn_asset_destroy(b.asset);
    }
}

int main(void)
{
    const struct CMUnitTest geometry[] = {
        cmocka_unit_test(welding_keeps_every_triangle_and_attribute),
        cmocka_unit_test(shuffled_triangles_come_out_fit_for_the_caches),
        cmocka_unit_test(indices_are_16_bits_exactly_where_they_fit),
        cmocka_unit_test(a_part_takes_only_its_own_from_a_shared_array),
        cmocka_unit_test(packed_positions_are_measured_as_a_shader_reads_them),
    };
    return cmocka_run_group_tests(geometry, NULL, NULL);
}
