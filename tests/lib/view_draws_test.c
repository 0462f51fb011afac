/* wn_cmd_draw_view against a pass's state, and through a queue. */
#include "support/easel.h"
#include "support/viewer.h"

#define MISPLACED WN_ERROR_INVALID_OPERATION

/* One instance on layer 3, of a new mesh. */
static void add_dots(world *w, wn_part part)
{
    const wn_mesh_id mesh =
        world_add_ball_with(w, 1, &(wn_lod){.parts = &part, .part_count = 1}, 1);
    world_add_one(w, (wn_instance_desc){at(0, 0, 0.5F), mesh, .layer = 3});
}

/* Makes the easel's camera a view that sees four dots, and hides layer 0. */
static viewer *watch_dots(easel *e, wn_view_desc desc)
{
    world *w = world_create(e->fixture);
    add_dots(w, (wn_part){.count = 4});
    viewer *v = viewer_create(w, &desc);
    wn_camera camera = easel_lens();
    camera.hidden_layers = 1;
    camera.depth_test = VK_COMPARE_OP_LESS;
    camera.width = camera.height = EASEL_SIZE;
    viewer_aim(v, camera);
    e->camera = v->view;
    return v;
}

static void queue_view(easel *e, const wn_view *view, wn_phase phase)
{
    assert_ok(wn_cmd_draw_view(easel_begin(e, QUEUED), view, 0, phase));
}

static void the_passes_visibility_drops_no_survivors(void **state)
{
    easel *e = easel_create(*state);
    const wn_visibility left_set[] = {{.layer = 0},
                                      {.layer = 3, .bounds = {{5, 5, 5}, {6, 6, 6}}},
                                      {.layer = 3, .cast_shadows = WN_SHADOWS_OFF},
                                      {.layer = 3, .cast_shadows = WN_SHADOWS_ONLY},
                                      {.layer = 3, .ignore_shadows = true}};
    for (uint32_t shadow = 0; shadow < 2; shadow++) {
        viewer *v = watch_dots(e, (wn_view_desc){.shadow = shadow});
        for (uint32_t i = 0; i < ROUTE_COUNT * LENGTH(left_set); i++) {
            const wn_visibility *visibility = &left_set[i / ROUTE_COUNT];
            viewer_record(v);
            wn_pass *pass = easel_begin(e, (route)(i % ROUTE_COUNT));
            assert_ok(wn_set_visibility(pass, visibility));
            assert_ok(wn_cmd_draw_view(pass, v->view, 0, WN_PHASE_ALL));
            picture p = easel_end(e);
            assert_int_equal(covered(p), 4);
            assert_int_equal(!(p[0][0] & MARK_RECEIVES_SHADOWS), visibility->ignore_shadows);
        }
    }
}

static void queued_survivors_are_replayed_for_one_camera(void **state)
{
    easel *e = easel_create(*state);
    viewer *v = watch_dots(e, (wn_view_desc){0});
    const wn_view *light = easel_camera(e, true, easel_lens());
    for (uint32_t i = 0; i < 4; i++) {
        const bool meant_for_light = i & 1U;
        const bool seen_by_light = i & 2U;
        e->camera = seen_by_light ? light : v->view;
        viewer_record(v);
        wn_pass *pass = easel_begin(e, QUEUED);
        wn_set_visibility(pass, &(wn_visibility){.camera = meant_for_light ? light : NULL});
        assert_ok(wn_cmd_draw_view(pass, v->view, 0, WN_PHASE_ALL));
        assert_int_equal(covered(easel_end(e)), meant_for_light == seen_by_light ? 4 : 0);
    }
}

static void a_queue_takes_only_the_current_cull(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    viewer *v = watch_dots(e, (wn_view_desc){0});
    viewer_record(v);
    fixture_finish(f);
    assert_refused(f, wn_cmd_draw_view(easel_begin(e, QUEUED), v->view, 0, WN_PHASE_ALL), MISPLACED,
                   "in this frame");
    assert_int_equal(covered(easel_end(e)), 0);

    viewer_record(v);
    queue_view(e, v->view, WN_PHASE_ALL);
    add_dots(v->world, (wn_part){.count = 3, .first = 10});
    viewer_record(v);
    assert_refused(f, wn_cmd_prepare_queue(f->cmd, e->queue), MISPLACED, "culled again");

    queue_view(e, v->view, WN_PHASE_ALL);
    assert_ok(wn_cmd_prepare_queue(f->cmd, e->queue));
    viewer_record(v);
    assert_refused(f, wn_draw_queue(easel_begin(e, IN_PLACE), e->queue), MISPLACED, "culled again");
    assert_int_equal(covered(easel_end(e)), 0);

    viewer_record(v);
    queue_view(e, v->view, WN_PHASE_ALL);
    assert_int_equal(covered(easel_end(e)), 4 + 3);
}

static void queued_early_draws_outlast_the_late_cull(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    viewer *v = watch_dots(e, (wn_view_desc){.occlusion = true});
    const wn_depth depth = {.view = wn_target_get_handles(e->target)->depth.view,
                            .format = VK_FORMAT_D32_SFLOAT};
    world_update(v->world);
    VkCommandBuffer cmd = fixture_cmd(f);
    assert_ok(wn_cmd_cull(cmd, &v->view, 1, WN_PHASE_EARLY));
    queue_view(e, v->view, WN_PHASE_EARLY);
    assert_ok(wn_cmd_begin_target(cmd, e->target, &e->clear));
    assert_ok(wn_cmd_end_target(cmd, e->target));
    assert_ok(wn_cmd_build_pyramids(cmd, &v->view, 1, &depth));
    assert_ok(wn_cmd_cull(cmd, &v->view, 1, WN_PHASE_LATE));
    assert_int_equal(covered(easel_end(e)), 4);
}

static void a_queued_view_may_be_destroyed(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    const viewer *v = watch_dots(e, (wn_view_desc){0});
    wn_view *brief = NULL;
    assert_ok(wn_view_create(v->world->scene, NULL, &brief));
    assert_ok(wn_view_set_camera(brief, &v->camera));
    world_update(v->world);
    assert_ok(wn_cmd_cull(fixture_cmd(f), &brief, 1, WN_PHASE_ALL));
    wn_pass *pass = easel_begin(e, QUEUED);
    wn_set_visibility(pass, &(wn_visibility){.camera = e->camera});
    assert_ok(wn_cmd_draw_view(pass, brief, 0, WN_PHASE_ALL));
    wn_view_destroy(brief);
    assert_int_equal(covered(easel_end(e)), 4);
}

static void indexed_parts_are_not_drawn_as_quads_or_loops(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    e->dots = easel_material(e, FIGURE_WEB, (wn_material_desc){.cull = WN_CULL_NONE});
    viewer *v = watch_dots(e, (wn_view_desc){0});
    const wn_topology rewritten[] = {WN_QUADS, WN_LINE_LOOP};
    for (uint32_t i = 0; i < LENGTH(rewritten); i++) {
        viewer_record(v);
        wn_pass *pass = easel_begin(e, QUEUED);
        wn_set_topology(pass, rewritten[i]);
        assert_ok(wn_cmd_draw_view(pass, v->view, 0, WN_PHASE_ALL));
        assert_true(covered(easel_end(e)) > 4);
    }

    const wn_buffer *indices = easel_counting_indices(e, WN_INDEX_UINT16, 8);
    add_dots(v->world, (wn_part){.indices.buffer = wn_buffer_span(indices).buffer, .count = 4});
    for (uint32_t i = 0; i < ROUTE_COUNT * LENGTH(rewritten); i++) {
        viewer_record(v);
        wn_pass *pass = easel_begin(e, (route)(i % ROUTE_COUNT));
        wn_set_topology(pass, rewritten[i / ROUTE_COUNT]);
        assert_refused(f, wn_cmd_draw_view(pass, v->view, 0, WN_PHASE_ALL), MISPLACED,
                       "WN_QUADS or WN_LINE_LOOP");
        assert_int_equal(covered(easel_end(e)), 0);
    }
}

/* The example existing_engine draws with it. */
static void drawing_ranges_needs_a_cull_and_every_pipeline(void **state)
{
    fixture *f = *state;
    const viewer *v = watch_dots(easel_create(f), (wn_view_desc){0});
    wn_view *view = v->view;
    world_update(v->world);
    const VkPipeline none[] = {VK_NULL_HANDLE};
    VkCommandBuffer cmd = fixture_cmd(f);
    assert_refused(f, wn_cmd_draw_ranges(cmd, view, 0, WN_PHASE_ALL, none, 1), MISPLACED,
                   "must be culled");
    assert_ok(wn_cmd_cull(cmd, &view, 1, WN_PHASE_ALL));
    assert_invalid(f, wn_cmd_draw_ranges(cmd, view, 0, WN_PHASE_ALL, NULL, 1), "pipelines");
    assert_invalid(f, wn_cmd_draw_ranges(cmd, view, 0, WN_PHASE_ALL, none, 1), "pipelines[0]");
    assert_invalid(f, wn_cmd_draw_ranges(cmd, view, 0, WN_PHASE_ALL, none, 0), "pipelines[0]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(the_passes_visibility_drops_no_survivors),
        fixture_test(queued_survivors_are_replayed_for_one_camera),
        fixture_test(a_queue_takes_only_the_current_cull),
        fixture_test(queued_early_draws_outlast_the_late_cull),
        fixture_test(drawing_ranges_needs_a_cull_and_every_pipeline),
        fixture_test(a_queued_view_may_be_destroyed),
        fixture_test(indexed_parts_are_not_drawn_as_quads_or_loops),
    };
    return run_fixture_tests(tests);
}
