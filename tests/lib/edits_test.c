/* Every kind of change to a scene, while frames are in flight. */
#include "support/editor.h"
#include "support/scatter.h"
#include "support/viewer.h"

enum { HALF_SIZE = 50 };

/* Returns the last frame's outputs. */
static outputs play(fixture *f, uint64_t seed, uint32_t frames)
{
    /* With a small budget, a sort spans many updates and every edit meets each of its stages. */
    f->scene_options =
        (wn_scene_desc){.double_positions = seed % 3 == 0, .sorted_per_update = seed > 1 ? 300 : 0};
    editor e = {
        .world = world_create(f), .rng = {seed}, .half_size = HALF_SIZE, .most_a_call = 4000};
    scatter_meshes(e.world, &e.rng, 1);
    scatter_instances(e.world, &e.rng, seed > 2 ? 1500 : 0, HALF_SIZE);
    viewer *v = viewer_create(e.world, &(wn_view_desc){.shadow = seed % 2});
    const VkDeviceAddress view_address = wn_view_address(v->view);
    const VkDeviceAddress scene_address = wn_scene_address(e.world->scene);

    outputs last = {0};
    pending_cull in_flight[FRAMES_IN_FLIGHT];
    for (uint32_t frame = 0; frame < frames + FRAMES_IN_FLIGHT; frame++) {
        pending_cull *slot = &in_flight[frame % FRAMES_IN_FLIGHT];
        fixture_cmd(f);
        if (frame >= FRAMES_IN_FLIGHT) {
            last = viewer_collect(slot);
        }
        if (frame < frames) {
            edit_at_random(&e);
            wn_camera camera = random_camera(&e.rng, HALF_SIZE);
            camera.ignore_frustum = one_in(&e.rng, 3) || frame + 1 == frames;
            viewer_aim(v, camera);
            viewer_record(v);
            *slot = viewer_request(v);
        }
        fixture_submit(f);
    }
    assert_int_equal(wn_view_address(v->view), view_address);
    assert_int_equal(wn_scene_address(e.world->scene), scene_address);
    return last;
}

static void random_edits_match_the_model_in_every_frame(void **state)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        play(*state, seed, 40);
        fixture_release(*state);
    }
}

static void the_same_edits_give_the_same_list(void **state)
{
    const outputs first = play(*state, 7, 20);
    const outputs second = play(*state, 7, 20);
    assert_true(first.list_length > 100);
    assert_int_equal(first.list_length, second.list_length);
    assert_memory_equal(first.list, second.list, first.list_length * sizeof *first.list);
}

static void an_index_is_reused_only_after_an_update(void **state)
{
    world *w = world_create(*state);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    const wn_instance_id first = world_place(w, mesh, at(0, 0, -10));
    assert_int_equal(wn_instance_index(first), 0);
    world_update(w);

    world_remove(w, &first, 1);
    assert_int_equal(wn_instance_index(world_place(w, mesh, at(0, 0, -10))), 1);
    world_update(w);
    const wn_instance_id heir = world_place(w, mesh, at(0, 0, -10));
    assert_int_equal(wn_instance_index(heir), 0);
    assert_int_not_equal(heir, first);

    assert_refused(w->fixture, wn_scene_remove_instances(w->scene, &first, 1), WN_ERROR_STALE_ID,
                   "ids[0]");
    assert_int_equal(world_cull(w, default_camera()).list_length, 2);
}

/* Far enough for the generation to outgrow a byte, and to come round to the first in one. */
static void an_id_that_has_moved_is_stale_once_removed(void **state)
{
    world *w = world_create(*state);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    const wn_transform place = at(0, 0, -10);
    wn_instance_id first = 0;
    for (int life = 0; life < 130; life++) {
        const wn_instance_id id = world_place(w, mesh, place);
        world_move(w, &id, &place, 1);
        const wn_instance_id stale[] = {first, wn_instance_index(id), id};
        for (size_t i = 0; i < LENGTH(stale); i++) {
            if (stale[i] == id) {
                world_remove(w, &id, 1);
            }
            assert_refused(w->fixture, wn_scene_move_instances(w->scene, &stale[i], &place, 1),
                           WN_ERROR_STALE_ID, "ids[0]");
        }
        first = first ? first : id;
        assert_int_equal(wn_instance_index(id), 0);
        world_update(w);
    }
}

static void edits_between_two_updates_apply_in_order(void **state)
{
    world *w = world_create(*state);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    const wn_instance_id moved = world_place(w, mesh, at(0, 0, 10));
    const wn_instance_id removed = world_place(w, mesh, at(0, 0, 10));
    const wn_instance_id ids[] = {moved, removed, moved, moved};
    const wn_transform places[] = {at(0, 0, 20), at(0, 0, -10), at(0, 0, 30), at(0, 0, -10)};
    world_move(w, ids, places, LENGTH(ids));
    world_remove(w, &removed, 1);

    const outputs found = world_cull(w, default_camera());
    assert_int_equal(found.list_length, 1);
    assert_true(outputs_hold(&found, moved));
}

static void a_cull_sees_the_scene_as_of_its_last_update(void **state)
{
    fixture *f = *state;
    rng r = {1};
    world *w = scatter_world(f, &r, 3, 500, HALF_SIZE);
    viewer *v = viewer_create(w, NULL);
    world_update(w);
    const expectation as_updated = reference_cull(w, &v->desc, &v->camera);

    scatter_meshes(w, &r, 100);
    scatter_instances(w, &r, 5000, HALF_SIZE);
    world_remove(w, &w->instances[0].id, 1);
    world_set_origin(w, xyz(100, 0, 0));
    assert_ok(wn_cmd_cull(fixture_cmd(f), &v->view, 1, WN_PHASE_ALL));
    const outputs found = outputs_read(f, v->view);
    assert_as_expected(&as_updated, &found);
}

static void replacing_everything_again_and_again_does_not_grow_the_indices(void **state)
{
    enum { COUNT = 3000 };
    editor e = {.rng = {2}};
    e.world = scatter_world(*state, &e.rng, 3, COUNT, HALF_SIZE);
    viewer *v = viewer_create(e.world, NULL);
    for (int round = 0; round < 8; round++) {
        uint32_t count = COUNT;
        const wn_instance_id *ids = pick_live(&e, &count);
        world_remove(e.world, ids, count);
        assert_int_equal(viewer_cull(v, default_camera()).list_length, 0);
        scatter_instances(e.world, &e.rng, COUNT, HALF_SIZE);
        assert_true(viewer_cull(v, default_camera()).list_length > 0);
    }
    assert_int_equal(e.world->index_count, COUNT);
}

static void moving_everything_every_frame_loses_nothing(void **state)
{
    editor e = {.rng = {3}, .half_size = HALF_SIZE};
    e.world = scatter_world(*state, &e.rng, 3, 10000, HALF_SIZE);
    viewer *v = viewer_create(e.world, NULL);
    uint32_t count = e.world->live_count;
    const wn_instance_id *ids = pick_live(&e, &count);
    for (int frame = 0; frame < 8; frame++) {
        world_move(e.world, ids, pick_transforms(&e, count), count);
        assert_true(viewer_cull(v, default_camera()).list_length > 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(random_edits_match_the_model_in_every_frame),
        fixture_test(the_same_edits_give_the_same_list),
        fixture_test(an_index_is_reused_only_after_an_update),
        fixture_test(an_id_that_has_moved_is_stale_once_removed),
        fixture_test(edits_between_two_updates_apply_in_order),
        fixture_test(a_cull_sees_the_scene_as_of_its_last_update),
        fixture_test(replacing_everything_again_and_again_does_not_grow_the_indices),
        fixture_test(moving_everything_every_frame_loses_nothing),
    };
    return run_fixture_tests(tests);
}
