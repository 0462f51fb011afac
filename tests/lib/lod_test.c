/* Choosing a level of detail, and the two options that drop what is far or small. */
#include "support/scatter.h"
#include "support/viewer.h"

/* The default camera has 128 pixels a unit at a distance of 1. So on this ball of radius 1, LOD n
 * has one pixel of error when the surface is 2^n away. */
static wn_mesh_id add_graded_ball(world *w)
{
    const wn_part triangle = {.count = 3};
    wn_lod lods[WN_MAX_LODS];
    for (uint32_t n = 0; n < WN_MAX_LODS; n++) {
        lods[n] = (wn_lod){
            .error = n > 0 ? (float)(1U << n) / 128 : 0, .parts = &triangle, .part_count = 1};
    }
    return world_add_ball_with(w, 1, lods, WN_MAX_LODS);
}

static outputs cull_one(fixture *f, wn_camera camera, wn_instance_desc instance)
{
    world *w = world_create(f);
    instance.mesh = add_graded_ball(w);
    world_add_one(w, instance);
    return world_cull(w, camera);
}

static uint32_t lod_of(fixture *f, wn_camera camera, wn_transform transform, float bias)
{
    const outputs found =
        cull_one(f, camera, (wn_instance_desc){.transform = transform, .lod_bias = bias});
    assert_int_equal(found.list_length, 1);
    return wn_list_entry_decode(found.list[0]).lod;
}

static bool is_kept(fixture *f, wn_camera camera, wn_transform transform)
{
    return cull_one(f, camera, (wn_instance_desc){.transform = transform}).list_length == 1;
}

static wn_transform surface_at(double distance)
{
    return at(0, 0, -1 - distance);
}

static void each_lod_starts_where_its_error_is_one_pixel(void **state)
{
    for (uint32_t n = 1; n < WN_MAX_LODS; n++) {
        assert_int_equal(lod_of(*state, default_camera(), surface_at(0.999 * exp2(n)), 0), n - 1);
        assert_int_equal(lod_of(*state, default_camera(), surface_at(1.001 * exp2(n)), 0), n);
    }
    assert_int_equal(lod_of(*state, default_camera(), surface_at(1e9), 0), WN_MAX_LODS - 1);
}

static void the_threshold_and_the_resolution_scale_the_error(void **state)
{
    wn_camera camera = default_camera();
    camera.lod_error = 4;
    assert_int_equal(lod_of(*state, camera, surface_at(12), 0), 5);
    camera.width = camera.height = 512;
    assert_int_equal(lod_of(*state, camera, surface_at(12), 0), 4);
    camera.lod_error = WN_LOD_FINEST;
    assert_int_equal(lod_of(*state, camera, surface_at(1e9), WN_MAX_LOD_BIAS), 0);
}

static void each_step_of_bias_doubles_the_error_tolerated(void **state)
{
    for (int bias = -3; bias <= 4; bias++) {
        assert_int_equal(lod_of(*state, default_camera(), surface_at(12), (float)bias), 3 + bias);
    }
    assert_int_equal(lod_of(*state, default_camera(), surface_at(0.1), WN_MAX_LOD_BIAS), 3);
    assert_int_equal(lod_of(*state, default_camera(), surface_at(1500), -WN_MAX_LOD_BIAS), 3);
}

static void bias_rounds_down_to_a_sixteenth(void **state)
{
    assert_int_equal(lod_of(*state, default_camera(), surface_at(7.9), 0.06F), 2);
    assert_int_equal(lod_of(*state, default_camera(), surface_at(7.9), 0.0625F), 3);
    assert_int_equal(lod_of(*state, default_camera(), surface_at(8.1), -0.001F), 2);
}

static void the_largest_stretch_scales_the_error(void **state)
{
    const wn_transform tall = transform_of(diagonal(xyz(0.1, 4, 1)), xyz(0, 0, -4 - 48));
    assert_int_equal(lod_of(*state, default_camera(), tall, 0), 3);
}

static void inside_the_bounds_the_lod_is_the_finest(void **state)
{
    assert_int_equal(lod_of(*state, default_camera(), at(0, 0, -0.9), WN_MAX_LOD_BIAS), 0);
    assert_int_equal(lod_of(*state, default_camera(), at(0, 0, 0), WN_MAX_LOD_BIAS), 0);
}

static void an_orthographic_lod_ignores_distance(void **state)
{
    const wn_camera camera = make_camera((camera_desc){.orthographic = true,
                                                       .left = -12,
                                                       .right = 12,
                                                       .bottom = -12,
                                                       .top = 12,
                                                       .far_plane = 1e4});
    assert_int_equal(lod_of(*state, camera, at(0, 0, -0.5), 0), 3);
    assert_int_equal(lod_of(*state, camera, at(0, 0, -9000), 0), 3);
}

static void turning_the_camera_changes_no_lod(void **state)
{
    rng r = {1};
    viewer *v = viewer_create(scatter_world(*state, &r, 6, 3000, 100), NULL);
    wn_camera camera = all_seeing_camera();
    const outputs first = viewer_cull(v, camera);
    for (int i = 0; i < 10; i++) {
        camera = make_camera((camera_desc){.forward = random_in_cube(&r, 1)});
        camera.ignore_frustum = true;
        const outputs turned = viewer_cull(v, camera);
        assert_true(outputs_equal(&first, &turned));
    }
}

static void draw_distance_measures_to_the_nearest_point(void **state)
{
    wn_camera camera = default_camera();
    camera.draw_distance = 50;
    assert_true(is_kept(*state, camera, surface_at(49.9)));
    assert_false(is_kept(*state, camera, surface_at(50.1)));
    assert_false(is_kept(*state, camera, at(35, 0, -40)));
}

static void min_pixels_measures_the_diameter(void **state)
{
    wn_camera camera = default_camera();
    camera.min_pixels = 2;
    assert_true(is_kept(*state, camera, at(0, 0, -127)));
    assert_false(is_kept(*state, camera, at(0, 0, -130)));
    camera.min_pixels = 1e6F;
    assert_true(is_kept(*state, camera, at(0, 0, -0.5)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(each_lod_starts_where_its_error_is_one_pixel),
        fixture_test(the_threshold_and_the_resolution_scale_the_error),
        fixture_test(each_step_of_bias_doubles_the_error_tolerated),
        fixture_test(bias_rounds_down_to_a_sixteenth),
        fixture_test(the_largest_stretch_scales_the_error),
        fixture_test(inside_the_bounds_the_lod_is_the_finest),
        fixture_test(an_orthographic_lod_ignores_distance),
        fixture_test(turning_the_camera_changes_no_lod),
        fixture_test(draw_distance_measures_to_the_nearest_point),
        fixture_test(min_pixels_measures_the_diameter),
    };
    return run_fixture_tests(tests);
}
