/* wn_asset_create has already held each meshlet to its indices. These are about its quality. */
#include "checks.h"

/* In radians. */
static double angle_to_normal(const float axis[3], float corners[3][3])
{
    double along = 0;
    double normal_squared = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        const double normal =
            ((double)corners[1][j] - corners[0][j]) * ((double)corners[2][k] - corners[0][k]) -
            ((double)corners[1][k] - corners[0][k]) * ((double)corners[2][j] - corners[0][j]);
        along += normal * axis[i];
        normal_squared += normal * normal;
    }
    const double lengths = sqrt(normal_squared) * distance(axis, (float[3]){0});
    return lengths > 0 ? acos(fmin(along / lengths, 1)) : 0;
}

typedef struct verdict {
    uint32_t escapes; /* Corners outside a sphere or box, and normals outside a cone. */
    uint32_t cones;
} verdict;

static void judge_meshlet(baked b, const wn_asset_lod *lod, const wn_meshlet *m, float step,
                          verdict *v)
{
    const wn_asset_part *part = &b.file->parts[lod->first_part];
    float corners[3][3];
    for (uint32_t i = 0; i < 3U * m->triangle_count; i++) {
        const uint32_t index = index_of(b, part, m->first_index - part->first_index + i);
        float *corner = corners[i % 3];
        for (int axis = 0; axis < 3; axis++) {
            const float exact = vertex_of(b, part, index)->position[axis];
            corner[axis] = step > 0 ? roundf(exact / step) * step : exact;
            v->escapes +=
                corner[axis] < lod->bounds.min[axis] || corner[axis] > lod->bounds.max[axis];
        }
        v->escapes += distance(corner, m->centre) > m->radius;
        if (i % 3 == 2 && m->cone_cutoff < 1) {
            v->escapes += angle_to_normal(m->cone_axis, corners) > asinf(m->cone_cutoff);
        }
    }
    v->cones += m->cone_cutoff < 1;
}

/* Bakes a mesh of one part, and snaps its positions to multiples of `step` afterwards, if not 0. */
static verdict judge(const torus *t, float step)
{
    const baked b = bake(&t->desc);
    verdict v = {0};
    for (const wn_asset_lod *lod = b.file->lods; lod < b.file->lods + b.file->lod_count; lod++) {
        const wn_asset_part *part = &b.file->parts[lod->first_part];
        assert_true(part->meshlet_count > 0);
        for (uint32_t m = 0; m < part->meshlet_count; m++) {
            judge_meshlet(b, lod, &b.file->meshlets[part->first_meshlet + m], step, &v);
        }
    }
    wn_asset_destroy(b.asset);
    return v;
}

static void bounds_hold_at_any_scale_and_offset(void **state)
{
    (void)state;
    static const float places[][2] = {{1, 0}, {1, 30000}, {1e-25F, 0}, {1e-6F, 0}, {5e17F, 0}};
    for (size_t p = 0; p < sizeof places / sizeof *places; p++) {
        torus *t = torus_create(40);
        for (uint32_t i = 0; i < 3 * t->part.vertex_count; i++) {
            float *coordinate = &t->vertices[i / 3].position[i % 3];
            *coordinate = *coordinate * places[p][0] + places[p][1];
        }
        const verdict v = judge(t, 0);
        assert_int_equal(v.escapes, 0);
        assert_true(v.cones > 50 || places[p][0] != 1);
        torus_destroy(t);
    }
}

static void bounds_hold_after_quantization(void **state)
{
    (void)state;
    torus *t = torus_create(40);
    for (int bits = 4; bits <= 14; bits += 2) {
        const float step = ldexpf(1, -bits);
        t->desc.options.position_tolerance = 0;
        assert_true(judge(t, step).escapes > 0);

        t->desc.options.position_tolerance = step * 0.8661F; /* Half a cell's diagonal. */
        const verdict v = judge(t, step);
        assert_int_equal(v.escapes, 0);
        assert_true(v.cones > 50 || bits < 10);
    }
    torus_destroy(t);
}

/* Returns the average count of triangles. */
static double assert_within_limits(torus *t, uint32_t vertices, uint32_t triangles)
{
    t->desc.options.meshlet_vertices = vertices;
    t->desc.options.meshlet_triangles = triangles;
    const baked b = bake(&t->desc);
    for (uint32_t m = 0; m < b.file->meshlet_count; m++) {
        assert_in_range(b.file->meshlets[m].vertex_count, 1, vertices);
        assert_in_range(b.file->meshlets[m].triangle_count, 1, triangles);
    }
    assert_int_equal(b.file->parts[0].index_count, t->part.index_count);
    const double average = t->part.index_count / 3.0 / b.file->parts[0].meshlet_count;
    wn_asset_destroy(b.asset);
    return average;
}

static void limits_are_kept_and_filled(void **state)
{
    (void)state;
    torus *t = torus_create(32);
    assert_true(assert_within_limits(t, 3, 4) == 1);
    assert_true(assert_within_limits(t, 32, 30) > 27);
    assert_true(assert_within_limits(t, 64, 124) > 85);
    assert_true(assert_within_limits(t, WN_MAX_MESHLET_VERTICES, WN_MAX_MESHLET_TRIANGLES) > 300);
    torus_destroy(t);
}

static void assert_bakes(uint32_t triangle_count, uint32_t (*index)(uint32_t corner))
{
    torus *t = torus_create(160);
    t->part.index_count = 3 * triangle_count;
    for (uint32_t i = 0; i < t->part.index_count; i++) {
        t->indices[i] = index(i);
    }
    assert_within_limits(t, 64, 124);
    assert_int_equal(judge(t, 0).escapes, 0);
    torus_destroy(t);
}

static uint32_t disjoint(uint32_t corner)
{
    return corner;
}

static uint32_t identical(uint32_t corner)
{
    return corner % 3 * 100;
}

static uint32_t collapsed(uint32_t corner)
{
    return corner / 3 + corner % 3 / 2;
}

static uint32_t one_point(uint32_t corner)
{
    (void)corner;
    return 5;
}

static void degenerate_meshes_give_a_result(void **state)
{
    (void)state;
    assert_bakes(1, disjoint);
    assert_bakes(1000, disjoint);
    assert_bakes(1000, collapsed);
    assert_bakes(1000, one_point);
    assert_bakes(100000, identical);
}

int main(void)
{
    const struct CMUnitTest meshlets[] = {
        cmocka_unit_test(bounds_hold_at_any_scale_and_offset),
        cmocka_unit_test(bounds_hold_after_quantization),
        cmocka_unit_test(limits_are_kept_and_filled),
        cmocka_unit_test(degenerate_meshes_give_a_result),
    };
    return cmocka_run_group_tests(meshlets, NULL, NULL);
}
