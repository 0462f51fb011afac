/* Cameras and bounds that other cullers have got wrong. */
#include "support/scatter.h"
#include "support/viewer.h"

static bool keeps_ball(fixture *f, camera_desc camera, float radius, wn_transform transform)
{
    world *w = world_create(f);
    world_place(w, world_add_ball(w, radius), transform);
    return world_cull(w, make_camera(camera)).list_length == 1;
}

static bool keeps_box(fixture *f, wn_box bounds, wn_transform transform)
{
    world *w = world_create(f);
    const wn_lod lod = {.parts = &(wn_part){.count = 3}, .part_count = 1};
    const wn_mesh_desc mesh = {.bounds = bounds, .lods = &lod, .lod_count = 1};
    world_place(w, world_add_mesh(w, &mesh), transform);
    return world_cull(w, default_camera()).list_length == 1;
}

enum { CONVENTIONS = 8 };

static camera_desc in_convention(camera_desc camera, unsigned convention)
{
    camera.reversed_z = convention & 1U;
    camera.y_up = convention & 2U;
    camera.left_handed = convention & 4U;
    return camera;
}

static void depth_conventions_give_the_same_survivors(void **state)
{
    rng r = {1};
    viewer *v = viewer_create(scatter_world(*state, &r, 4, 2000, 50), NULL);
    const outputs first = viewer_cull(v, default_camera());
    assert_in_range(first.list_length, 200, 600);

    const double beyond_the_scene[] = {0, 200};
    for (unsigned i = 0; i < 2 * CONVENTIONS; i++) {
        const camera_desc camera = {.far_plane = beyond_the_scene[i / CONVENTIONS]};
        const outputs other = viewer_cull(v, make_camera(in_convention(camera, i)));
        assert_true(outputs_equal(&first, &other));
    }
}

static void near_and_far_planes_cut_in_every_convention(void **state)
{
    for (unsigned i = 0; i < CONVENTIONS; i++) {
        const camera_desc camera =
            in_convention((camera_desc){.near_plane = 2, .far_plane = 20}, i);
        assert_false(keeps_ball(*state, camera, 0.5F, at(0, 0, -1.45)));
        assert_true(keeps_ball(*state, camera, 0.5F, at(0, 0, -1.55)));
        assert_true(keeps_ball(*state, camera, 0.5F, at(0, 0, -20.45)));
        assert_false(keeps_ball(*state, camera, 0.5F, at(0, 0, -20.55)));
    }
}

/* In float32, this far plane is the difference of two rows that agree to the last bit. */
static void a_huge_depth_range_keeps_what_is_far_away(void **state)
{
    for (unsigned i = 0; i < CONVENTIONS; i++) {
        const camera_desc camera = {.near_plane = 0.01, .far_plane = 1e6};
        assert_true(keeps_ball(*state, in_convention(camera, i), 1, at(0, 0, -5e5)));
        assert_true(keeps_ball(*state, in_convention((camera_desc){0}, i), 1, at(0, 0, -1e17)));
    }
}

static void an_asymmetric_frustum_is_not_mirrored_about_its_axis(void **state)
{
    const camera_desc camera = {.left = -0.5, .right = 1.5};
    assert_true(keeps_ball(*state, camera, 0.1F, at(13, 0, -10)));
    assert_false(keeps_ball(*state, camera, 0.1F, at(-6, 0, -10)));
}

static void an_oblique_near_plane_cuts_where_it_lies(void **state)
{
    for (unsigned i = 0; i < CONVENTIONS; i++) {
        const camera_desc mirror = in_convention((camera_desc){.near_plane = 10, .tilt_x = 0.5}, i);
        assert_true(keeps_ball(*state, mirror, 0.1F, at(-4, 0, -9)));
        assert_false(keeps_ball(*state, mirror, 0.1F, at(4, 0, -11)));
    }
}

static void each_eye_keeps_its_own_edge(void **state)
{
    world *w = world_create(*state);
    const wn_mesh_id speck = world_add_ball(w, 0.005F);
    const wn_instance_id edges[] = {world_place(w, speck, at(-1.02, 0, -1)),
                                    world_place(w, speck, at(1.02, 0, -1))};
    viewer *const eyes[] = {viewer_create(w, NULL), viewer_create(w, NULL)};
    viewer_aim(eyes[0], make_camera((camera_desc){.eye.x = -0.032}));
    viewer_aim(eyes[1], make_camera((camera_desc){.eye.x = 0.032}));

    const outputs *seen = viewers_cull_together(eyes, 2);
    for (int eye = 0; eye < 2; eye++) {
        assert_true(outputs_hold(&seen[eye], edges[eye]));
        assert_false(outputs_hold(&seen[eye], edges[1 - eye]));
    }
}

static void bounds_that_hold_the_camera_are_kept(void **state)
{
    assert_true(keeps_ball(*state, (camera_desc){.far_plane = 10}, 1000, at(0, 0, 500)));
    assert_true(keeps_box(*state, (wn_box){{-1, -1, -0.2F}, {1, 1, 100}}, at(0, 0, 0)));
}

static void off_centre_bounds_count_and_the_pivot_does_not(void **state)
{
    const wn_box aside = {{49, -1, -1}, {51, 1, 1}};
    assert_true(keeps_box(*state, aside, at(-50, 0, -10)));
    assert_false(keeps_box(*state, aside, at(0, 0, -10)));
}

static void a_slender_instance_is_judged_by_its_box(void **state)
{
    const wn_box beam = {{-100, -0.5F, -0.5F}, {100, 0.5F, 0.5F}};
    assert_false(keeps_box(*state, beam, at(0, 12, -10)));
    assert_true(keeps_box(*state, beam, at(0, 10.9, -10)));
    assert_true(keeps_box(*state, beam, at(109, 0, -10)));
}

static void points_and_collapsed_instances_are_culled_where_they_are(void **state)
{
    const wn_box point = {{0, 0, 0}, {0, 0, 0}};
    assert_true(keeps_box(*state, point, at(9.9, 0, -10)));
    assert_false(keeps_box(*state, point, at(10.1, 0, -10)));

    const wn_box cube = {{-1, -1, -1}, {1, 1, 1}};
    const mat3 zero = diagonal(xyz(0, 0, 0));
    assert_true(keeps_box(*state, cube, transform_of(zero, xyz(9.9, 0, -10))));
    assert_false(keeps_box(*state, cube, transform_of(zero, xyz(10.1, 0, -10))));
}

/* No row or column of this shear is longer than 1.42, yet it stretches a diagonal by 1.62. */
static void a_shear_reaches_farther_than_any_of_its_axes(void **state)
{
    const mat3 shear = {{{1, 1, 0}, {0, 1, 0}, {0, 0, 1}}};
    const vec3 longest = normalise(xyz((1 + sqrt(5)) / 2, 1, 0));
    const camera_desc camera = {.forward = longest, .up = {0, 0, 1}, .far_plane = 10};
    assert_true(keeps_ball(*state, camera, 1, transform_of(shear, scale(longest, 11.6))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(depth_conventions_give_the_same_survivors),
        fixture_test(near_and_far_planes_cut_in_every_convention),
        fixture_test(a_huge_depth_range_keeps_what_is_far_away),
        fixture_test(an_asymmetric_frustum_is_not_mirrored_about_its_axis),
        fixture_test(an_oblique_near_plane_cuts_where_it_lies),
        fixture_test(each_eye_keeps_its_own_edge),
        fixture_test(bounds_that_hold_the_camera_are_kept),
        fixture_test(off_centre_bounds_count_and_the_pivot_does_not),
        fixture_test(a_slender_instance_is_judged_by_its_box),
        fixture_test(points_and_collapsed_instances_are_culled_where_they_are),
        fixture_test(a_shear_reaches_farther_than_any_of_its_axes),
    };
    return run_fixture_tests(tests);
}
