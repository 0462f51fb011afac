/* What a cull at the finer grains writes. Nothing is drawn, so this runs at any subgroup size. */
#include "grain/dense.h"
#include "grain/drawing.h"
#include "grain/grains.h"
#include "grain/sheet.h"
#include "support/dispatch.h"
#include "support/scatter.h"

AT_EACH_GRAIN(a_mesh_in_full_view_takes_a_command_for_each_1024_meshlets)
{
    const sheet s = sheet_with_both_layers(sheet_create(f));
    sheet_place(s, at(0, 0, 0));
    const shot fine = sheet_shot(s, (wn_view_desc){.grain = grain}, sheet_lens());
    const drawing found = drawing_of_cull(&fine);
    assert_int_equal(found.outputs.stats.meshlets_drawn, 2 * SHEET_MESHLETS);
    assert_int_equal(found.outputs.stats.vertices, 2 * SHEET_INDICES);
    if (grain == WN_GRAIN_MESH_TASKS) {
        assert_int_equal(found.outputs.tasks, 2 * SHEET_MESHLETS);
        return;
    }
    assert_int_equal(found.outputs.command_count, (2 * SHEET_MESHLETS + 1023) / 1024);
    const shot whole = sheet_shot(s, (wn_view_desc){0}, sheet_lens());
    const drawing expected = drawing_of_cull(&whole);
    assert_same_triangles(&found, &expected);
}

/* The spheres of one more column reach into the view, but its triangles do not. */
AT_EACH_GRAIN(the_frustum_leaves_a_run_in_each_row)
{
    enum { COLUMNS = 30, TOUCHED = COLUMNS + 1 };
    const sheet s = sheet_create(f);
    sheet_place(s, at(0, 0, 0));
    camera_desc lens = sheet_lens();
    lens.right = COLUMNS - 0.1;
    const shot view = sheet_shot(s, (wn_view_desc){.grain = grain}, lens);
    const wn_view_stats stats = drawing_of_cull(&view).outputs.stats;
    assert_int_equal(stats.meshlets_drawn, TOUCHED * SHEET_CELLS);
    assert_int_equal(stats.vertices,
                     6 * SHEET_CELLS * (grain == WN_GRAIN_TRIANGLES ? COLUMNS : TOUCHED));
    if (grain == WN_GRAIN_MESHLETS) {
        assert_int_equal(stats.commands, SHEET_CELLS + 1); /* One run crosses meshlet 1,024. */
    }
}

AT_EACH_GRAIN(back_faces_go_unless_something_asks_for_them)
{
    static const struct {
        uint32_t batch;
        wn_shadow_casting casting;
        wn_view_desc view;
        bool keeps_backs;
    } cases[] = {
        {BATCH_SOLID, WN_SHADOWS_ON, {0}, false},
        {BATCH_SOLID, WN_SHADOWS_ON, {.shadow = true}, false},
        {BATCH_SOLID, WN_SHADOWS_TWO_SIDED, {0}, false},
        {BATCH_SOLID, WN_SHADOWS_TWO_SIDED, {.shadow = true}, true},
        {BATCH_SOLID, WN_SHADOWS_ON, {.keep_back_faces = true}, true},
        {BATCH_TWO_SIDED, WN_SHADOWS_ON, {0}, true},
    };
    for (uint32_t i = 0; i < LENGTH(cases); i++) {
        const sheet s = sheet_in_batch(sheet_create(f), cases[i].batch);
        const wn_transform mirrored = transform_of(diagonal(xyz(1, 1, -1)), xyz(0, 0, 0));
        world_add_one(s.stage->world, (wn_instance_desc){mirrored, sheet_mesh(s),
                                                         .cast_shadows = cases[i].casting});
        wn_view_desc desc = cases[i].view;
        desc.grain = grain;
        const shot view = sheet_shot(s, desc, sheet_lens());
        const wn_view_stats stats = drawing_of_cull(&view).outputs.stats;
        assert_int_equal(stats.instances_drawn, 1);
        assert_int_equal(stats.meshlets_drawn, cases[i].keeps_backs * SHEET_MESHLETS);
        assert_int_equal(stats.vertices, cases[i].keeps_backs * SHEET_INDICES);
        uint32_t count;
        const wn_range *ranges =
            wn_view_ranges(view.viewer->view, cases[i].batch, WN_PHASE_ALL, &count);
        assert_true(ranges[count - 2].loses_back_faces != cases[i].keeps_backs);
        assert_false(ranges[count - 1].loses_back_faces); /* For what found no room. */
    }
}

/* The eyes are on either side of the sheet's plane, and their midpoint is behind it. */
AT_EACH_GRAIN(a_face_that_one_eye_sees_is_kept)
{
    const sheet s = sheet_create(f);
    sheet_place(s, at(0, 0, -SHEET_GAP));
    camera_desc lens = {.eye = {-50, 20, -30}, .forward = {1, 0, 0}};
    shot eyes = shot_create(s.stage, (wn_view_desc){.grain = grain}, make_camera(lens));
    assert_int_equal(drawing_of_cull(&eyes).outputs.stats.vertices, 0);
    lens.eye.z = 10;
    eyes.stereo = true;
    eyes.cameras[1] = make_camera(lens);
    assert_int_equal(drawing_of_cull(&eyes).outputs.stats.vertices, SHEET_INDICES);
}

static wn_grain grain_of_batch(const viewer *v, uint32_t batch)
{
    return wn_view_ranges(v->view, batch, WN_PHASE_ALL, NULL)->grain;
}

AT_EACH_GRAIN(small_parts_stay_whole)
{
    sheet s = sheet_create(f);
    s.stage->world = world_create(f);
    for (uint32_t batch = 0; batch < 2; batch++) {
        s.part.batch = batch;
        s.detail.meshlet_count = 127 + batch; /* On either side of the default. */
        s.part.count = 6 * s.detail.meshlet_count;
        const wn_mesh_id mesh = sheet_mesh(s);
        for (int i = 0; i < 3; i++) {
            world_place(s.stage->world, mesh, at(0, 0, i));
        }
    }
    const shot view = sheet_shot(s, (wn_view_desc){.grain = grain}, sheet_lens());
    const outputs found = drawing_of_cull(&view).outputs;
    assert_int_equal(grain_of_batch(view.viewer, 0), WN_GRAIN_INSTANCES);
    assert_int_equal(grain_of_batch(view.viewer, 1), grain);
    assert_int_equal(found.commands[0].instance_count, 3);
    assert_int_equal(found.stats.meshlets_drawn, 3 * 128);
    assert_int_equal(found.stats.fallbacks, 0);
}

AT_EACH_GRAIN(a_part_gets_the_nearest_grain_that_it_has)
{
    const sheet full = sheet_create(f);
    const wn_part_detail *all = &full.detail;
    const struct {
        wn_part_detail detail;
        wn_grain expected;
    } cases[] = {
        {*all, grain},
        {{all->meshlets, .meshlet_count = all->meshlet_count}, WN_GRAIN_MESHLETS},
        {{0}, WN_GRAIN_INSTANCES},
        {{.positions = all->positions, .position_stride = all->position_stride},
         grain == WN_GRAIN_TRIANGLES ? grain : WN_GRAIN_INSTANCES},
        {*all, grain},
    };
    const shot view = sheet_shot(full, (wn_view_desc){.grain = grain}, sheet_lens());
    for (uint32_t i = 0; i < LENGTH(cases); i++) {
        sheet s = full;
        s.part.batch = i;
        s.detail = cases[i].detail;
        sheet_place(s, at(0, 0, 0));
        assert_int_equal(drawing_of_cull(&view).outputs.stats.vertices, (i + 1) * SHEET_INDICES);
        assert_int_equal(grain_of_batch(view.viewer, i), cases[i].expected);
    }
}

/* More meshes than a workgroup has threads, or than one pass sorts. Some have no instance. */
AT_EACH_GRAIN(a_range_may_have_many_draws_with_or_without_room)
{
    enum { MESHES = 1500 };
    const sheet full = sheet_create(f);
    uint32_t meshlets = 0;
    for (uint32_t i = 0; i < MESHES; i++) {
        sheet s = full;
        s.detail.meshlets += i;
        s.detail.meshlet_count = 1 + i % 37;
        s.part.first = 6 * i;
        s.part.count = 6 * s.detail.meshlet_count;
        const wn_mesh_id mesh = sheet_mesh(s);
        for (uint32_t n = 0; n < i % 3; n++) {
            world_place(s.stage->world, mesh, at(0, 0, n));
            meshlets += s.detail.meshlet_count;
        }
    }
    const shot whole = sheet_shot(full, (wn_view_desc){0}, sheet_lens());
    const drawing expected = drawing_of_cull(&whole);
    for (VkDeviceSize bytes = 0; bytes <= 1 << 16; bytes += 1 << 16) {
        const shot fine = sheet_shot(full, (wn_view_desc){.grain = grain, .expansion_bytes = bytes},
                                     sheet_lens());
        const drawing found = drawing_of_cull(&fine);
        assert_int_equal(found.outputs.stats.vertices, 6 * meshlets);
        assert_int_equal(found.outputs.stats.fallbacks > 0, bytes > 0);
        assert_in_range(found.outputs.stats.meshlets_drawn, bytes > 0 ? 1 : meshlets, meshlets);
        if (grain != WN_GRAIN_MESH_TASKS) {
            assert_same_triangles(&found, &expected);
        }
    }
}

static stage *cluttered_stage(fixture *f)
{
    rng r = {3};
    stage *s = stage_with_dense_shapes(f);
    scatter_instances(s->world, &r, 150, 12);
    return s;
}

static shot look_around(stage *s, wn_view_desc desc, uint64_t seed)
{
    rng r = {seed};
    wn_camera camera =
        make_camera((camera_desc){.forward = random_in_cube(&r, 1), .width = 64, .height = 48});
    camera.samples = 1;
    return shot_create(s, desc, camera);
}

AT_EACH_GRAIN(views_of_any_grains_are_together_as_each_is_alone)
{
    stage *s = cluttered_stage(f);
    const wn_view_desc descs[] = {
        {.grain = WN_GRAIN_MESHLETS},     {.grain = WN_GRAIN_INSTANCES},
        {.grain = grain, .shadow = true}, {.grain = grain, .expansion_bytes = 1 << 14},
        {.grain = grain, .capacity = 9},  {.grain = WN_GRAIN_TRIANGLES}};
    shot shots[LENGTH(descs)];
    drawing alone[LENGTH(descs)];
    for (uint32_t i = 0; i < LENGTH(descs); i++) {
        shots[i] = look_around(s, descs[i], i);
        alone[i] = drawing_of_cull(&shots[i]);
        assert_true(alone[i].outputs.stats.vertices > 0);
    }
    /* The finest view of a call decides which passes it has. */
    for (uint32_t count = LENGTH(descs) - 1; count <= LENGTH(descs); count++) {
        for (uint32_t i = 0; i < count; i++) {
            shots[i].viewer = viewer_create(s->world, &descs[i]);
        }
        shots_record_plain(shots, count);
        const pending_outputs *pending[LENGTH(descs)];
        for (uint32_t i = 0; i < count; i++) {
            pending[i] = outputs_request(f, shots[i].viewer->view);
        }
        for (uint32_t i = 0; i < count; i++) {
            const drawing together = drawing_collect(f, pending[i]);
            assert_same_drawing(&together, &alone[i]);
        }
    }
}

AT_EACH_GRAIN(the_same_calls_give_the_same_bytes_whatever_memory_held)
{
    stage *s = cluttered_stage(f);
    f->memory.map_everything = true;
    const shot first = look_around(s, (wn_view_desc){.grain = grain}, 1);
    const drawing expected = drawing_of_cull(&first);
    assert_true(expected.outputs.stats.meshlets_drawn > 200);
    for (int dirt = 0; dirt <= 0xFF; dirt += 0xFF) {
        f->memory.dirt = (uint8_t)dirt;
        const shot again = look_around(s, first.viewer->desc, 1);
        for (int frame = 0; frame < 2; frame++) {
            const drawing found = drawing_of_cull(&again);
            assert_same_drawing(&found, &expected);
        }
    }
}

/* Of three instances in the list, the middle one faces away. */
AT_EACH_GRAIN(survivors_are_the_instances_with_something_to_draw)
{
    const sheet s = sheet_create(f);
    const wn_mesh_id mesh = sheet_mesh(s);
    for (int i = 0; i < 3; i++) {
        const double side = i == 1 ? -1 : 1;
        world_place(s.stage->world, mesh,
                    transform_of(diagonal(xyz(side, 1, side)), xyz(20, 0, i)));
    }
    for (VkDeviceSize bytes = 0; bytes < 2; bytes++) {
        const shot view =
            sheet_shot(s, (wn_view_desc){.grain = grain, .expansion_bytes = bytes}, sheet_lens());
        assert_int_equal(drawing_of_cull(&view).outputs.list_length, 3);
        wn_buffer *survivors = NULL;
        assert_ok(wn_cmd_gather_survivors(fixture_cmd(f), view.viewer->view, BATCH_SOLID,
                                          WN_PHASE_ALL, &survivors));
        const uint32_t count = count_in(f, survivors);
        const uint32_t *entries = words_in(f, survivors);
        uint32_t indices = 0;
        for (uint32_t i = 0; i < count; i++) {
            indices += 1U << wn_list_entry_decode(entries[i]).index;
        }
        assert_int_equal(indices, bytes == 0 ? 5 : 7); /* With no room, all are drawn whole. */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_mesh_in_full_view_takes_a_command_for_each_1024_meshlets),
        fixture_test(the_frustum_leaves_a_run_in_each_row),
        fixture_test(back_faces_go_unless_something_asks_for_them),
        fixture_test(a_face_that_one_eye_sees_is_kept),
        fixture_test(small_parts_stay_whole),
        fixture_test(a_part_gets_the_nearest_grain_that_it_has),
        fixture_test(a_range_may_have_many_draws_with_or_without_room),
        fixture_test(views_of_any_grains_are_together_as_each_is_alone),
        fixture_test(the_same_calls_give_the_same_bytes_whatever_memory_held),
        fixture_test(survivors_are_the_instances_with_something_to_draw),
    };
    return run_fixture_tests(tests);
}
