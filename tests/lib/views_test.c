/* A view over time and beside others: capacity, counters, repeatability and statistics. */
#include "support/scatter.h"
#include "support/viewer.h"

static const wn_instance_id *add_visible(world *w, wn_mesh_id mesh, uint32_t count)
{
    rng r = {count};
    wn_instance_desc *instances = fixture_allocate(w->fixture, count, sizeof *instances);
    for (uint32_t i = 0; i < count; i++) {
        const vec3 place = random_in_cube(&r, 20);
        instances[i] = (wn_instance_desc){at(place.x, place.y, place.z - 50), .mesh = mesh};
    }
    wn_instance_id *ids = fixture_allocate(w->fixture, count, sizeof *ids);
    world_add(w, instances, count, ids);
    return ids;
}

static outputs cull_with_room_for(fixture *f, uint32_t capacity, uint32_t visible)
{
    world *w = world_create(f);
    add_visible(w, world_add_ball(w, 1), visible);
    viewer *v = viewer_create(w, &(wn_view_desc){.capacity = capacity});
    const outputs found = viewer_cull(v, default_camera());
    assert_in_range(wn_view_list(v->view).size, 0, capacity * sizeof(uint32_t));
    return found;
}

/* The fixture checks the guard bytes as the test ends. */
static void overflow_is_clamped_counted_and_repeatable(void **state)
{
    fixture *f = *state;
    f->memory.map_everything = true;
    const outputs first = cull_with_room_for(f, 64, 100);
    assert_int_equal(first.stats.instances_drawn, 64);
    assert_int_equal(first.stats.dropped, 36);
    const outputs again = cull_with_room_for(f, 64, 100);
    assert_true(outputs_equal(&first, &again));

    assert_int_equal(cull_with_room_for(f, 100, 100).stats.dropped, 0);
    assert_int_equal(cull_with_room_for(f, 99, 100).stats.dropped, 1);
    assert_int_equal(cull_with_room_for(f, 1, 50000).stats.dropped, 49999);
}

static void overflow_cuts_through_commands_of_many_meshes(void **state)
{
    fixture *f = *state;
    f->memory.map_everything = true;
    rng r = {1};
    world *w = scatter_world(f, &r, 400, 20000, 60);
    const uint32_t visible = world_cull(w, default_camera()).list_length;
    const uint32_t capacities[] = {1, 777, visible - 1};
    for (uint32_t i = 0; i < LENGTH(capacities); i++) {
        viewer *v = viewer_create(w, &(wn_view_desc){.capacity = capacities[i]});
        assert_int_equal(viewer_cull(v, default_camera()).stats.dropped, visible - capacities[i]);
    }
}

static void counters_start_from_zero_in_dirty_memory(void **state)
{
    fixture *f = *state;
    f->memory.map_everything = true;
    f->memory.dirt = 0xFF;
    world *w = world_create(f);
    add_visible(w, world_add_ball(w, 1), 100000);
    viewer *v = viewer_create(w, NULL);
    for (int frame = 0; frame < 3; frame++) {
        assert_int_equal(viewer_cull(v, default_camera()).list_length, 100000);
    }
}

static void counts_follow_the_scene_down_to_nothing(void **state)
{
    world *w = world_create(*state);
    const wn_instance_id *ids = add_visible(w, world_add_ball(w, 1), 128);
    viewer *v = viewer_create(w, NULL);
    assert_int_equal(viewer_cull(v, default_camera()).list_length, 128);
    world_remove(w, ids, 64);
    assert_int_equal(viewer_cull(v, default_camera()).list_length, 64);
    world_remove(w, ids + 64, 64);
    assert_int_equal(viewer_cull(v, default_camera()).command_count, 0);
}

static outputs play_the_same_calls(fixture *f, uint32_t meshes)
{
    rng r = {2};
    world *w = scatter_world(f, &r, meshes, 10000, 60);
    viewer *v = viewer_create(w, NULL);
    viewer_record(v);
    fixture_submit(f);
    for (uint32_t i = 0; i < 3000; i += 3) {
        const wn_transform moved = random_transform(w, &r, 60);
        world_move(w, &w->instances[i].id, &moved, 1);
        world_remove(w, &w->instances[i + 1].id, 1);
    }
    world_update(w);
    scatter_instances(w, &r, 2000, 60);

    const outputs found = viewer_cull(v, default_camera());
    for (uint32_t i = 0; i < found.command_count; i++) {
        found.commands[i].indices.buffer = VK_NULL_HANDLE; /* Each run has its own. */
    }
    return found;
}

static void the_same_calls_give_the_same_bytes(void **state)
{
    fixture *f = *state;
    for (uint32_t meshes = 1; meshes <= 400; meshes *= 20) {
        f->memory.dirt = 0x00;
        const outputs first = play_the_same_calls(f, meshes);
        f->memory.dirt = 0xFF;
        const outputs second = play_the_same_calls(f, meshes);
        assert_true(first.list_length > 1000);
        assert_true(outputs_equal(&first, &second));
    }
}

static void assert_together_as_alone(fixture *f, uint32_t view_count, uint32_t meshes)
{
    rng r = {view_count};
    world *w = scatter_world(f, &r, meshes, 5000, 60);
    viewer *viewers[WN_MAX_VIEWS];
    for (uint32_t i = 0; i < view_count; i++) {
        const wn_view_desc desc = {.shadow = i % 2,
                                   .capacity = i % 5 == 4 ? 100 : 0,
                                   .batch_map = (const uint32_t[]){1, 1, WN_NO_BATCH},
                                   .batch_map_count = i % 4};
        viewers[i] = viewer_create(w, &desc);
        viewer_aim(viewers[i], random_camera(&r, 60));
    }
    const outputs *together = viewers_cull_together(viewers, view_count);
    for (uint32_t i = 0; i < view_count; i++) {
        const outputs alone = viewer_cull(viewers[i], viewers[i]->camera);
        assert_true(outputs_equal(&together[i], &alone));
    }
}

static void views_culled_together_equal_each_alone(void **state)
{
    assert_together_as_alone(*state, 6, 200);
    assert_together_as_alone(*state, WN_MAX_VIEWS, 2);
}

static void a_second_cull_in_a_frame_replaces_the_first(void **state)
{
    rng r = {3};
    viewer *v = viewer_create(scatter_world(*state, &r, 50, 5000, 60), NULL);
    viewer_record(v);
    const outputs behind = viewer_cull(v, make_camera((camera_desc){.forward = {0, 0, 1}}));
    assert_true(behind.list_length > 0);
}

static void statistics_wait_for_their_frame(void **state)
{
    fixture *f = *state;
    world *w = world_create(f);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    viewer *v = viewer_create(w, NULL);
    wn_view_stats stats;
    assert_result(wn_view_get_stats(v->view, &stats), WN_NOT_READY);

    const uint64_t first_frame = f->frame + 1;
    for (uint32_t i = 0; i < 20; i++) {
        world_place(w, mesh, at(0, 0, -10));
        viewer_record(v);
        const wn_result result = wn_view_get_stats(v->view, &stats);
        assert_result(result, i < FRAMES_IN_FLIGHT ? WN_NOT_READY : WN_OK);
        if (result == WN_OK) {
            assert_int_equal(stats.frame, f->frame - FRAMES_IN_FLIGHT);
            assert_int_equal(stats.instances, stats.frame - first_frame + 1);
            assert_int_equal(stats.instances_drawn, stats.instances);
        }
        fixture_submit(f);
    }
}

static void passes_are_timed_only_on_request(void **state)
{
    fixture *f = *state;
    if (!f->handles->properties.limits.timestampComputeAndGraphics) {
        skip();
    }
    rng r = {4};
    world *w = scatter_world(f, &r, 4, 5000, 60);
    const wn_view_stats untimed = world_cull(w, default_camera()).stats;
    assert_true(untimed.cull_us == 0 && untimed.group_us == 0);

    const wn_view_desc timed = {.time_passes = true};
    viewer *const pair[] = {viewer_create(w, &timed), viewer_create(w, &timed)};
    for (int frame = 0; frame < 12; frame++) {
        const outputs *found = viewers_cull_together(pair, 2);
        for (int i = 0; i < 2; i++) {
            assert_true(found[i].stats.cull_us > 0 && isfinite(found[i].stats.cull_us));
            assert_true(found[i].stats.group_us > 0 && isfinite(found[i].stats.group_us));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(overflow_is_clamped_counted_and_repeatable),
        fixture_test(overflow_cuts_through_commands_of_many_meshes),
        fixture_test(counters_start_from_zero_in_dirty_memory),
        fixture_test(counts_follow_the_scene_down_to_nothing),
        fixture_test(the_same_calls_give_the_same_bytes),
        fixture_test(views_culled_together_equal_each_alone),
        fixture_test(a_second_cull_in_a_frame_replaces_the_first),
        fixture_test(statistics_wait_for_their_frame),
        fixture_test(passes_are_timed_only_on_request),
    };
    return run_fixture_tests(tests);
}
