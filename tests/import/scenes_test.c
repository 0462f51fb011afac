#include "checks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static model load_scene(const char *name, uint32_t instance_count)
{
    char input[32];
    (void)snprintf(input, sizeof input, "%s:%u", name, instance_count);
    model m = load(input);
    assert_int_equal(m.instance_count, instance_count);
    return m;
}

static model load_cloud(uint32_t instance_count, uint32_t mesh_count)
{
    model m;
    assert_true(model_cloud(instance_count, mesh_count, &m, &(failure){0}));
    assert_int_equal(m.instance_count, instance_count);
    assert_int_equal(m.mesh_count, mesh_count);
    return m;
}

static void scenes_have_their_count_a_camera_and_lods(void **state)
{
    (void)state;
    const char *const names[] = {"city", "forest", "cloud", "statues"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        model least = load_scene(names[i], 1);
        model first = load(names[i]);
        model again = load_scene(names[i], first.instance_count);
        assert_int_equal(least.camera_count, 1);
        assert_memory_equal(first.instances, again.instances,
                            first.instance_count * sizeof *first.instances);
        assert_memory_equal(first.vertices, least.vertices,
                            first.vertex_count * sizeof *first.vertices);
        for (const model_mesh *mesh = first.meshes; mesh < first.meshes + first.mesh_count;
             mesh++) {
            const bool left_to_the_baker = strcmp(names[i], "statues") == 0;
            uint32_t finest = triangles_of(&first, mesh->lods[0]);
            uint32_t coarsest = triangles_of(&first, mesh->lods[mesh->lod_count - 1]);
            assert_true(finest <= 2 || left_to_the_baker || coarsest <= finest / 4);
        }
        model_free(&least);
        model_free(&first);
        model_free(&again);
    }
}

static void bad_counts_are_refused(void **state)
{
    (void)state;
    const char *const inputs[] = {"city:",    "city:0",        "city:-1",
                                  "city:1e3", "city:83886081", "city:18446744073709551617"};
    for (size_t i = 0; i < LENGTH(inputs); i++) {
        assert_refused(inputs[i], "from 1 to 83886080");
    }
    assert_refused("cit", "city, forest, cloud, statues");
    assert_false(model_cloud(0, 1, &(model){0}, &(failure){0}));
    assert_false(model_cloud(1, 0, &(model){0}, &(failure){0}));
}

static double ground_area(const model *m)
{
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    return (max[0] - min[0]) * (max[2] - min[2]);
}

static void a_larger_city_grows_around_a_smaller_one(void **state)
{
    (void)state;
    model small = load_scene("city", 50001);
    model large = load_scene("city", 4 * small.instance_count);
    assert_memory_equal(small.instances, large.instances,
                        small.instance_count * sizeof *small.instances);
    assert_near(ground_area(&large) / ground_area(&small), 4, 0.4);

    uint32_t mirrored = 0;
    uint32_t stretched = 0;
    for (uint32_t i = 0; i < small.instance_count; i++) {
        float(*t)[4] = small.instances[i].transform.rows;
        mirrored += t[0][0] * t[2][2] < t[0][2] * t[2][0];
        stretched += fabsf(hypotf(t[0][0], t[2][0]) - t[1][1]) > 0.05F;
    }
    assert_in_range(mirrored, small.instance_count / 20, small.instance_count / 2);
    assert_in_range(stretched, small.instance_count / 20, small.instance_count / 2);
    model_free(&small);
    model_free(&large);
}

static void world_bounds_are_those_of_every_corner(void **state)
{
    (void)state;
    model m = load_scene("cloud", 200);
    const model_part rock = m.parts[m.meshes[0].lods[0].first_part];
    for (uint32_t i = 0; i < m.instance_count; i++) {
        m.instances[i].transform.rows[1][3] = 0; /* So that many are nearly the lowest. */
    }
    double min[3];
    double max[3];
    model_world_bounds(&m, min, max);
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (uint32_t i = 0; i < m.instance_count * rock.index_count; i++) {
            const float *r = m.instances[i / rock.index_count].transform.rows[axis];
            const float *v = corner_of(&m, rock, i % rock.index_count)->position;
            const double x = (double)r[0] * v[0] + (double)r[1] * v[1] + (double)r[2] * v[2] + r[3];
            low = fmin(low, x);
            high = fmax(high, x);
        }
        assert_near(min[axis], low, 1e-9);
        assert_near(max[axis], high, 1e-9);
    }
    model_free(&m);
}

static void the_statue_is_dense_and_closed(void **state)
{
    (void)state;
    model m = load_scene("statues", 1);
    const model_mesh *statue = &m.meshes[m.instances[0].mesh];
    assert_true(triangles_of(&m, statue->lods[0]) > 100000);
    assert_closed(&m, statue->lods[0], false);
    model_free(&m);
}

static void the_clouds_rock_and_camera_are_the_benchmarks(void **state)
{
    (void)state;
    const float errors[WN_MAX_LODS] = {0, 0.002F, 0.004F, 0.008F, 0.016F, 0.032F, 0.064F, 0.128F};
    model m = load_cloud(1, 2);
    const model_mesh *rock = &m.meshes[1];
    assert_near(rock->radius, 0.6, 1e-7);
    assert_floats(rock->bounds.min, (float[]){-0.6F, -0.6F, -0.6F}, 3);
    assert_floats(rock->bounds.max, (float[]){0.6F, 0.6F, 0.6F}, 3);
    assert_int_equal(rock->lod_count, WN_MAX_LODS);
    for (uint32_t level = 0; level < WN_MAX_LODS; level++) {
        assert_near(rock->lods[level].error, errors[level], 1e-8);
        assert_int_equal(rock->lods[level].part_count, 1);
        assert_closed(&m, rock->lods[level], true);
    }
    const model_camera *camera = &m.cameras[0];
    assert_true(camera->position[0] == 0 && camera->position[1] == 0 && camera->position[2] == 0);
    assert_near(camera->y_fov, 70 * M_PI / 180, 1e-6);
    assert_true(camera->z_near == 0.1F && camera->z_far == 200);
    model_free(&m);
}

static double row_product(const wn_transform *t, int a, int b)
{
    return t->rows[a][0] * t->rows[b][0] + t->rows[a][1] * t->rows[b][1] +
           t->rows[a][2] * t->rows[b][2];
}

static void the_cloud_is_uniform_whatever_its_meshes(void **state)
{
    (void)state;
    enum { COUNT = 1 << 17, HALF_SIZE = 150, MESHES = 16 };
    model one = load_cloud(COUNT, 1);
    model mixed = load_cloud(COUNT, MESHES);
    uint32_t uses[MESHES] = {0};
    uint32_t inner = 0;
    uint32_t upright = 0;
    double scales = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        const wn_transform *t = &mixed.instances[i].transform;
        assert_memory_equal(t, &one.instances[i].transform, sizeof *t);
        double scale = sqrt(row_product(t, 0, 0));
        double reach = 0;
        for (int row = 0; row < 3; row++) {
            assert_near(row_product(t, row, row), scale * scale, 1e-4);
            assert_near(row_product(t, row, (row + 1) % 3), 0, 1e-4);
            reach = fmax(reach, fabsf(t->rows[row][3]));
        }
        assert_near(scale, 3, 1.0001);
        assert_true(reach <= HALF_SIZE);
        uses[mixed.instances[i].mesh]++;
        inner += reach < HALF_SIZE / 2.0;
        upright += t->rows[1][1] > scale / 2;
        scales += scale;
    }
    assert_near(scales / COUNT, 3, 0.01);
    assert_near((double)inner / COUNT, 0.125, 0.005);
    assert_near((double)upright / COUNT, 0.25, 0.005);
    for (int mesh = 0; mesh < MESHES; mesh++) {
        assert_near((double)uses[mesh] / COUNT, 1.0 / MESHES, 0.005);
    }
    model_free(&one);
    model_free(&mixed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_have_their_count_a_camera_and_lods),
        cmocka_unit_test(bad_counts_are_refused),
        cmocka_unit_test(a_larger_city_grows_around_a_smaller_one),
        cmocka_unit_test(world_bounds_are_those_of_every_corner),
        cmocka_unit_test(the_statue_is_dense_and_closed),
        cmocka_unit_test(the_clouds_rock_and_camera_are_the_benchmarks),
        cmocka_unit_test(the_cloud_is_uniform_whatever_its_meshes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
