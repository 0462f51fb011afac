/* What a depth pyramid hides and what it must not, to the pixel and the sample. Walls are drawn in
 * a prepass, and one subject behind them is culled with WN_PHASE_AGAINST_DEPTH. */
#include "support/shapes.h"

enum { WALL_LAYER, SUBJECT_LAYER };
enum { WALL_DISTANCE = 10, SUBJECT_DISTANCE = 20, DEPTH_RANGE = 100 };

/* In pixels, from the top left corner. */
typedef struct rectangle {
    double left, top, right, bottom;
} rectangle;

static const rectangle EVERYWHERE = {-1, -1, 5000, 5000};
static const rectangle NOWHERE = {-1, -1, -1, -1};

typedef struct peepshow {
    shot prepass, culled;
    wn_instance_id walls[4], subject;
} peepshow;

static wn_camera pixel_camera(uint32_t width, uint32_t height, double jitter, bool reversed_z)
{
    return make_camera((camera_desc){.left = -jitter,
                                     .right = width - jitter,
                                     .top = height,
                                     .near_plane = 1,
                                     .far_plane = 1 + DEPTH_RANGE,
                                     .width = width,
                                     .height = height,
                                     .orthographic = true,
                                     .reversed_z = reversed_z,
                                     .y_up = true});
}

static void aim(peepshow *p, wn_camera camera)
{
    p->prepass.cameras[0] = p->culled.cameras[0] = camera;
    p->prepass.cameras[0].hidden_layers = 1U << SUBJECT_LAYER;
    p->culled.cameras[0].hidden_layers = 1U << WALL_LAYER;
}

static peepshow peepshow_create(fixture *f, wn_target_desc image, bool reversed_z)
{
    stage *s = stage_with_shapes(f);
    wn_target *target = depth_target(f, image);
    peepshow p = {.prepass = {s, viewer_create(s->world, NULL), .target = target},
                  .culled = {s, viewer_create(s->world, &(wn_view_desc){.occlusion = true}),
                             .target = target}};
    aim(&p, pixel_camera(image.width, image.height, 0, reversed_z));
    for (uint32_t i = 0; i < LENGTH(p.walls); i++) {
        p.walls[i] = place_sized(s, SQUARE, xyz(0, 0, 0), 0);
    }
    p.subject = world_add_one(
        s->world, (wn_instance_desc){at(0, 0, 0), shape_mesh(s, SQUARE), .layer = SUBJECT_LAYER});
    return p;
}

static void cover(const peepshow *p, wn_instance_id id, rectangle r, double distance)
{
    const wn_transform transform =
        transform_of(diagonal(xyz((r.right - r.left) / 2, (r.bottom - r.top) / 2, 1)),
                     xyz((r.left + r.right) / 2, (r.top + r.bottom) / 2, -distance));
    world_move(p->culled.stage->world, &id, &transform, 1);
}

/* Walls off the whole image, but for the hole. */
static void open_hole(const peepshow *p, rectangle hole)
{
    const rectangle all = EVERYWHERE;
    const rectangle around[] = {{all.left, all.top, hole.left, all.bottom},
                                {hole.right, all.top, all.right, all.bottom},
                                {all.left, all.top, all.right, hole.top},
                                {all.left, hole.bottom, all.right, all.bottom}};
    for (uint32_t i = 0; i < LENGTH(around); i++) {
        cover(p, p->walls[i], around[i], WALL_DISTANCE);
    }
}

static bool keeps_at(const peepshow *p, rectangle subject, double distance)
{
    cover(p, p->subject, subject, distance);
    shots_record_plain(&p->prepass, 1);
    shots_draw(&p->prepass, 1, WN_PHASE_ALL);
    shots_record_against_depth(&p->culled, 1);
    fixture_finish(p->culled.stage->fixture);
    wn_view_stats stats;
    assert_ok(wn_view_get_stats(p->culled.viewer->view, &stats));
    return stats.instances_drawn == 1;
}

static bool keeps(const peepshow *p, rectangle subject)
{
    return keeps_at(p, subject, SUBJECT_DISTANCE);
}

/* Tries a hole of one pixel at `places` by `places` points, from corner to corner. */
static void assert_every_hole_shows(const peepshow *p, rectangle subject, int places)
{
    for (int row = 0; row < places; row++) {
        for (int column = 0; column < places; column++) {
            const vec3 last =
                xyz(subject.right - subject.left - 1, subject.bottom - subject.top - 1, 0);
            const double x = subject.left + round(last.x * column / (places - 1));
            const double y = subject.top + round(last.y * row / (places - 1));
            open_hole(p, (rectangle){x, y, x + 1, y + 1});
            if (!keeps(p, subject)) {
                fail_msg("The hole at (%g, %g) did not show the rectangle (%g, %g) to (%g, %g)", x,
                         y, subject.left, subject.top, subject.right, subject.bottom);
            }
        }
    }
    open_hole(p, NOWHERE);
    assert_false(keeps(p, subject));
}

static void a_hole_anywhere_in_seven_by_seven_pixels_shows_what_is_behind(void **state)
{
    for (int reversed_z = 0; reversed_z < 2; reversed_z++) {
        const peepshow p = peepshow_create(*state, (wn_target_desc){67, .height = 45}, reversed_z);
        const double corner = reversed_z ? 29 : 8; /* Across four tiles, or within one. */
        assert_every_hole_shows(&p, (rectangle){corner, corner, corner + 7, corner + 7}, 7);
    }
}

static void a_hole_shows_at_every_level_up_to_the_last_row_and_column(void **state)
{
    const peepshow p = peepshow_create(*state, (wn_target_desc){291, .height = 263}, true);
    static const double sizes[] = {8, 9, 17, 32, 65, 129, 257};
    for (uint32_t i = 0; i < LENGTH(sizes); i++) {
        assert_every_hole_shows(&p, (rectangle){3, 5, 3 + sizes[i], 5 + sizes[i]}, 3);
        assert_every_hole_shows(&p, (rectangle){291 - sizes[i], 263 - sizes[i], 291, 263}, 3);
    }
}

static void a_hole_shows_in_an_image_wide_enough_for_a_tall_summit(void **state)
{
    const peepshow p = peepshow_create(*state, (wn_target_desc){4099, .height = 3}, false);
    assert_every_hole_shows(&p, (rectangle){0, 0, 4099, 3}, 4);
}

static void a_hole_over_any_one_sample_shows_what_is_behind(void **state)
{
    fixture *f = *state;
    if (!f->handles->properties.limits.standardSampleLocations) {
        skip();
    }
    static const double samples[][2] = {
        {0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    const peepshow p = peepshow_create(f, (wn_target_desc){64, 64, .samples = 4}, false);
    const rectangle large = {10, 10, 50, 50};
    for (uint32_t i = 0; i < LENGTH(samples); i++) {
        const double x = 31 + samples[i][0];
        const double y = 20 + samples[i][1];
        const rectangle hole = {x - 0.1, y - 0.1, x + 0.1, y + 0.1};
        open_hole(&p, hole);
        assert_true(keeps(&p, large));
        assert_true(keeps(&p, hole)); /* Though it misses the pixel's centre. */
    }
    open_hole(&p, (rectangle){31.4, 20.4, 31.6, 20.6});
    assert_false(keeps(&p, large));
}

static void jitter_moves_slivers_and_slits_onto_pixel_centres(void **state)
{
    peepshow p = peepshow_create(*state, (wn_target_desc){256, .height = 256}, false);
    const rectangle sliver = {100.1, 50, 100.4, 60};
    const rectangle large = {90, 40, 110, 70};
    for (int jittered = 0; jittered < 2; jittered++) {
        aim(&p, pixel_camera(256, 256, jittered ? 0.25 : 0, false));
        open_hole(&p, EVERYWHERE);
        assert_int_equal(keeps(&p, sliver), jittered);
        open_hole(&p, sliver);
        assert_int_equal(keeps(&p, large), jittered);
    }
}

/* The prepass draws to the whole image, and the culled view has the part from (21, 13) on. */
static void depth_outside_the_viewport_neither_hides_nor_shows(void **state)
{
    peepshow p = peepshow_create(*state, (wn_target_desc){128, .height = 96}, false);
    p.culled.cameras[0] = pixel_camera(40, 30, 0, false);
    p.culled.cameras[0].hidden_layers = 1U << WALL_LAYER;
    const rectangle across_the_edges = {-10, -10, 50, 40};
    const rectangle top_left = {0, 0, 1, 1};
    for (int flipped = 0; flipped < 2; flipped++) {
        p.culled.viewports[0] =
            flipped ? (VkViewport){21, 43, 40, -30, 0, 1} : (VkViewport){21, 13, 40, 30, 0, 1};
        open_hole(&p, (rectangle){21, 13, 61, 43});
        assert_true(keeps(&p, top_left));
        assert_true(keeps(&p, (rectangle){39, 29, 40, 30}));

        open_hole(&p, (rectangle){21, 13, 22, 14});
        assert_int_equal(keeps(&p, top_left), !flipped);
        assert_int_equal(keeps(&p, (rectangle){0, 29, 1, 30}), flipped);

        open_hole(&p, EVERYWHERE);
        cover(&p, p.walls[0], (rectangle){21, 13, 61, 43}, WALL_DISTANCE);
        assert_false(keeps(&p, across_the_edges));
    }
}

static void a_surface_that_rounds_to_the_walls_depth_is_kept(void **state)
{
    const rectangle subject = {4, 4, 12, 12};
    const double step = DEPTH_RANGE / 65535.0;
    for (int reversed_z = 0; reversed_z < 2; reversed_z++) {
        const wn_target_desc image = {16, 16, .depth_format = VK_FORMAT_D16_UNORM};
        const peepshow p = peepshow_create(*state, image, reversed_z);
        for (int i = 0; i < 4; i++) {
            const double wall = 1 + (1000 + i) * step;
            cover(&p, p.walls[0], EVERYWHERE, wall);
            assert_true(keeps_at(&p, subject, wall));
            assert_true(keeps_at(&p, subject, wall + 0.45 * step));
            assert_false(keeps_at(&p, subject, wall + 3 * step));
        }
    }
}

static void a_margin_keeps_what_is_that_little_behind(void **state)
{
    const rectangle subject = {4, 4, 12, 12};
    for (int reversed_z = 0; reversed_z < 2; reversed_z++) {
        peepshow p = peepshow_create(*state, (wn_target_desc){16, .height = 16}, reversed_z);
        open_hole(&p, NOWHERE);
        assert_true(keeps_at(&p, subject, WALL_DISTANCE));
        assert_false(keeps_at(&p, subject, WALL_DISTANCE + 0.01));
        p.culled.margin = 1.0F / DEPTH_RANGE;
        assert_true(keeps_at(&p, subject, WALL_DISTANCE + 0.99));
        assert_false(keeps_at(&p, subject, WALL_DISTANCE + 1.01));
    }
}

static void assert_level_has_one_far_texel(fixture *f, wn_pyramid_level level, uint32_t far_x,
                                           uint32_t far_y, bool reversed_z)
{
    const wn_readback *snapshot = fixture_read_back(f, level.texels);
    fixture_finish(f);
    const float *texels = wn_readback_data(snapshot);
    const float farthest = reversed_z ? 0 : -1;
    for (uint32_t y = 0; y < level.height; y++) {
        for (uint32_t x = 0; x < level.width; x++) {
            const float wall = 1 - (WALL_DISTANCE - 1.0F) / DEPTH_RANGE;
            const float expected = farthest + (x == far_x && y == far_y ? 0 : wall);
            assert_float_equal(texels[y * level.pitch + x], expected, 1e-5);
        }
    }
}

static void every_level_can_be_read_and_holds_the_farthest_depth(void **state)
{
    /* The third build has the first one's summit, and must keep nothing of it. The later ones find
     * another layout's texels where theirs goes, or new memory. */
    static const struct {
        uint32_t width, height, hole_x, hole_y;
    } builds[] = {{150, 45, 21, 38}, {150, 45, 81, 38}, {150, 45, 141, 38},
                  {3, 600, 1, 599},  {1, 1, 0, 0},      {150, 45, 81, 38}};
    for (int reversed_z = 0; reversed_z < 2; reversed_z++) {
        peepshow p = peepshow_create(*state, (wn_target_desc){1, .height = 1}, reversed_z);
        const wn_view *view = p.culled.viewer->view;
        assert_int_equal(wn_view_pyramid_level(view, 0, 0).width, 0);
        for (uint32_t i = 0; i < LENGTH(builds); i++) {
            const uint32_t width = builds[i].width;
            const uint32_t height = builds[i].height;
            const uint32_t x = builds[i].hole_x;
            const uint32_t y = builds[i].hole_y;
            p.prepass.target = p.culled.target =
                depth_target(*state, (wn_target_desc){width, .height = height});
            aim(&p, pixel_camera(width, height, 0, reversed_z));
            open_hole(&p, (rectangle){x, y, x + 1, y + 1});
            assert_int_equal(keeps(&p, (rectangle){0, 0, 12, 12}), x == 0);

            uint32_t n = 0;
            for (wn_pyramid_level level; (level = wn_view_pyramid_level(view, 0, n)).width > 0;
                 n++) {
                assert_int_equal(level.width, ((width - 1) >> n) + 1);
                assert_int_equal(level.height, ((height - 1) >> n) + 1);
                assert_level_has_one_far_texel(*state, level, x >> n, y >> n, reversed_z);
            }
            assert_in_range(wn_view_pyramid_level(view, 0, n - 1).width, 1, 4);
        }
        assert_int_equal(wn_view_pyramid_level(view, 1, 0).width, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_hole_anywhere_in_seven_by_seven_pixels_shows_what_is_behind),
        fixture_test(a_hole_shows_at_every_level_up_to_the_last_row_and_column),
        fixture_test(a_hole_shows_in_an_image_wide_enough_for_a_tall_summit),
        fixture_test(a_hole_over_any_one_sample_shows_what_is_behind),
        fixture_test(jitter_moves_slivers_and_slits_onto_pixel_centres),
        fixture_test(depth_outside_the_viewport_neither_hides_nor_shows),
        fixture_test(a_surface_that_rounds_to_the_walls_depth_is_kept),
        fixture_test(a_margin_keeps_what_is_that_little_behind),
        fixture_test(every_level_can_be_read_and_holds_the_farthest_depth),
    };
    return run_fixture_tests(tests);
}
