/* One instance more than 65,535 workgroups of 64 can take, which is all that some devices allow. */
#include "support/shapes.h"
#include "support/viewer.h"

enum { COUNT = 65535 * 64 + 1, CHUNK = 1 << 16 };

/* Bypasses the world's record, which would be larger than the scene. */
static void add_a_wall(world *w)
{
    const wn_mesh_id mesh = world_add_ball(w, 1);
    wn_instance_desc *chunk = fixture_allocate(w->fixture, CHUNK, sizeof *chunk);
    for (uint32_t first = 0; first < COUNT; first += CHUNK) {
        const uint32_t count = COUNT - first < CHUNK ? COUNT - first : CHUNK;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t row = (first + i) / 2048;
            chunk[i] = (wn_instance_desc){at(i % 2048, row, -3000), .mesh = mesh};
        }
        assert_ok(wn_scene_add_instances(w->scene, chunk, count, NULL));
    }
}

static void every_instance_is_handled_once(void **state)
{
    world *w = world_create(*state);
    add_a_wall(w);
    viewer *v = viewer_create(w, NULL);
    viewer_record(v);
    const outputs found = outputs_read(*state, v->view);
    assert_int_equal(found.list_length, COUNT);
    assert_int_equal(found.command_count, 1);
    assert_int_equal(found.commands[0].instance_count, COUNT);

    bool *listed = fixture_allocate(*state, COUNT, sizeof *listed);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t index = wn_list_entry_decode(found.list[i]).index;
        assert_true(index < COUNT && !listed[index]);
        listed[index] = true;
    }

    /* A scene of many trunks must reject, too. This sees 21 by 21 centres, and a ball all round. */
    viewer_aim(v, make_camera((camera_desc){.orthographic = true,
                                            .left = 1000.5,
                                            .right = 1021.5,
                                            .bottom = 1500.5,
                                            .top = 1521.5,
                                            .far_plane = 4000}));
    viewer_record(v);
    assert_int_equal(outputs_read(*state, v->view).list_length, 23 * 23);
}

/* Every instance takes the longest path through both eyes' tests, where a driver that limits an
 * invocation's loops would lose the last ones. One in 1,024 is large enough to show. */
static void the_costliest_test_reaches_every_instance(void **state)
{
    enum { CUBES = 1 << 20, ONE_IN = 1024 };
    stage *on = stage_with_shapes(*state);
    wn_instance_desc *cubes = fixture_allocate(*state, CUBES, sizeof *cubes);
    for (uint32_t i = 0; i < CUBES; i++) {
        const double half = i % ONE_IN == 7 ? 1.5 : 1;
        cubes[i].transform = transform_of(diagonal(xyz(half, half, half)), xyz(0.13, 0.13, -5.15));
        cubes[i].mesh = shape_mesh(on, CUBE);
    }
    assert_ok(wn_scene_add_instances(on->world->scene, cubes, CUBES, NULL));

    const wn_camera camera = make_camera((camera_desc){.far_plane = 5.5});
    shot s = shot_create(on, (wn_view_desc){.occlusion = true}, camera);
    s.stereo = true;
    s.cameras[1] = camera;
    s.backdrop = camera.projection[14] / 4 - camera.projection[10]; /* A wall at distance 4. */
    shots_begin(&s, 1);
    shots_draw(&s, 1, WN_PHASE_ALL);
    shots_record_against_depth(&s, 1);
    fixture_finish(*state);
    wn_view_stats stats;
    assert_ok(wn_view_get_stats(s.viewer->view, &stats));
    assert_int_equal(stats.instances_drawn, CUBES / ONE_IN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {fixture_test(every_instance_is_handled_once),
                                       fixture_test(the_costliest_test_reaches_every_instance)};
    return run_fixture_tests(tests);
}
