/* A queue: which cameras see which draws, its order of calls, and its memory. */
#include "support/easel.h"

/* Draw i is a dot in column 0 of row i, or with the pass's state in column 1. */
static void draw_each(easel *e, wn_pass *pass, const wn_visibility *draws, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        wn_procedural draw = easel_dots(e);
        draw.visibility = draws[i];
        draw.properties = easel_properties(e, (Sketch){.row = i});
        assert_ok(wn_draw_procedural(pass, &draw, 1, 1));
        assert_ok(wn_set_visibility(pass, &draws[i]));
        assert_ok(wn_draw(pass, 1, 1, 1, i));
    }
}

static uint32_t rows_drawn(picture p)
{
    uint32_t rows = 0;
    for (uint32_t row = 0; row < 32; row++) {
        assert_int_equal(p[row][0], p[row][1]);
        rows |= (uint32_t)(p[row][0] != 0) << row;
    }
    return rows;
}

static void one_queue_gives_each_camera_its_own_draws(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    wn_camera masked = easel_lens();
    masked.hidden_layers = 1U << 31 | 1U;
    const wn_view *cameras[] = {NULL, easel_camera(e, false, easel_lens()),
                                easel_camera(e, false, masked),
                                easel_camera(e, true, easel_lens())};
    const wn_visibility draws[] = {
        {.layer = 0},
        {.layer = 31},
        {.layer = 4},
        {.layer = 4, .camera = cameras[1]},
        {.layer = 4, .cast_shadows = WN_SHADOWS_OFF},
        {.layer = 4, .cast_shadows = WN_SHADOWS_ONLY},
        {.layer = 4, .cast_shadows = WN_SHADOWS_TWO_SIDED, .ignore_shadows = true},
        {.layer = 4, .bounds = {{1.1F, 0, 0}, {2, 1, 1}}},
        {.layer = 4, .bounds = {{0.9F, 0.9F, 0.9F}, {2, 2, 2}}},
        {.layer = 4, .bounds = {{0, 0, -2}, {1, 1, -1}}},
    };
    const uint32_t expected[] = {0x3D7, 0x15F, 0x154, 0x167};

    draw_each(e, easel_begin(e, QUEUED), draws, LENGTH(draws));
    assert_ok(wn_cmd_prepare_queue(f->cmd, e->queue));
    const wn_readback *replays[LENGTH(cameras)];
    for (uint32_t i = 0; i < LENGTH(cameras); i++) {
        e->camera = cameras[i];
        replays[i] = easel_replay(e);
    }
    for (uint32_t i = 0; i < LENGTH(cameras); i++) {
        e->camera = cameras[i];
        draw_each(e, easel_begin(e, IN_PLACE), draws, LENGTH(draws));
        picture p = easel_end(e);
        assert_int_equal(rows_drawn(p), expected[i]);
        assert_memory_equal(wn_readback_data(replays[i]), p, PICTURE_SIZE);
        const uint32_t marks = MARK_DRAWN | (i == 3 ? MARK_SHADOW_VIEW : 0);
        assert_int_equal(p[2][0], marks | MARK_RECEIVES_SHADOWS);
        assert_int_equal(p[6][0], marks);
    }
}

static void the_shader_gets_the_cameras_matrix(void **state)
{
    easel *e = easel_create(*state);
    wn_camera camera = easel_lens();
    camera.view[12] = 10 * 2.0F / EASEL_SIZE;
    camera.projection[0] = -1;
    e->camera = easel_camera(e, false, camera);
    wn_draw(easel_begin(e, QUEUED), 3, 1, 0, 4);
    picture p = easel_end(e);
    assert_int_equal(covered(p), assert_dots(p, (VkDrawIndirectCommand){3, 1, 51, 4}, 0));
}

static void shadow_views_draw_the_caster_and_two_sided_backs(void **state)
{
    easel *e = easel_create(*state);
    const wn_material *back = easel_material(e, FIGURE_BACK, (wn_material_desc){0});
    const wn_material_desc desc = {.properties = easel_properties(e, (Sketch){.ink = 8}),
                                   .shadow_caster = back};
    const wn_material *front = easel_material(e, FIGURE_FRONT, desc);
    for (uint32_t i = 0; i < 8; i++) {
        const bool shadow = i & 1U;
        const bool two_sided = i & 2U;
        const wn_procedural draw = {.material = i & 4U ? front : back,
                                    .visibility.cast_shadows =
                                        two_sided ? WN_SHADOWS_TWO_SIDED : WN_SHADOWS_ON};
        e->camera = easel_camera(e, shadow, easel_lens());
        assert_ok(wn_draw_procedural(easel_begin(e, QUEUED), &draw, 3, 1));
        const uint32_t pixel = easel_end(e)[9][9];
        assert_int_equal(pixel != 0, shadow ? two_sided : draw.material == front);
        assert_int_equal(ink_of(pixel), pixel && draw.material == front ? 8 : 0);
    }
}

static void a_queue_is_begun_prepared_and_drawn_in_one_frame(void **state)
{
    const wn_result misplaced = WN_ERROR_INVALID_OPERATION;
    fixture *f = *state;
    easel *e = easel_create(f);
    assert_refused(f, wn_cmd_prepare_queue(fixture_cmd(f), e->queue), misplaced, "wn_begin_queue");
    wn_pass *queued = easel_begin(e, QUEUED);
    assert_refused(f, wn_end_pass(queued), misplaced, "wn_cmd_prepare_queue");
    assert_refused(f, wn_draw_queue(queued, e->queue), misplaced, "in place");
    assert_refused(f, wn_draw_queue(easel_begin(e, IN_PLACE), e->queue), misplaced, "prepare");
    easel_end(e);
    assert_refused(f, wn_cmd_prepare_queue(fixture_cmd(f), e->queue), misplaced, "this frame");
    assert_refused(f, wn_draw(queued, 1, 1, 0, 0), misplaced, "this frame");

    wn_draw(easel_begin(e, QUEUED), 1, 1, 0, 0);
    assert_int_equal(covered(easel_end(e)), 1);
    assert_refused(f, wn_draw(queued, 1, 1, 0, 0), misplaced, "ended");
    assert_refused(f, wn_draw_queue(easel_begin(e, IN_PLACE), e->queue), misplaced, "this frame");
    assert_int_equal(covered(easel_end(e)), 0);
}

/* Each kind of draw that takes memory. Returns the first failure. */
static wn_result busy_frame(const easel *e, const wn_procedural *draw,
                            const wn_arguments *arguments)
{
    static const int32_t fours[] = {4, 4};
    fixture *f = e->fixture;
    VkCommandBuffer cmd = fixture_cmd(f);
    wn_pass *pass;
    wn_result result = wn_begin_queue(e->queue, &pass);
    for (int i = 0; i < 300 && result == WN_OK; i++) {
        result = wn_draw_procedural_indirect(pass, draw, arguments);
    }
    result = result ? result : wn_set_material(pass, e->dots, NULL);
    result = result ? result : wn_set_vertex_layout(pass, &(wn_vertex_layout){0});
    result =
        result ? result : wn_multi_draw_arrays(pass, WN_QUADS, WN_LIST(fours), WN_LIST(fours), 2);
    result = result ? result : wn_cmd_prepare_queue(cmd, e->queue);

    assert_ok(wn_cmd_begin_target(cmd, e->target, &e->clear));
    result = result ? result
                    : wn_begin_pass(cmd, f->context, &(wn_pass_desc){.target = e->target}, &pass);
    if (result == WN_OK) {
        result = wn_draw_queue(pass, e->queue);
        assert_ok(wn_end_pass(pass));
    }
    assert_ok(wn_cmd_end_target(cmd, e->target));
    fixture_submit(f);
    return result;
}

static void memory_may_run_out_and_then_none_is_needed(void **state)
{
    fixture *f = fixture_without(*state, 0);
    const easel *e = easel_create(f);
    const VkDrawIndexedIndirectCommand record[] = {{7, 1, 0, 0, 0}};
    const wn_arguments arguments = {.buffer = easel_records(e, record)};
    wn_procedural draw = easel_dots(e);
    draw.index_buffer = easel_counting_indices(e, WN_INDEX_UINT16, 32);
    draw.properties = easel_properties(e, (Sketch){.row = 3});

    uint32_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        f->memory.cpu.refused_request = f->memory.cpu.requests + 1 + failures / 2;
        failed = busy_frame(e, &draw, &arguments) != WN_OK;
        assert_true(!failed || log_claim(&f->log, "out of memory"));
    }
    f->memory.cpu.refused_request = 0;
    assert_true(failures > 3);

    unsigned requests = 0;
    for (int frame = 0; frame < 24; frame++) {
        if (frame == FRAMES_IN_FLIGHT + 1) {
            requests = f->memory.cpu.requests + f->memory.gpu.requests;
        }
        assert_ok(busy_frame(e, &draw, &arguments));
    }
    assert_int_equal(f->memory.cpu.requests + f->memory.gpu.requests, requests);
    picture p = easel_picture(e);
    assert_int_equal(covered(p), assert_dots(p, (VkDrawIndirectCommand){7, 1, 0, 3}, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(one_queue_gives_each_camera_its_own_draws),
        fixture_test(the_shader_gets_the_cameras_matrix),
        fixture_test(shadow_views_draw_the_caster_and_two_sided_backs),
        fixture_test(a_queue_is_begun_prepared_and_drawn_in_one_frame),
        fixture_test(memory_may_run_out_and_then_none_is_needed),
    };
    return run_fixture_tests(tests);
}
