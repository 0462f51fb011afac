/* Which batches, ranges and commands a view's survivors come out in. */
#include "support/viewer.h"

static wn_mesh_id add_parts(world *w, const wn_part *parts, uint32_t count)
{
    return world_add_ball_with(w, 1, &(wn_lod){.parts = parts, .part_count = count}, 1);
}

static uint32_t range_count(const viewer *v, uint32_t batch)
{
    uint32_t count = UINT32_MAX;
    wn_view_ranges(v->view, batch, WN_PHASE_ALL, &count);
    return count;
}

static uint32_t drawn_with(const outputs *found, wn_facing facing)
{
    uint32_t instances = 0;
    for (uint32_t i = 0; i < found->command_count; i++) {
        instances += found->commands[i].facing == facing ? found->commands[i].instance_count : 0;
    }
    return instances;
}

static wn_transform mirrored(void)
{
    return transform_of(diagonal(xyz(-1, 1, 1)), xyz(0, 0, -10));
}

static void an_empty_scene_has_no_batches(void **state)
{
    viewer *v = viewer_create(world_create(*state), NULL);
    assert_int_equal(viewer_cull(v, default_camera()).list_length, 0);
    assert_int_equal(wn_view_batch_count(v->view), 0);
    assert_int_equal(range_count(v, 0), 0);
}

static void both_layouts_carry_their_base_values(void **state)
{
    world *w = world_create(*state);
    const wn_index_binding indices = {
        wn_buffer_span(fixture_buffer(*state, WN_BUFFER_INDEX, NULL, 256)).buffer, 64,
        VK_INDEX_TYPE_UINT32};
    const wn_part parts[] = {
        {.batch = 0, .count = 9, .first = 7},
        {.batch = 2, .indices = indices, .count = 6, .first = 3, .base_vertex = -3}};
    const wn_mesh_id mesh = add_parts(w, parts, 2);
    world_place(w, mesh, at(0, 0, -10));
    world_place(w, mesh, at(1, 0, -10));

    viewer *v = viewer_create(w, NULL);
    const outputs found = viewer_cull(v, default_camera());
    const command expected[] = {{.batch = 0, .count = 9, .first = 7, .instance_count = 2},
                                {.batch = 2,
                                 .indices = {.buffer = indices.buffer, .type = indices.type},
                                 .count = 6,
                                 .first = 64 / 4 + 3,
                                 .base_vertex = -3,
                                 .instance_count = 2}};
    assert_int_equal(found.list_length, 2);
    assert_int_equal(found.command_count, 2);
    assert_int_equal(compare_commands(&found.commands[0], &expected[0]), 0);
    assert_int_equal(compare_commands(&found.commands[1], &expected[1]), 0);
    assert_int_equal(wn_view_batch_count(v->view), 3);
    assert_int_equal(range_count(v, 1), 0);
}

static void a_batch_splits_into_ranges_only_where_it_must(void **state)
{
    world *w = world_create(*state);
    VkBuffer buffer = wn_buffer_span(fixture_buffer(*state, WN_BUFFER_INDEX, NULL, 256)).buffer;
    const wn_index_binding bindings[] = {
        {0}, {.buffer = buffer}, {.buffer = buffer, .type = VK_INDEX_TYPE_UINT32}};
    for (uint32_t i = 0; i < 30; i++) {
        const wn_part part = {.indices = bindings[i % 3], .count = 3, .first = i};
        world_place(w, add_parts(w, &part, 1), at(0, 0, -10));
    }
    viewer *v = viewer_create(w, NULL);
    assert_int_equal(viewer_cull(v, default_camera()).command_count, 30);
    assert_int_equal(range_count(v, 0), 3);
}

static void a_lod_may_have_thousands_of_parts(void **state)
{
    enum { PARTS = 5000 };
    wn_part *parts = fixture_allocate(*state, PARTS, sizeof *parts);
    for (uint32_t i = 0; i < PARTS; i++) {
        parts[i] = (wn_part){.count = 3, .first = 3 * i};
    }
    world *w = world_create(*state);
    world_place(w, add_parts(w, parts, PARTS), at(0, 0, -10));
    assert_int_equal(world_cull(w, default_camera()).command_count, PARTS);
}

static void an_empty_lod_draws_nothing(void **state)
{
    world *w = world_create(*state);
    const wn_lod lods[] = {{.parts = &(wn_part){.count = 3}, .part_count = 1}, {.error = 0.5F}};
    const wn_mesh_id vanishing = world_add_ball_with(w, 1, lods, 2);
    world_place(w, add_parts(w, NULL, 0), at(0, 0, -10));
    world_place(w, vanishing, at(0, 0, -1000));
    assert_int_equal(world_cull(w, default_camera()).command_count, 0);

    world_place(w, vanishing, at(0, 0, -10));
    assert_int_equal(world_cull(w, default_camera()).stats.vertices, 3);
}

static void a_scene_without_any_part_still_reports(void **state)
{
    world *w = world_create(*state);
    world_place(w, add_parts(w, NULL, 0), at(0, 0, -10));
    assert_int_equal(world_cull(w, default_camera()).stats.instances, 1);
}

static void a_batch_map_merges_drops_and_passes_through(void **state)
{
    world *w = world_create(*state);
    const wn_part parts[] = {{.batch = 0, .count = 3},
                             {.batch = 1, .count = 6},
                             {.batch = 2, .count = 9},
                             {.batch = 3, .count = 12}};
    world_place(w, add_parts(w, parts, 4), at(0, 0, -10));
    uint32_t map[] = {5, WN_NO_BATCH, 5};
    viewer *v = viewer_create(w, &(wn_view_desc){.batch_map = map, .batch_map_count = 3});
    map[0] = 0; /* The view has its own copy. */

    const outputs found = viewer_cull(v, default_camera());
    assert_int_equal(found.command_count, 3);
    assert_int_equal(found.commands[0].batch, 3);
    assert_int_equal(found.commands[1].batch, 5);
    assert_int_equal(found.commands[2].batch, 5);
    assert_int_equal(wn_view_batch_count(v->view), 6);
    assert_int_equal(range_count(v, 5), 1);
}

static void shadow_modes_decide_the_view_and_the_facing(void **state)
{
    static const struct {
        wn_shadow_casting mode;
        bool seen, casts, two_sided;
    } cases[] = {{WN_SHADOWS_ON, true, true, false},
                 {WN_SHADOWS_OFF, true, false, false},
                 {WN_SHADOWS_TWO_SIDED, true, true, true},
                 {WN_SHADOWS_ONLY, false, true, false}};
    for (uint32_t i = 0; i < LENGTH(cases); i++) {
        world *w = world_create(*state);
        const wn_mesh_id mesh = world_add_ball(w, 1);
        world_add_one(w, (wn_instance_desc){at(0, 0, -10), mesh, .cast_shadows = cases[i].mode});
        world_add_one(w, (wn_instance_desc){mirrored(), mesh, .cast_shadows = cases[i].mode});

        const outputs seen = world_cull(w, default_camera());
        assert_int_equal(drawn_with(&seen, WN_FACING_NORMAL), cases[i].seen);
        assert_int_equal(drawn_with(&seen, WN_FACING_MIRRORED), cases[i].seen);

        const outputs cast =
            viewer_cull(viewer_create(w, &(wn_view_desc){.shadow = true}), default_camera());
        assert_int_equal(cast.list_length, 2 * cases[i].casts);
        assert_int_equal(drawn_with(&cast, WN_FACING_BOTH), 2 * cases[i].two_sided);
    }
}

static void a_move_can_change_the_facing(void **state)
{
    world *w = world_create(*state);
    const wn_instance_id id = world_place(w, world_add_ball(w, 1), at(0, 0, -10));
    viewer *v = viewer_create(w, NULL);
    for (uint32_t i = 0; i < 3; i++) {
        const outputs found = viewer_cull(v, default_camera());
        assert_int_equal(drawn_with(&found, WN_FACING_MIRRORED), i % 2);
        const wn_transform flipped = i % 2 ? at(0, 0, -10) : mirrored();
        world_move(w, &id, &flipped, 1);
    }
}

static void each_bit_hides_its_own_layer(void **state)
{
    world *w = world_create(*state);
    const wn_mesh_id mesh = world_add_ball(w, 1);
    wn_instance_id ids[WN_MAX_LAYERS];
    for (uint32_t layer = 0; layer < WN_MAX_LAYERS; layer++) {
        ids[layer] = world_add_one(w, (wn_instance_desc){at(0, 0, -10), mesh, .layer = layer});
    }
    viewer *v = viewer_create(w, NULL);
    wn_camera camera = default_camera();
    for (uint32_t layer = 0; layer < WN_MAX_LAYERS; layer++) {
        camera.hidden_layers = ~(1U << layer);
        const outputs found = viewer_cull(v, camera);
        assert_int_equal(found.list_length, 1);
        assert_true(outputs_hold(&found, ids[layer]));
    }
}

static void the_vertex_total_has_64_bits(void **state)
{
    world *w = world_create(*state);
    const wn_part huge = {.count = 3000000000U};
    const wn_mesh_id meshes[] = {add_parts(w, &huge, 1), add_parts(w, &huge, 1)};
    for (int i = 0; i < 7; i++) {
        world_place(w, meshes[i % 2], at(0, 0, -10));
    }
    assert_int_equal(world_cull(w, default_camera()).stats.vertices, 21000000000U);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(an_empty_scene_has_no_batches),
        fixture_test(both_layouts_carry_their_base_values),
        fixture_test(a_batch_splits_into_ranges_only_where_it_must),
        fixture_test(a_lod_may_have_thousands_of_parts),
        fixture_test(an_empty_lod_draws_nothing),
        fixture_test(a_scene_without_any_part_still_reports),
        fixture_test(a_batch_map_merges_drops_and_passes_through),
        fixture_test(shadow_modes_decide_the_view_and_the_facing),
        fixture_test(a_move_can_change_the_facing),
        fixture_test(each_bit_hides_its_own_layer),
        fixture_test(the_vertex_total_has_64_bits),
    };
    return run_fixture_tests(tests);
}
