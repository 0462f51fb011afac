#include "checks.h"
#include "model_lods.h"

#include "import/builder.h"

#include <math.h>
#include <string.h>

enum { RINGS = 32, SEGMENTS = 64, SPHERE_TRIANGLES = 2 * SEGMENTS * (RINGS - 1) };

static const float RADIUS = 50;

/* A mesh in which no two corners share a vertex, in `part_count` equal parts. */
static model loose_triangles(uint32_t triangle_count, uint32_t part_count,
                             model_vertex (*corner)(uint32_t triangle, uint32_t corner))
{
    model m = {0};
    failure why;
    builder b = {.model = &m, .why = &why};
    uint32_t part_size = 3 * triangle_count / part_count;
    model_vertex *vertices = builder_add_vertices(&b, 3 * (uint64_t)triangle_count);
    uint32_t *indices = builder_add_indices(&b, m.vertex_count);
    for (uint32_t i = 0; i < m.vertex_count; i++) {
        vertices[i] = corner(i / 3, i % 3);
        indices[i] = i % part_size;
    }
    for (uint32_t p = 0; p < part_count && part_size > 0; p++) {
        uint32_t material = builder_add_material(&b, (model_material){0});
        builder_add_part(&b, (model_part){material, p * part_size, part_size, p * part_size, 0});
    }
    builder_add_mesh(&b, &(model_lod){.part_count = m.part_count}, 1);
    assert_false(b.failed);
    return m;
}

/* Triangles go from pole to pole, one segment after another, so parts are wedges. */
static model_vertex smooth_sphere(uint32_t triangle, uint32_t corner)
{
    static const uint32_t steps[2][3][2] = {{{0, 0}, {1, 1}, {0, 1}}, {{0, 0}, {1, 0}, {1, 1}}};
    uint32_t half_quad = triangle % (2 * RINGS - 2) + 1;
    const uint32_t *step = steps[half_quad % 2][corner];
    uint32_t ring = half_quad / 2 + step[0];
    uint32_t segment = (triangle / (2 * RINGS - 2) + step[1]) % SEGMENTS;
    float latitude = (float)M_PI * (float)ring / RINGS;
    float longitude = 2 * (float)M_PI * (float)segment / SEGMENTS;
    float across = ring == RINGS ? 0 : sinf(latitude); /* At the poles, x and z are +0 or -0. */
    float n[3] = {across * sinf(longitude), cosf(latitude), across * cosf(longitude)};
    return (model_vertex){{RADIUS * n[0], RADIUS * n[1], RADIUS * n[2]}, {n[0], n[1], n[2]}};
}

static model_vertex faceted_sphere(uint32_t triangle, uint32_t corner)
{
    model_vertex v = smooth_sphere(triangle, corner);
    memcpy(v.normal, smooth_sphere(triangle, triangle % 3).normal, sizeof v.normal);
    return v;
}

static void build(model *m)
{
    assert_true(model_build_lods(m, &(failure){0}));
    assert_sound(m);
}

/* How far inside the sphere the middle of a triangle lies, at worst. */
static double deepest_sag(const model *m, model_lod lod)
{
    double deepest = 0;
    for (uint32_t p = 0; p < lod.part_count; p++) {
        model_part part = m->parts[lod.first_part + p];
        for (uint32_t first = 0; first < part.index_count; first += 3) {
            double middle[3] = {0};
            for (uint32_t i = 0; i < 9; i++) {
                middle[i % 3] += corner_of(m, part, first + i / 3)->position[i % 3] / 3;
            }
            deepest = fmax(deepest, RADIUS - hypot(hypot(middle[0], middle[1]), middle[2]));
        }
    }
    return deepest;
}

static void assert_good_sphere_chain(model m, uint32_t part_count)
{
    build(&m);
    const model_mesh *mesh = &m.meshes[0];
    assert_in_range(mesh->lod_count, 6, WN_MAX_LODS);
    assert_in_range(triangles_of(&m, mesh->lods[mesh->lod_count - 1]), 8, 100);
    for (uint32_t level = 1; level < mesh->lod_count; level++) {
        model_lod lod = mesh->lods[level];
        assert_closed(&m, lod, true);
        assert_true(triangles_of(&m, lod) < triangles_of(&m, mesh->lods[level - 1]));
        assert_int_equal(lod.part_count, part_count);
        for (uint32_t p = 0; p < part_count; p++) {
            assert_int_equal(m.parts[lod.first_part + p].material, p);
        }
        double added_sag = deepest_sag(&m, lod) - deepest_sag(&m, mesh->lods[0]);
        assert_true(lod.error >= added_sag && lod.error < 4 * deepest_sag(&m, lod));
    }
    model_free(&m);
}

static void split_seams_stay_closed(void **state)
{
    (void)state;
    assert_good_sphere_chain(loose_triangles(SPHERE_TRIANGLES, 1, smooth_sphere), 1);
}

static void a_flat_shaded_mesh_simplifies(void **state)
{
    (void)state;
    assert_good_sphere_chain(loose_triangles(SPHERE_TRIANGLES, 1, faceted_sphere), 1);
}

static void parts_simplify_together_without_cracks(void **state)
{
    (void)state;
    assert_good_sphere_chain(loose_triangles(SPHERE_TRIANGLES, 2, smooth_sphere), 2);
    assert_good_sphere_chain(loose_triangles(SPHERE_TRIANGLES, 4, faceted_sphere), 4);
}

static void a_mesh_with_lods_is_left_alone(void **state)
{
    (void)state;
    model m = loose_triangles(SPHERE_TRIANGLES, 1, smooth_sphere);
    build(&m);
    uint32_t index_count = m.index_count;
    build(&m);
    assert_int_equal(m.index_count, index_count);
    model_free(&m);
}

static model_vertex identical(uint32_t triangle, uint32_t corner)
{
    return smooth_sphere(100, (triangle + corner) % 3);
}

static model_vertex collapsed(uint32_t triangle, uint32_t corner)
{
    return smooth_sphere(triangle, corner / 2);
}

static model_vertex disjoint(uint32_t triangle, uint32_t corner)
{
    return (model_vertex){.position = {(float)(2 * triangle + corner), (float)(corner == 2), 0}};
}

static uint32_t coarsest_triangles(model m)
{
    build(&m);
    uint32_t count = triangles_of(&m, m.meshes[0].lods[m.meshes[0].lod_count - 1]);
    model_free(&m);
    return count;
}

static void degenerate_meshes_give_a_result(void **state)
{
    (void)state;
    assert_int_equal(coarsest_triangles(loose_triangles(0, 1, disjoint)), 0);
    assert_int_equal(coarsest_triangles(loose_triangles(1, 1, disjoint)), 1);
    assert_in_range(coarsest_triangles(loose_triangles(1000, 1, disjoint)), 1, 1000);
    assert_int_equal(coarsest_triangles(loose_triangles(1000, 1, collapsed)), 1000);
    assert_int_equal(coarsest_triangles(loose_triangles(100000, 1, identical)), 1);
}

static void a_nan_vertex_is_named(void **state)
{
    (void)state;
    model m = loose_triangles(SPHERE_TRIANGLES, 1, smooth_sphere);
    m.vertices[77].position[1] = NAN;
    failure why;
    assert_false(model_build_lods(&m, &why));
    assert_non_null(strstr(why.message, "mesh 0, LOD 0, part 0: vertex 77 is not finite"));
    model_free(&m);
}

/* Its feathers leave many handles, which edge collapses alone keep at over a hundred triangles. */
static void a_carved_statue_ends_in_a_few_triangles(void **state)
{
    (void)state;
    model m = load("statues:1");
    build(&m);
    const model_mesh *statue = &m.meshes[m.instances[0].mesh];
    const model_lod last = statue->lods[statue->lod_count - 1];
    assert_in_range(triangles_of(&m, last), 12, 96);
    assert_true(last.error < statue->radius);
    model_free(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(split_seams_stay_closed),
        cmocka_unit_test(a_flat_shaded_mesh_simplifies),
        cmocka_unit_test(parts_simplify_together_without_cracks),
        cmocka_unit_test(a_carved_statue_ends_in_a_few_triangles),
        cmocka_unit_test(a_mesh_with_lods_is_left_alone),
        cmocka_unit_test(degenerate_meshes_give_a_result),
        cmocka_unit_test(a_nan_vertex_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
