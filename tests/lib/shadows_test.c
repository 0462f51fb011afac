/* Shadow views: casters in front of the near plane, casting modes, the camera's LODs, and cubes. */
#include "support/maze.h"
#include "support/referee.h"
#include "support/scatter.h"

static const wn_view_desc OCCLUDING_SHADOW = {.shadow = true, .occlusion = true};

/* At y = 10, looking down as far as y = -20. */
static wn_camera sun(bool reversed_z, bool depth_clamp)
{
    wn_camera camera = make_camera((camera_desc){.eye = {0, 10, 0},
                                                 .forward = {0, -1, 0},
                                                 .up = {0, 0, -1},
                                                 .left = -20,
                                                 .right = 20,
                                                 .bottom = -20,
                                                 .top = 20,
                                                 .far_plane = 30,
                                                 .orthographic = true,
                                                 .reversed_z = reversed_z});
    camera.depth_clamp = depth_clamp;
    return camera;
}

static void depth_clamp_keeps_casters_before_the_near_plane_only(void **state)
{
    stage *on = stage_with_shapes(*state);
    const wn_instance_id within = place_sized(on, GEM, xyz(0, 5, 3), 1);
    const wn_instance_id above = place_sized(on, GEM, xyz(0, 50, 0), 1);
    place_sized(on, GEM, xyz(0, -50, 0), 1);
    place_sized(on, GEM, xyz(25, 50, 0), 1);
    for (int i = 0; i < 4; i++) {
        const bool clamps = i / 2;
        const shot shots[] = {shot_create(on, (wn_view_desc){0}, default_camera()),
                              shot_create(on, (wn_view_desc){.shadow = true}, sun(i % 2, clamps))};
        shots_record_plain(shots, 2);
        const pending_outputs *seen = outputs_request(*state, shots[0].viewer->view);
        const outputs cast = outputs_read(*state, shots[1].viewer->view);
        assert_int_equal(outputs_collect(seen).list_length, 0);
        assert_true(outputs_hold(&cast, within));
        assert_int_equal(outputs_hold(&cast, above), clamps);
        assert_int_equal(cast.list_length, 1 + clamps);
    }
}

static void a_clamped_caster_occludes_and_is_not_occluded(void **state)
{
    stage *on = stage_with_shapes(*state);
    referee *r = referee_create(*state);
    const wn_instance_id ground = place_shape(on, CUBE, xyz(0, -5, 0), xyz(30, 1, 30));
    const wn_instance_id cloud = place_shape(on, CUBE, xyz(0, 50, 0), xyz(5, 1, 5));
    const wn_instance_id bird = place_sized(on, GEM, xyz(12, 80, 0), 0.3);
    place_sized(on, GEM, xyz(0, 0, 0), 1);    /* Under the cloud. */
    place_sized(on, GEM, xyz(12, -10, 9), 1); /* Under the ground. */
    for (int reversed_z = 0; reversed_z < 2; reversed_z++) {
        const shot s = shot_create(on, OCCLUDING_SHADOW, sun(reversed_z, true));
        refereed_frame(r, &s);
        refereed_frame(r, &s);
        const outputs cast = refereed_frame(r, &s);
        assert_true(outputs_hold(&cast, ground) && outputs_hold(&cast, cloud));
        assert_true(outputs_hold(&cast, bird));
        assert_int_equal(cast.list_length, 3);
    }
}

/* A one-sided wall hides a cube from a camera and a light in one place, if they draw it. */
static void the_casting_mode_decides_in_which_views_a_wall_occludes(void **state)
{
    static const struct {
        wn_shadow_casting mode;
        bool turned_away;
        bool listed[2], hides[2]; /* For the camera, and for the light. */
    } cases[] = {{WN_SHADOWS_ON, false, {true, true}, {true, true}},
                 {WN_SHADOWS_ON, true, {true, true}, {false, false}},
                 {WN_SHADOWS_OFF, false, {true, false}, {true, false}},
                 {WN_SHADOWS_TWO_SIDED, true, {true, true}, {false, true}},
                 {WN_SHADOWS_ONLY, false, {false, true}, {false, true}}};
    stage *on = stage_with_shapes(*state);
    const wn_instance_id cube = place_sized(on, CUBE, xyz(0, 0, -30), 1);
    const shot shots[] = {shot_create(on, (wn_view_desc){.occlusion = true}, default_camera()),
                          shot_create(on, OCCLUDING_SHADOW, default_camera())};
    for (uint32_t i = 0; i < LENGTH(cases); i++) {
        const double side = cases[i].turned_away ? -1 : 1;
        const wn_transform place = transform_of(diagonal(xyz(5 * side, 5, side)), xyz(0, 0, -10));
        const wn_instance_id wall =
            world_add_one(on->world, (wn_instance_desc){place, shape_mesh(on, LID),
                                                        .cast_shadows = cases[i].mode});
        for (int frame = 0; frame < 3; frame++) {
            fixture_submit(*state);
            shots_record(shots, 2);
        }
        const pending_outputs *pending[] = {outputs_request(*state, shots[0].viewer->view),
                                            outputs_request(*state, shots[1].viewer->view)};
        fixture_finish(*state);
        for (int view = 0; view < 2; view++) {
            const outputs found = outputs_collect(pending[view]);
            assert_int_equal(outputs_hold(&found, wall), cases[i].listed[view]);
            assert_int_equal(outputs_hold(&found, cube), !cases[i].hides[view]);
        }
        world_remove(on->world, &wall, 1);
    }
}

static void a_shadow_view_can_follow_the_cameras_lods_and_limits(void **state)
{
    rng r = {1};
    world *w = scatter_world(*state, &r, 20, 8000, 30);
    wn_camera camera = make_camera((camera_desc){.eye = {15, 0, 5}, .width = 700, .height = 700});
    camera.draw_distance = 30;
    camera.min_pixels = 12;
    camera.ignore_frustum = true;
    viewer *v = viewer_create(w, &(wn_view_desc){.shadow = true});
    wn_camera light = sun(false, false);
    const expectation expected = reference_cull(w, &v->desc, &camera);
    const expectation lit = reference_cull(w, &v->desc, &light);
    for (uint32_t i = 0; i < expected.index_count; i++) {
        verdict *kept = &expected.instances[i].kept;
        *kept = lit.instances[i].kept < *kept ? lit.instances[i].kept : *kept;
    }
    const outputs by_itself = viewer_cull(v, light);
    assert_string_not_equal(audit(&expected, &by_itself), "");

    light.lod_camera = &camera;
    viewer_aim(v, light);
    viewer_record(v);
    const outputs following = outputs_read(*state, v->view);
    assert_as_expected(&expected, &following);
    assert_true(following.list_length > 100);
}

static wn_camera cube_face(uint32_t face)
{
    static const vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return make_camera((camera_desc){.forward = scale(axes[face / 2], face % 2 ? -1 : 1),
                                     .up = axes[(face / 2 + 1) % 3],
                                     .near_plane = 1e-3,
                                     .width = 64,
                                     .height = 64,
                                     .reversed_z = true});
}

static void six_cube_faces_leave_no_caster_out(void **state)
{
    rng r = {2};
    world *w = scatter_world(*state, &r, 20, 5000, 40);
    viewer *faces[6];
    for (uint32_t face = 0; face < LENGTH(faces); face++) {
        faces[face] = viewer_create(w, &(wn_view_desc){.shadow = true});
        viewer_aim(faces[face], cube_face(face));
    }
    const outputs *found = viewers_cull_together(faces, LENGTH(faces));
    bool *listed = fixture_allocate(*state, w->index_count, sizeof *listed);
    for (const outputs *o = found; o < found + LENGTH(faces); o++) {
        for (uint32_t i = 0; i < o->list_length; i++) {
            listed[wn_list_entry_decode(o->list[i]).index] = true;
        }
    }
    for (uint32_t i = 0; i < w->index_count; i++) {
        assert_int_equal(listed[i], w->instances[i].desc.cast_shadows != WN_SHADOWS_OFF);
    }
}

static void cube_faces_with_occlusion_keep_their_pictures(void **state)
{
    rng r = {3};
    const maze *m = maze_create(stage_with_shapes(*state), &r, xyz(0, 0, 0), 3000);
    referee *judge = referee_create(*state);
    shot faces[6];
    for (uint32_t face = 0; face < LENGTH(faces); face++) {
        faces[face] = shot_create(m->stage, OCCLUDING_SHADOW, cube_face(face));
    }
    for (int frame = 0; frame < 4; frame++) {
        maze_edit(m, &r);
        world_set_origin(m->stage->world, random_in_cube(&r, 3));
        shots_record(faces, LENGTH(faces));
        for (uint32_t face = 0; face < LENGTH(faces); face++) {
            referee_check(judge, &faces[face], "A cube face");
        }
        fixture_submit(*state);
    }
    assert_int_equal(referee_faults(judge), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(depth_clamp_keeps_casters_before_the_near_plane_only),
        fixture_test(a_clamped_caster_occludes_and_is_not_occluded),
        fixture_test(the_casting_mode_decides_in_which_views_a_wall_occludes),
        fixture_test(a_shadow_view_can_follow_the_cameras_lods_and_limits),
        fixture_test(six_cube_faces_leave_no_caster_out),
        fixture_test(cube_faces_with_occlusion_keep_their_pictures),
    };
    return run_fixture_tests(tests);
}
