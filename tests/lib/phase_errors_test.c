/* What the calls of a frame with occlusion refuse. The frame can go on after a refusal. */
#include "support/fog.h"

static shot small_shot(fixture *f, bool occlusion)
{
    rng r = {1};
    return fog_shot(fog_stage(f, &r, FEW_MESHES, 500), (wn_view_desc){.occlusion = occlusion});
}

static void assert_too_soon(const shot *s, wn_phase phase, const char *words)
{
    fixture *f = s->stage->fixture;
    assert_refused(f, wn_cmd_cull(fixture_cmd(f), &s->viewer->view, 1, phase),
                   WN_ERROR_INVALID_OPERATION, words);
}

static void occlusion_and_depth_clamp_need_the_direction_of_z(void **state)
{
    fixture *f = *state;
    wn_view *occluding = small_shot(f, true).viewer->view;
    wn_view *plain = small_shot(f, false).viewer->view;
    const wn_camera good = default_camera();
    for (VkCompareOp test = VK_COMPARE_OP_NEVER; test <= VK_COMPARE_OP_ALWAYS; test++) {
        wn_camera camera = good;
        camera.depth_test = test;
        assert_ok(wn_view_set_camera(plain, &camera));
        if (test == VK_COMPARE_OP_LESS || test == VK_COMPARE_OP_LESS_OR_EQUAL ||
            test == VK_COMPARE_OP_GREATER || test == VK_COMPARE_OP_GREATER_OR_EQUAL) {
            assert_ok(wn_view_set_camera(occluding, &camera));
            continue;
        }
        assert_invalid(f, wn_view_set_camera(occluding, &camera), "depth_test");
        assert_invalid(f, wn_view_set_stereo_cameras(occluding, &good, &camera), "depth_test");
        camera.depth_clamp = true;
        assert_invalid(f, wn_view_set_camera(plain, &camera), "depth_test");
    }
}

static void second_cameras_are_checked_too(void **state)
{
    fixture *f = *state;
    wn_view *view = small_shot(f, true).viewer->view;
    wn_camera camera = default_camera();
    wn_camera bad = camera;
    bad.projection[0] = NAN;
    assert_invalid(f, wn_view_set_stereo_cameras(view, &camera, NULL), "null");
    assert_invalid(f, wn_view_set_stereo_cameras(view, NULL, &camera), "null");
    assert_invalid(f, wn_view_set_stereo_cameras(view, &camera, &bad), "projection");
    camera.lod_camera = &bad;
    assert_invalid(f, wn_view_set_camera(view, &camera), "projection");
}

static void each_phase_needs_the_steps_before_it(void **state)
{
    fixture *f = *state;
    const shot s = small_shot(f, true);
    shots_begin(&s, 1);
    assert_invalid(f, wn_cmd_cull(f->cmd, &s.viewer->view, 1, WN_PHASE_AGAINST_DEPTH + 1), "phase");
    assert_too_soon(&s, WN_PHASE_LATE, "WN_PHASE_EARLY");
    assert_too_soon(&s, WN_PHASE_AGAINST_DEPTH, "wn_cmd_build_pyramids");

    shots_draw(&s, 1, WN_PHASE_EARLY);
    shots_build_pyramids(&s, 1);
    shots_cull(&s, 1, WN_PHASE_EARLY);
    assert_too_soon(&s, WN_PHASE_LATE, "wn_cmd_build_pyramids");
    shots_build_pyramids(&s, 1);
    shots_cull(&s, 1, WN_PHASE_LATE);
    assert_too_soon(&s, WN_PHASE_LATE, "WN_PHASE_EARLY");

    const shot plain = small_shot(f, false);
    shots_record_first_half(&plain, 1);
    assert_too_soon(&plain, WN_PHASE_AGAINST_DEPTH, "created with occlusion");
}

static void a_new_frame_camera_scene_or_cull_voids_the_early_phase(void **state)
{
    fixture *f = *state;
    const shot s = small_shot(f, true);
    shots_record_first_half(&s, 1);
    fixture_submit(f);
    assert_too_soon(&s, WN_PHASE_LATE, "WN_PHASE_EARLY");
    assert_too_soon(&s, WN_PHASE_AGAINST_DEPTH, "wn_cmd_build_pyramids");

    shots_record_first_half(&s, 1);
    viewer_aim(s.viewer, s.cameras[0]);
    assert_too_soon(&s, WN_PHASE_LATE, "WN_PHASE_EARLY");

    shots_record_first_half(&s, 1);
    world_set_origin(s.stage->world, xyz(1, 0, 0));
    world_update(s.stage->world);
    assert_too_soon(&s, WN_PHASE_LATE, "WN_PHASE_EARLY");

    shots_record_first_half(&s, 1);
    shots_cull(&s, 1, WN_PHASE_ALL);
    assert_too_soon(&s, WN_PHASE_LATE, "WN_PHASE_EARLY");
}

static void only_the_early_phase_can_be_drawn_before_the_late_cull(void **state)
{
    fixture *f = *state;
    const shot s = small_shot(f, true);
    shots_record_first_half(&s, 1);
    wn_pass *pass = NULL;
    assert_ok(wn_cmd_begin_target(f->cmd, s.target, NULL));
    assert_ok(wn_begin_pass(f->cmd, f->context, &(wn_pass_desc){.target = s.target}, &pass));
    const wn_view *view = s.viewer->view;
    const wn_result too_soon = WN_ERROR_INVALID_OPERATION;
    assert_refused(f, wn_cmd_draw_view(pass, view, 0, WN_PHASE_LATE), too_soon, "WN_PHASE_LATE");
    assert_refused(f, wn_cmd_draw_view(pass, view, 0, WN_PHASE_ALL), too_soon, "WN_PHASE_LATE");
    assert_invalid(f, wn_cmd_draw_view(pass, view, 0, WN_PHASE_AGAINST_DEPTH + 1), "phase");
    assert_ok(wn_end_pass(pass));
    assert_ok(wn_cmd_end_target(f->cmd, s.target));
}

/* The bad one is the third: that of a stereo view's right eye, after a view that needs none. */
static void bad_depths_are_refused_by_position(void **state)
{
    fixture *f = *state;
    const shot plain = small_shot(f, false);
    shot shots[] = {plain, fog_shot(plain.stage, (wn_view_desc){.occlusion = true})};
    shots[1].stereo = true;
    shots[1].cameras[1] = shots[1].cameras[0];
    shots_begin(shots, 2);
    shots_draw(shots, 2, WN_PHASE_ALL);

    wn_view *const views[] = {shots[0].viewer->view, shots[1].viewer->view};
    const wn_depth good = shot_depth(&shots[1], 0);
    wn_depth depths[3] = {[1] = good};
#define REFUSES(member, value, result)                                                             \
    depths[2] = good;                                                                              \
    depths[2].member = (value);                                                                    \
    assert_refused(f, wn_cmd_build_pyramids(f->cmd, views, 2, depths), result, "depths[2]." #member)
    const wn_result invalid = WN_ERROR_INVALID_ARGUMENT;
    REFUSES(view, VK_NULL_HANDLE, invalid);
    REFUSES(format, VK_FORMAT_R32_SFLOAT, invalid);
    REFUSES(margin, -1, invalid);
    REFUSES(margin, NAN, invalid);
    REFUSES(margin, INFINITY, invalid);
    static const VkViewport viewports[] = {
        {0, 0, 64, 0, 0, 1},    {0, 0, 0, 64, 0, 1},     {0, 0, -64, 64, 0, 1},
        {NAN, 0, 64, 64, 0, 1}, {0, 1e9F, 64, 64, 0, 1}, {0, 0, 64, 64, 1, 0},
        {0, 0, 64, 64, -1, 1},  {0, 0, 64, 64, 0, 2},    {0, 0, 64, 64, 0, NAN}};
    for (uint32_t i = 0; i < LENGTH(viewports); i++) {
        REFUSES(viewport, viewports[i], invalid);
    }
    REFUSES(viewport, ((VkViewport){0, 0, WN_MAX_VIEWPORT + 1, 64, 0, 1}), WN_ERROR_LIMIT);
    REFUSES(viewport, ((VkViewport){0, 0, 64, -1.0F - WN_MAX_VIEWPORT, 0, 1}), WN_ERROR_LIMIT);
#undef REFUSES
    assert_invalid(f, wn_cmd_build_pyramids(f->cmd, views, 2, NULL), "depths");
    assert_invalid(f, wn_cmd_build_pyramids(NULL, views, 2, depths), "cmd");
    assert_result(wn_cmd_build_pyramids(f->cmd, NULL, 2, depths), invalid);
    assert_too_soon(&shots[1], WN_PHASE_AGAINST_DEPTH, "wn_cmd_build_pyramids");

    depths[2] = good;
    assert_ok(wn_cmd_build_pyramids(f->cmd, views, 2, depths));
    shots_cull(&shots[1], 1, WN_PHASE_AGAINST_DEPTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(occlusion_and_depth_clamp_need_the_direction_of_z),
        fixture_test(second_cameras_are_checked_too),
        fixture_test(each_phase_needs_the_steps_before_it),
        fixture_test(a_new_frame_camera_scene_or_cull_voids_the_early_phase),
        fixture_test(only_the_early_phase_can_be_drawn_before_the_late_cull),
        fixture_test(bad_depths_are_refused_by_position),
    };
    return run_fixture_tests(tests);
}
