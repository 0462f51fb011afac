/* One list for two eyes. */
#include "support/referee.h"
#include "support/scatter.h"
#include "support/shapes.h"

enum { PIXELS = 128 };

/* Side by side in one image. */
static shot stereo_shot(stage *on, wn_view_desc desc, double half_separation)
{
    shot s = {.stage = on,
              .viewer = viewer_create(on->world, &desc),
              .target = depth_target(on->fixture, (wn_target_desc){2 * PIXELS, .height = PIXELS}),
              .stereo = true};
    for (int eye = 0; eye < 2; eye++) {
        const vec3 place = {eye ? half_separation : -half_separation, 0, 0};
        s.cameras[eye] = make_camera((camera_desc){place, .width = PIXELS, .height = PIXELS});
        s.viewports[eye] = (VkViewport){(float)(eye * PIXELS), 0, PIXELS, PIXELS, 0, 1};
    }
    return s;
}

static outputs cull_plainly(const shot *s)
{
    shots_record_plain(s, 1);
    return outputs_read(s->stage->fixture, s->viewer->view);
}

static void the_list_has_what_either_eye_sees_at_its_edge(void **state)
{
    stage *on = stage_with_shapes(*state);
    const wn_instance_id left = place_sized(on, GEM, xyz(-1.02, 0, -1), 0.005);
    const wn_instance_id right = place_sized(on, GEM, xyz(1.02, 0, -1), 0.005);
    const wn_instance_id both = place_sized(on, GEM, xyz(0, 0, -1), 0.005);
    place_sized(on, GEM, xyz(1.05, 0, -1), 0.005);
    const shot s = stereo_shot(on, (wn_view_desc){0}, 0.032);
    const outputs found = cull_plainly(&s);
    assert_true(outputs_hold(&found, left) && outputs_hold(&found, right));
    assert_true(outputs_hold(&found, both));
    assert_int_equal(found.list_length, 3);
}

static void the_list_is_the_union_of_the_eyes_with_the_left_ones_criteria(void **state)
{
    stage *on = stage_with_shapes(*state);
    rng r = {1};
    scatter_instances(on->world, &r, 10000, 50);
    shot s = stereo_shot(on, (wn_view_desc){0}, 10);
    s.cameras[0].hidden_layers = 0xFF;
    wn_camera right = s.cameras[1];
    right.hidden_layers = s.cameras[0].hidden_layers;
    s.cameras[1].hidden_layers = 0xFF00;
    s.cameras[1].lod_error = 50;

    wn_camera all_round = s.cameras[0];
    all_round.ignore_frustum = true;
    const expectation expected = reference_cull(on->world, &s.viewer->desc, &all_round);
    const expectation by_left = reference_cull(on->world, &s.viewer->desc, &s.cameras[0]);
    const expectation by_right = reference_cull(on->world, &s.viewer->desc, &right);
    for (uint32_t i = 0; i < expected.index_count; i++) {
        const verdict a = by_left.instances[i].kept;
        const verdict b = by_right.instances[i].kept;
        expected.instances[i].kept = a > b ? a : b;
    }
    const outputs found = cull_plainly(&s);
    assert_as_expected(&expected, &found);
}

/* From eyes at x = -1 and 1, the post at z = -10 shades x = -2 to 4 and -4 to 2 at z = -20. */
static void only_what_is_hidden_from_both_eyes_is_occluded(void **state)
{
    stage *on = stage_with_shapes(*state);
    place_shape(on, SQUARE, xyz(0, 0, -10), xyz(1.5, 8, 1));
    const wn_instance_id for_left = place_sized(on, CUBE, xyz(-3, 0, -20), 0.4);
    const wn_instance_id for_right = place_sized(on, CUBE, xyz(3, 0, -20), 0.4);
    const wn_instance_id for_neither = place_sized(on, CUBE, xyz(0, 0, -20), 0.4);
    shot s = stereo_shot(on, (wn_view_desc){.occlusion = true}, 1);
    referee *r = referee_create(*state);
    shot_settle(&s);
    const outputs both = refereed_frame(r, &s);
    assert_true(outputs_hold(&both, for_left) && outputs_hold(&both, for_right));
    assert_false(outputs_hold(&both, for_neither));

    s.stereo = false;
    const outputs left_alone = shot_settle(&s);
    assert_true(outputs_hold(&left_alone, for_left));
    assert_false(outputs_hold(&left_alone, for_right));
    s.stereo = true;
    assert_int_equal(refereed_frame(r, &s).list_length, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(the_list_has_what_either_eye_sees_at_its_edge),
        fixture_test(the_list_is_the_union_of_the_eyes_with_the_left_ones_criteria),
        fixture_test(only_what_is_hidden_from_both_eyes_is_occluded),
    };
    return run_fixture_tests(tests);
}
