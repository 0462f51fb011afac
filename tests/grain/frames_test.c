/* Whole frames at the finer grains: their phases, their room, and the ways to draw them. */
#include "grain/drawing.h"
#include "grain/grains.h"
#include "grain/sheet.h"
#include "support/referee.h"

static outputs checked_frame(referee *r, const shot *s)
{
    shots_record(s, 1);
    referee_check(r, s, "The frame");
    const outputs found = drawing_read(s).outputs;
    assert_int_equal(referee_faults(r), 0);
    return found;
}

static shot occluding_shot(sheet s, wn_grain grain)
{
    return sheet_shot(s, (wn_view_desc){.occlusion = true, .grain = grain}, sheet_lens());
}

/* In front of the sheet's left half, and drawn whole. */
static wn_instance_id place_wall(sheet s)
{
    s.detail = (wn_part_detail){0};
    return sheet_place(s, at(-SHEET_CELLS / 2.0, 0, 20));
}

AT_EACH_GRAIN(a_mesh_hides_its_own_meshlets)
{
    const sheet s = sheet_with_both_layers(sheet_create(f));
    sheet_place(s, at(0, 0, 0));
    referee *r = referee_create(f);
    const shot view = occluding_shot(s, grain);
    checked_frame(r, &view);
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(checked_frame(r, &view).stats.vertices, SHEET_INDICES);
    }

    assert_int_equal(drawing_of_cull(&view).outputs.stats.vertices, 2 * SHEET_INDICES);
    shots_record_against_depth(&view, 1);
    shots_draw(&view, 1, WN_PHASE_ALL);
    referee_check(r, &view, "Against depth");
    assert_int_equal(drawing_read(&view).outputs.stats.vertices, SHEET_INDICES);
    assert_int_equal(referee_faults(r), 0);
}

AT_EACH_GRAIN(an_instance_with_overridden_bounds_is_drawn_whole)
{
    const sheet s = sheet_create(f);
    const wn_instance_id half_in_view[] = {sheet_place(s, at(SHEET_CELLS / 2.0, 0, 0))};
    referee *r = referee_create(f);
    const shot view = occluding_shot(s, grain);
    for (int overridden = 1; overridden >= 0; overridden--) {
        world_override_bounds(s.stage->world, half_in_view, overridden ? &s.bounds : NULL, 1);
        assert_int_equal(checked_frame(r, &view).stats.vertices == SHEET_INDICES, overridden);
    }
}

/* Far from zero, too, so that meshlets and triangles are tested where they are drawn. */
AT_EACH_GRAIN(meshes_that_take_the_room_of_others_are_drawn_right)
{
    enum { HELD = 4, ROUNDS = 12 };
    f->scene_options.double_positions = true;
    const sheet small = sheet_create(f);
    const sheet large = sheet_with_both_layers(small);
    world *w = small.stage->world;
    referee *r = referee_create(f);
    const shot view = sheet_shot(small, (wn_view_desc){.grain = grain}, sheet_lens());
    wn_instance_id held[HELD] = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        wn_instance_id *id = &held[round % HELD];
        if (*id) {
            const wn_mesh_id mesh = w->instances[wn_instance_index(*id)].desc.mesh;
            world_remove(w, id, 1);
            world_remove_mesh(w, mesh);
        }
        *id = sheet_place(round % 3 == 0 ? large : small,
                          at(0.4 + 8.0 * (round % HELD), 0, round % HELD));
        assert_true((uint32_t)w->instances[wn_instance_index(*id)].desc.mesh <= HELD + 1);
        assert_true(checked_frame(r, &view).stats.meshlets_drawn >= SHEET_MESHLETS / 2);
    }
}

AT_EACH_GRAIN(the_late_phase_adds_just_what_the_early_one_left_out)
{
    const sheet s = sheet_create(f);
    sheet_place(s, at(0, 0, 0));
    const wn_instance_id wall = place_wall(s);
    referee *r = referee_create(f);
    const shot view = occluding_shot(s, grain);
    assert_in_range(shot_settle(&view).stats.meshlets_drawn, SHEET_MESHLETS / 2,
                    SHEET_MESHLETS * 6 / 10);

    world_remove(s.stage->world, &wall, 1);
    const outputs found = checked_frame(r, &view);
    assert_int_equal(found.stats.instances_late, 0);
    assert_int_equal(found.stats.meshlets_drawn, SHEET_MESHLETS);
    assert_int_equal(found.stats.vertices, SHEET_INDICES);
    assert_true(found.stats.commands > checked_frame(r, &view).stats.commands);
}

AT_EACH_GRAIN(glass_is_drawn_once_and_late)
{
    const sheet s = sheet_create(f);
    const wn_mesh_id glass = sheet_mesh(sheet_in_batch(s, BATCH_GLASS));
    world_place(s.stage->world, glass, at(0, 0, 10));
    sheet_place(s, at(0, 0, 0));
    world_place(s.stage->world, glass, at(0, 0, -4));
    referee *r = referee_create(f);
    for (int occlusion = 0; occlusion < 2; occlusion++) {
        const shot view =
            sheet_shot(s, (wn_view_desc){.occlusion = occlusion, .grain = grain}, sheet_lens());
        for (int frame = 0; frame < 3; frame++) {
            assert_int_equal(checked_frame(r, &view).stats.vertices,
                             (occlusion ? 2 : 3) * SHEET_INDICES);
        }
        assert_null(wn_view_ranges(view.viewer->view, BATCH_GLASS, WN_PHASE_EARLY, NULL));
    }
}

/* Each of the four shows somewhere, and they fall in three ranges. */
static void stack_sheets(sheet s)
{
    const wn_mesh_id mesh = sheet_mesh(s);
    world_place(s.stage->world, mesh, at(0, -10, 0));
    world_place(s.stage->world, mesh, at(-10, 25, 4));
    world_place(s.stage->world, mesh, transform_of(diagonal(xyz(-1, 1, 1)), xyz(70, 10, -4)));
    sheet_place(sheet_in_batch(s, BATCH_GLASS), at(-35, -25, 32));
}

/* A wall comes and goes, so that both phases need room. Returns the frames' fallbacks. */
static uint32_t fallbacks_within(referee *r, sheet s, wn_grain grain, VkDeviceSize bytes)
{
    const wn_view_desc desc = {.occlusion = true, .grain = grain, .expansion_bytes = bytes};
    const shot view = sheet_shot(s, desc, sheet_lens());
    const wn_instance_id wall = place_wall(s);
    uint32_t fallbacks = checked_frame(r, &view).stats.fallbacks;
    fallbacks += checked_frame(r, &view).stats.fallbacks;
    world_remove(s.stage->world, &wall, 1);
    return fallbacks + checked_frame(r, &view).stats.fallbacks;
}

AT_EACH_GRAIN(what_finds_no_room_is_drawn_whole)
{
    f->memory.map_everything = true;
    const sheet s = sheet_create(f);
    stack_sheets(s);
    referee *r = referee_create(f);
    const uint32_t all = fallbacks_within(r, s, grain, 1);
    assert_true(all >= 3 * 3);
    uint32_t partly_fitting = 0;
    uint32_t fallbacks = all;
    for (VkDeviceSize bytes = 1 << 13; fallbacks > 0; bytes *= 2) {
        assert_true(bytes < 1 << 23);
        fallbacks = fallbacks_within(r, s, grain, bytes);
        partly_fitting += fallbacks > 0 && fallbacks < all;
    }
    assert_true(partly_fitting > 0);
}

AT_EACH_GRAIN(room_grows_until_everything_fits)
{
    enum { INSTANCES = 24 };
    f->memory.map_everything = true;
    const sheet s = sheet_create(f);
    const wn_mesh_id mesh = sheet_mesh(s);
    world_place(s.stage->world, mesh, at(0, 0, 0));
    const shot view = sheet_shot(s, (wn_view_desc){.grain = grain}, sheet_lens());
    referee *r = referee_create(f);
    assert_int_equal(checked_frame(r, &view).stats.fallbacks, 0);

    for (int i = 1; i < INSTANCES; i++) {
        world_place(s.stage->world, mesh, at(0, 0, i));
    }
    int frames = 0;
    wn_view_stats stats;
    do {
        assert_true(frames++ < 5);
        stats = checked_frame(r, &view).stats;
        assert_int_equal(stats.vertices, INSTANCES * SHEET_INDICES);
        assert_int_equal(stats.meshlets_drawn, (INSTANCES - stats.fallbacks) * SHEET_MESHLETS);
    } while (stats.fallbacks > 0);
    assert_true(frames > 1);
}

/* Reading the outputs checks that the unused commands are zeroed. */
static void a_device_without_a_draw_count_draws_the_same(void **state)
{
    skip_without_grains(*state);
    fixture *f = fixture_without(*state, WN_FEATURE_DRAW_INDIRECT_COUNT);
    const sheet s = sheet_create(f);
    sheet_place(s, at(0, 10, 0));
    referee *r = referee_create(f);
    for (uint32_t i = 0; i < LENGTH(GRAINS); i++) {
        assert_true(fallbacks_within(r, s, GRAINS[i], 1 << 13) > 0);
        assert_int_equal(fallbacks_within(r, s, GRAINS[i], 1 << 19), 0);
    }
}

static void destroy_queue(void *queue)
{
    wn_queue_destroy(queue);
}

static void draw_queued(const shot *s, wn_phase phase)
{
    fixture *f = s->stage->fixture;
    wn_queue *queue = NULL;
    assert_ok(wn_queue_create(f->context, &queue));
    fixture_defer(f, destroy_queue, queue);
    wn_pass *pass = NULL;
    assert_ok(wn_begin_queue(queue, &pass));
    shot_draw_batches(pass, s, phase);
    assert_ok(wn_cmd_prepare_queue(f->cmd, queue));

    const wn_pass_desc desc = {.camera = s->viewer->view, .target = s->target};
    assert_ok(wn_cmd_begin_target(f->cmd, s->target,
                                  phase == WN_PHASE_LATE ? NULL : &(wn_clear){.depth = 1}));
    assert_ok(wn_begin_pass(f->cmd, f->context, &desc, &pass));
    assert_ok(wn_draw_queue(pass, queue));
    assert_ok(wn_end_pass(pass));
    assert_ok(wn_cmd_end_target(f->cmd, s->target));
}

AT_EACH_GRAIN(a_queue_draws_the_same)
{
    const sheet s = sheet_create(f);
    stack_sheets(s);
    referee *r = referee_create(f);
    const shot view = occluding_shot(s, grain);
    for (int frame = 0; frame < 2; frame++) {
        shots_begin(&view, 1);
        shots_cull(&view, 1, WN_PHASE_EARLY);
        draw_queued(&view, WN_PHASE_EARLY);
        shots_build_pyramids(&view, 1);
        shots_cull(&view, 1, WN_PHASE_LATE);
        draw_queued(&view, WN_PHASE_LATE);
        referee_check(r, &view, "The queue");
        assert_true(drawing_read(&view).outputs.stats.meshlets_drawn > SHEET_MESHLETS);
    }
    assert_int_equal(referee_faults(r), 0);
}

/* The image is mirrored, as a left-handed engine's is, so fronts are clockwise in it. */
AT_EACH_GRAIN(a_mirrored_projection_keeps_the_same_faces)
{
    const sheet s = sheet_create(f);
    stage_set_materials(s.stage, (wn_material_desc){.clockwise = true});
    sheet_place(s, at(0, 0, 0));
    sheet_place(s, transform_of(diagonal(xyz(1, 1, -1)), xyz(0, 0, 20)));
    referee *r = referee_create(f);
    camera_desc lenses[] = {sheet_lens(), {.eye = {20, 20, 30}, .width = 128, .height = 128}};
    for (uint32_t i = 0; i < 2 * LENGTH(lenses); i++) {
        lenses[i / 2].y_up = true;
        lenses[i / 2].reversed_z = i % 2;
        const shot view = sheet_shot(s, (wn_view_desc){.grain = grain}, lenses[i / 2]);
        assert_int_equal(checked_frame(r, &view).stats.vertices, SHEET_INDICES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_mesh_hides_its_own_meshlets),
        fixture_test(an_instance_with_overridden_bounds_is_drawn_whole),
        fixture_test(meshes_that_take_the_room_of_others_are_drawn_right),
        fixture_test(the_late_phase_adds_just_what_the_early_one_left_out),
        fixture_test(glass_is_drawn_once_and_late),
        fixture_test(what_finds_no_room_is_drawn_whole),
        fixture_test(room_grows_until_everything_fits),
        fixture_test(a_device_without_a_draw_count_draws_the_same),
        fixture_test(a_queue_draws_the_same),
        fixture_test(a_mirrored_projection_keeps_the_same_faces),
    };
    return run_fixture_tests(tests);
}
