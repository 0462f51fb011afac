/* One instance more than 65,535 workgroups of 64 can take, which is all that some devices allow. */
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

int main(void)
{
    const struct CMUnitTest tests[] = {fixture_test(every_instance_is_handled_once)};
    return run_fixture_tests(tests);
}
