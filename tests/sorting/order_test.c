/* Sorted batches against a sort on the CPU. Nothing is drawn, so any subgroup size can run it. */
#include "sequence.h"

#include "gpu/gpu.h"

static wn_view_stats cull_once(const twins *t)
{
    shots_record_plain(t->shots, 2);
    return assert_sorted(t);
}

static wn_view_stats cull_in_phases(const twins *t)
{
    shots_record(t->shots, 2);
    return assert_sorted(t);
}

static void order_holds_as_the_camera_moves_and_the_scene_grows(void **state)
{
    rng r = {1};
    stage *s = lattice_create(*state, &r, 3, 0);
    twins t = twins_create(s, (wn_view_desc){0});
    assert_int_equal(cull_once(&t).commands, 0);
    for (uint32_t more = 10; more <= 10000; more *= 10) {
        lattice_add(s->world, &r, more);
        world_set_origin(s->world, xyz(3, random_below(&r, 9), 25));
        twins_aim(&t, (camera_desc){.forward = {random_between(&r, -0.3, 0.3), 0, -1}}, 100);
        assert_true(cull_once(&t).instances_drawn > more / 4);
    }
    twins_aim(&t, (camera_desc){.eye = {0, 0, 1000}, .forward = {0, 0, 1}}, 100);
    assert_int_equal(cull_once(&t).commands, 0);
}

static void an_orthographic_camera_sorts_by_depth_in_every_convention(void **state)
{
    rng r = {2};
    twins t = twins_create(lattice_create(*state, &r, 2, 300), (wn_view_desc){0});
    for (uint32_t i = 0; i < 8; i++) {
        const camera_desc camera = {.forward = {i % 3 == 0 ? 1 : -1, 0, 0},
                                    .left = -20,
                                    .right = 20,
                                    .bottom = -20,
                                    .top = 20,
                                    .far_plane = 50,
                                    .orthographic = true,
                                    .reversed_z = i & 1U,
                                    .left_handed = i & 2U,
                                    .y_up = i & 4U};
        twins_aim(&t, camera, 40);
        assert_true(cull_once(&t).instances_drawn > 40);
    }
}

/* Grouping cuts a range every 1,024 draws, and on lavapipe takes several passes for so many
 * buckets. */
static void a_batch_of_many_meshes_is_one_range(void **state)
{
    rng r = {3};
    const twins t = twins_create(lattice_create(*state, &r, 300, 3000), (wn_view_desc){0});
    assert_true(cull_once(&t).instances_drawn > 300);
    uint32_t count;
    assert_int_equal(wn_view_ranges(t.shots->viewer->view, BLENDED, WN_PHASE_ALL, &count)->facing,
                     WN_FACING_MIXED);
    assert_int_equal(count, 1);
}

/* Other meshes' draws fill the gaps, and an instance's parts must still follow one another. */
static void order_holds_as_meshes_come_and_go(void **state)
{
    rng r = {9};
    stage *s = lattice_create(*state, &r, 150, 600);
    const twins t = twins_create(s, (wn_view_desc){.occlusion = true, .grain = WN_GRAIN_MESHLETS});
    world *w = s->world;
    for (uint32_t round = 0, next_first = 1U << 20; round < 5; round++) {
        assert_true(cull_in_phases(&t).instances_drawn > 30);
        for (uint32_t i = 0; i < 25; i++) {
            world_remove_mesh_and_instances(w, w->meshes[random_below(&r, w->mesh_count)]->id);
        }
        for (uint32_t i = 0; i < 5 * round; i++) {
            lattice_add_mesh(s, &r, &next_first);
        }
        lattice_add(w, &r, 60);
    }
}

/* Every instance is in view at its LOD with the most parts. */
static void the_worst_case_fits(void **state)
{
    rng r = {4};
    stage *s = lattice_create(*state, &r, 1, 2500);
    world_set_origin(s->world, xyz(0, 0, 100));
    twins t = twins_create(s, (wn_view_desc){0});
    const camera_desc wide = {.orthographic = true,
                              .forward = {0, 0, -1},
                              .left = -40,
                              .right = 40,
                              .bottom = -40,
                              .top = 40,
                              .far_plane = 200};
    twins_aim(&t, wide, 190);
    wn_camera *camera = t.shots[0].cameras;
    camera->lod_error = t.shots[1].cameras->lod_error = 0.75F * (float)camera->height / 80;
    for (int i = 0; i < 2; i++) {
        assert_int_equal(cull_once(&t).instances_drawn, s->world->live_count);
        shots_record_plain(&t.shots[1], 1);
        assert_int_equal(
            wn_list_entry_decode(outputs_read(*state, t.shots[1].viewer->view).list[0]).lod, 1);
        lattice_add(s->world, &r, 1000);
    }
}

static uint32_t room_of(world *w, uint32_t capacity)
{
    static const wn_order order = WN_ORDER_BACK_TO_FRONT;
    viewer *v = viewer_create(
        w, &(wn_view_desc){.capacity = capacity, .batch_orders = &order, .batch_order_count = 1});
    viewer_record(v);
    return wn_view_ranges(v->view, 0, WN_PHASE_ALL, NULL)->max_count;
}

/* The mesh's parts then reach the range twice: by its own batches, and by the swapped one. */
static void room_follows_instances_whose_batch_is_swapped(void **state)
{
    enum { PARTS = 3, COUNT = 40 };
    world *w = world_create(*state);
    const wn_part parts[PARTS] = {{.count = 3}, {.count = 6}, {.count = 9}};
    const wn_lod lods[] = {{0, parts, .part_count = PARTS}, {1, parts, .part_count = PARTS}};
    const wn_mesh_id mesh = world_add_ball_with(w, 1, lods, LENGTH(lods));
    for (uint32_t i = 0; i < COUNT; i++) {
        const wn_instance_id id = world_place(w, mesh, at(0, 0, 9));
        world_swap_batch(w, &id, 0, i % 2);
    }
    assert_int_equal(room_of(w, COUNT / 2), PARTS * COUNT / 2);
    assert_in_range(room_of(w, 0), PARTS * COUNT, PARTS * COUNT * 3 / 2);
}

static void check_two_phases(fixture *f, uint32_t capacity)
{
    rng r = {5};
    stage *s = lattice_create(f, &r, 3, 4000);
    twins t = twins_create(s, (wn_view_desc){.occlusion = true, .capacity = capacity});
    twins_aim(&t, (camera_desc){0}, 20);
    shots_record(t.shots, 2);
    twins_aim(&t, (camera_desc){.forward = {0.2, 0, -1}}, 100);
    const wn_view_stats stats = cull_in_phases(&t);
    assert_in_range(stats.instances_late, 20, stats.instances_drawn - 20);
    assert_int_equal(stats.dropped > 0, capacity > 0);

    /* Fewer commands than the last time, by each way of culling. */
    twins_aim(&t, (camera_desc){.forward = {0, 0, 1}}, 15);
    cull_in_phases(&t);
    shots_record_against_depth(t.shots, 2);
    assert_sorted(&t);
    cull_once(&t);
}

static void both_phases_survivors_are_blended_in_one_sequence(void **state)
{
    check_two_phases(*state, 0);
}

static void what_fits_a_capacity_is_sorted_without_a_device_count(void **state)
{
    check_two_phases(fixture_without(*state, WN_FEATURE_DRAW_INDIRECT_COUNT), 600);
}

static void views_of_every_kind_are_sorted_together(void **state)
{
    rng r = {6};
    stage *s = lattice_create(*state, &r, 2, 3000);
    twins all[] = {twins_create(s, (wn_view_desc){.occlusion = true}),
                   twins_create(s, (wn_view_desc){.capacity = 10}),
                   twins_create(s, (wn_view_desc){.shadow = true})};
    shot shots[2 * LENGTH(all)];
    for (uint32_t i = 0; i < LENGTH(shots); i++) {
        twins_aim(&all[i / 2], (camera_desc){.forward = {i < 2, i < 4, -1}}, 25);
        shots[i] = all[i / 2].shots[i % 2];
    }
    for (uint32_t i = 0; i < LENGTH(all); i++) {
        shots_record(shots, LENGTH(shots));
        assert_true(assert_sorted(&all[i]).instances_drawn >= 10);
    }
}

static void sorted_parts_are_drawn_whole_beside_meshlets(void **state)
{
    rng r = {9};
    stage *s = lattice_create(*state, &r, 3, 1000);
    const twins t = twins_create(s, (wn_view_desc){.grain = WN_GRAIN_MESHLETS});
    assert_true(cull_once(&t).meshlets_drawn > 10);
}

static uint32_t devices_most_commands;

static void restore_most_commands(void *context)
{
    ((wn_context *)context)->properties.limits.maxDrawIndirectCount = devices_most_commands;
}

static void a_range_is_sliced_to_the_devices_count_limit(void **state)
{
    fixture *f = *state;
    devices_most_commands = f->context->properties.limits.maxDrawIndirectCount;
    f->context->properties.limits.maxDrawIndirectCount = 100;
    fixture_defer(f, restore_most_commands, f->context);

    rng r = {7};
    stage *s = lattice_create(f, &r, 2, 250);
    world_set_origin(s->world, xyz(0, 0, 40));
    const twins t = twins_create(s, (wn_view_desc){0});
    assert_true(cull_once(&t).instances_drawn > 100);
    uint32_t count;
    assert_int_equal(
        wn_view_ranges(t.shots->viewer->view, BLENDED, WN_PHASE_ALL, &count)->max_count, 100);
    assert_true(count > 5);
}

static void bad_orders_and_cameras_are_refused(void **state)
{
    fixture *f = *state;
    world *w = world_create(f);
    wn_order orders[] = {WN_ORDER_BACK_TO_FRONT, WN_ORDER_FRONT_TO_BACK + 1};
    wn_view_desc desc = {.batch_order_count = 2};
    wn_view *view = NULL;
    assert_invalid(f, wn_view_create(w->scene, &desc, &view), "batch_orders must not be null");
    desc.batch_orders = orders;
    assert_refused(f, wn_view_create(w->scene, &desc, &view), WN_ERROR_INVALID_ENUM,
                   "batch_orders[1]");
    desc.batch_order_count = 1;
    viewer *v = viewer_create(w, &desc);
    wn_camera camera = default_camera();
    camera.depth_test = VK_COMPARE_OP_NEVER;
    assert_invalid(f, wn_view_set_camera(v->view, &camera), "sorted batch");

    enum { PARTS = 1 << 12 };
    wn_part *parts = fixture_allocate(f, PARTS, sizeof *parts);
    wn_instance_desc *crowd = fixture_allocate(f, WN_MAX_SORTED_PARTS / PARTS + 1, sizeof *crowd);
    for (uint32_t i = 0; i < PARTS; i++) {
        parts[i].count = 3;
    }
    const wn_mesh_id mesh =
        world_add_ball_with(w, 1, &(wn_lod){.parts = parts, .part_count = PARTS}, 1);
    for (uint32_t i = 0; i <= WN_MAX_SORTED_PARTS / PARTS; i++) {
        crowd[i] = (wn_instance_desc){at(0, 0, 9), .mesh = mesh};
    }
    world_add(w, crowd, WN_MAX_SORTED_PARTS / PARTS + 1, NULL);
    world_update(w);
    assert_refused(f, wn_cmd_cull(f->cmd, &v->view, 1, WN_PHASE_ALL), WN_ERROR_LIMIT,
                   "WN_MAX_SORTED_PARTS");
    desc.capacity = 2;
    viewer_record(viewer_create(w, &desc));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(order_holds_as_the_camera_moves_and_the_scene_grows),
        fixture_test(an_orthographic_camera_sorts_by_depth_in_every_convention),
        fixture_test(a_batch_of_many_meshes_is_one_range),
        fixture_test(order_holds_as_meshes_come_and_go),
        fixture_test(the_worst_case_fits),
        fixture_test(room_follows_instances_whose_batch_is_swapped),
        fixture_test(both_phases_survivors_are_blended_in_one_sequence),
        fixture_test(what_fits_a_capacity_is_sorted_without_a_device_count),
        fixture_test(views_of_every_kind_are_sorted_together),
        fixture_test(sorted_parts_are_drawn_whole_beside_meshlets),
        fixture_test(a_range_is_sliced_to_the_devices_count_limit),
        fixture_test(bad_orders_and_cameras_are_refused),
    };
    return run_fixture_tests(tests);
}
