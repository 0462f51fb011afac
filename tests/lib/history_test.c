/* Two phases over several frames: whatever a view remembers, the frame after a change is right. And
 * parts that do not write depth are hidden, but hide nothing. */
#include "support/referee.h"
#include "support/shapes.h"

/* A view that has settled on a wall, with a small cube hidden behind it. */
typedef struct hideout {
    stage *stage;
    referee *referee;
    shot shot;
    wn_instance_id wall, cube;
} hideout;

static wn_camera camera_at(vec3 eye, uint32_t pixels)
{
    return make_camera((camera_desc){.eye = eye, .width = pixels, .height = pixels});
}

static hideout hideout_with(fixture *f, wn_view_desc view)
{
    stage *s = stage_with_shapes(f);
    view.occlusion = true;
    hideout h = {s, referee_create(f), .shot = shot_create(s, view, camera_at(xyz(0, 0, 0), 64))};
    h.wall = place_sized(s, SQUARE, xyz(0, 0, -10), 5);
    h.cube = place_sized(s, CUBE, xyz(0, 0, -30), 1);
    const outputs settled = shot_settle(&h.shot);
    assert_true(outputs_hold(&settled, h.wall));
    assert_int_equal(settled.list_length, 1);
    return h;
}

static hideout hideout_create(fixture *f)
{
    return hideout_with(f, (wn_view_desc){0});
}

static void move_to(const hideout *h, wn_instance_id id, vec3 place)
{
    world *w = h->stage->world;
    const mat3 linear = linear_part(&w->instances[wn_instance_index(id)].desc.transform);
    const wn_transform moved = transform_of(linear, place);
    world_move(w, &id, &moved, 1);
}

static void assert_next_frame_shows(const hideout *h, wn_instance_id id)
{
    const outputs found = refereed_frame(h->referee, &h->shot);
    assert_true(outputs_hold(&found, id));
}

static void removing_the_occluder(void **state)
{
    const hideout h = hideout_create(*state);
    world_remove(h.stage->world, &h.wall, 1);
    assert_next_frame_shows(&h, h.cube);
}

static void moving_the_occluder(void **state)
{
    const hideout h = hideout_create(*state);
    move_to(&h, h.wall, xyz(7, 0, -10));
    assert_next_frame_shows(&h, h.cube);
}

static void cutting_the_camera(void **state)
{
    hideout h = hideout_create(*state);
    h.shot.cameras[0] = camera_at(xyz(0, 0, -11), 64);
    assert_next_frame_shows(&h, h.cube);
}

/* The slit falls between the pixels of the small image. */
static void resizing_the_image(void **state)
{
    hideout h = hideout_create(*state);
    move_to(&h, h.wall, xyz(-5.1, 0, -10));
    place_sized(h.stage, SQUARE, xyz(5.1, 0, -10), 5);
    const shot small = h.shot;
    const shot large = shot_create(h.stage, (wn_view_desc){0}, camera_at(xyz(0, 0, 0), 300));
    for (int round = 0; round < 2; round++) {
        assert_int_equal(shot_settle(&small).list_length, 2);
        h.shot.cameras[0] = large.cameras[0];
        h.shot.target = large.target;
        assert_next_frame_shows(&h, h.cube);
    }
}

static void turning_occlusion_off_and_on(void **state)
{
    const hideout h = hideout_create(*state);
    assert_int_equal(viewer_cull(h.shot.viewer, h.shot.cameras[0]).list_length, 2);
    move_to(&h, h.cube, xyz(20, 0, -30));
    assert_int_equal(viewer_cull(h.shot.viewer, h.shot.cameras[0]).list_length, 2);
    assert_next_frame_shows(&h, h.cube);
}

static void reusing_a_hidden_instances_index(void **state)
{
    const hideout h = hideout_create(*state);
    world_remove(h.stage->world, &h.cube, 1);
    refereed_frame(h.referee, &h.shot);
    const wn_instance_id heir = place_sized(h.stage, CUBE, xyz(20, 0, -30), 1);
    assert_int_equal(wn_instance_index(heir), wn_instance_index(h.cube));
    assert_next_frame_shows(&h, heir);
}

/* It grows the view's memory too, and leaves the history of each slot to some other instance. */
static void reordering_the_scene(void **state)
{
    const hideout h = hideout_create(*state);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 1100; i++) {
            place_sized(h.stage, GEM, xyz(i % 40 - 20, 0.03 * i - 16, -25 - round), 0.7);
        }
        assert_next_frame_shows(&h, h.wall);
        assert_next_frame_shows(&h, h.wall);
    }
}

static void abandoning_a_frame_after_its_early_phase(void **state)
{
    const hideout h = hideout_create(*state);
    move_to(&h, h.cube, xyz(20, 0, -30));
    shot_settle(&h.shot);
    for (int abandoned = 1; abandoned <= 3; abandoned++) {
        for (int i = 0; i < abandoned; i++) {
            shots_begin(&h.shot, 1);
            shots_cull(&h.shot, 1, WN_PHASE_EARLY);
        }
        assert_int_equal(refereed_frame(h.referee, &h.shot).list_length, 2);
    }
}

static void what_becomes_hidden_is_gone_by_the_third_frame(void **state)
{
    const hideout h = hideout_create(*state);
    move_to(&h, h.cube, xyz(0, 0, -5));
    assert_int_equal(shot_settle(&h.shot).list_length, 2);
    move_to(&h, h.cube, xyz(0, 0, -12));
    assert_int_equal(shot_settle(&h.shot).list_length, 1);
}

/* The boulder's cube stands out past the wall, but the square of its last LOD does not. */
static void a_lod_is_occluded_by_its_own_bounds(void **state)
{
    hideout h = hideout_create(*state);
    const wn_instance_id boulder = place_shape(h.stage, BOULDER, xyz(12, 0, -30), xyz(1, 1, 10));
    h.shot.cameras[0].lod_error = 1000;
    assert_int_equal(shot_settle(&h.shot).list_length, 1);
    h.shot.cameras[0].lod_error = WN_LOD_FINEST;
    assert_next_frame_shows(&h, boulder);
}

/* How often the commands of a batch draw the instance. */
static uint32_t times_drawn(const outputs *o, uint32_t batch, wn_instance_id id)
{
    uint32_t times = 0;
    for (const command *c = o->commands; c < o->commands + o->command_count; c++) {
        for (uint32_t i = 0; c->batch == batch && i < c->instance_count; i++) {
            const wn_list_entry entry = wn_list_entry_decode(o->list[c->first_instance + i]);
            times += entry.index == wn_instance_index(id);
        }
    }
    return times;
}

static uint32_t range_count(const shot *s, uint32_t batch, wn_phase phase)
{
    uint32_t count;
    wn_view_ranges(s->viewer->view, batch, phase, &count);
    return count;
}

static void glass_is_drawn_once_and_only_late(void **state)
{
    const hideout h = hideout_create(*state);
    const wn_instance_id pane = place_sized(h.stage, PANE, xyz(-3, 0, -5), 1);
    const wn_instance_id lantern = place_sized(h.stage, LANTERN, xyz(3, 0, -5), 1);
    const shot plain = shot_create(h.stage, (wn_view_desc){0}, h.shot.cameras[0]);
    for (int frame = 0; frame < 6; frame++) {
        const shot *s = frame % 2 ? &plain : &h.shot;
        const outputs found = refereed_frame(h.referee, s);
        assert_int_equal(times_drawn(&found, BATCH_GLASS, pane), 1);
        assert_int_equal(times_drawn(&found, BATCH_GLASS, lantern), 1);
        assert_int_equal(times_drawn(&found, BATCH_SOLID, lantern), 1);
        assert_int_equal(range_count(s, BATCH_GLASS, WN_PHASE_EARLY), 0);
        assert_int_equal(range_count(s, BATCH_GLASS, WN_PHASE_LATE),
                         range_count(s, BATCH_GLASS, WN_PHASE_ALL));
    }
}

/* Also where a batch map puts it in one batch with parts that do write depth. */
static void glass_is_hidden_and_hides_nothing(void **state)
{
    static const uint32_t merged[] = {BATCH_TWO_SIDED, BATCH_TWO_SIDED, BATCH_TWO_SIDED};
    for (uint32_t mapped = 0; mapped <= LENGTH(merged); mapped += LENGTH(merged)) {
        const hideout h =
            hideout_with(*state, (wn_view_desc){.batch_map = merged, .batch_map_count = mapped});
        place_sized(h.stage, PANE, xyz(-1, 0, -12), 2);
        place_sized(h.stage, LANTERN, xyz(1, 0, -14), 2);
        assert_int_equal(shot_settle(&h.shot).list_length, 1);

        world_remove(h.stage->world, &h.wall, 1);
        place_sized(h.stage, PANE, xyz(0, 0, -2), 3);
        place_shape(h.stage, LANTERN, xyz(0, 0, -4), xyz(4.4, 4.4, 0.1));
        const wn_instance_id behind_glass = place_sized(h.stage, CUBE, xyz(25, 25, -30), 1);
        const outputs found = shot_settle(&h.shot);
        assert_true(outputs_hold(&found, behind_glass));
        assert_false(outputs_hold(&found, h.cube)); /* The lantern's gem does occlude. */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(removing_the_occluder),
        fixture_test(moving_the_occluder),
        fixture_test(cutting_the_camera),
        fixture_test(resizing_the_image),
        fixture_test(turning_occlusion_off_and_on),
        fixture_test(reusing_a_hidden_instances_index),
        fixture_test(reordering_the_scene),
        fixture_test(abandoning_a_frame_after_its_early_phase),
        fixture_test(what_becomes_hidden_is_gone_by_the_third_frame),
        fixture_test(a_lod_is_occluded_by_its_own_bounds),
        fixture_test(glass_is_drawn_once_and_only_late),
        fixture_test(glass_is_hidden_and_hides_nothing),
    };
    return run_fixture_tests(tests);
}
