/* What a frame with occlusion asks of the host's allocators, and what it does when they refuse. */
#include "support/fog.h"

static const wn_view_desc OCCLUDING = {.occlusion = true};

static stage *small_stage(fixture *f)
{
    rng r = {1};
    return fog_stage(f, &r, FEW_MESHES, 500);
}

enum { BUILD_PYRAMIDS = WN_PHASE_AGAINST_DEPTH + 1 };

static wn_result take_step(const shot shots[2], int step)
{
    VkCommandBuffer cmd = fixture_cmd(shots->stage->fixture);
    wn_view *const views[] = {shots[0].viewer->view, shots[1].viewer->view};
    const wn_depth depths[] = {shot_depth(&shots[0], 0), shot_depth(&shots[1], 0)};
    return step == BUILD_PYRAMIDS ? wn_cmd_build_pyramids(cmd, views, 2, depths)
                                  : wn_cmd_cull(cmd, views, 2, (wn_phase)step);
}

/* Runs the steps on two new views. The `nth` request that they make is refused, if there are that
 * many, and its step is taken again. Returns whether one was. */
static bool survives_refusal(stage *on, const int *steps, uint32_t step_count, bool on_gpu,
                             unsigned nth, outputs *found)
{
    fixture *f = on->fixture;
    const shot shots[] = {fog_shot(on, OCCLUDING), fog_shot(on, OCCLUDING)};
    shots_begin(shots, 2);
    shots_draw(shots, 2, WN_PHASE_ALL);

    allocation_counts *counts = on_gpu ? &f->memory.gpu : &f->memory.cpu;
    counts->refused_request = nth > 0 ? counts->requests + nth : 0;
    bool refused = false;
    for (uint32_t i = 0; i < step_count; i++) {
        const wn_result result = take_step(shots, steps[i]);
        if (result != WN_OK) {
            refused = true;
            assert_refused(f, result, on_gpu ? WN_ERROR_OUT_OF_GPU_MEMORY : WN_ERROR_OUT_OF_MEMORY,
                           "memory");
            assert_ok(take_step(shots, steps[i]));
        }
    }
    counts->refused_request = 0;
    *found = outputs_read(f, shots[1].viewer->view);
    return refused;
}

static void refuse_each_request_in_turn(fixture *f, const int *steps, uint32_t step_count)
{
    stage *on = small_stage(f);
    outputs expected;
    survives_refusal(on, steps, step_count, false, 0, &expected);
    assert_true(expected.list_length > 0);
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        outputs found;
        unsigned nth = 1;
        for (; survives_refusal(on, steps, step_count, on_gpu, nth, &found); nth++) {
            assert_true(outputs_equal(&found, &expected));
        }
        assert_true(nth > 10);
    }
}

static void any_allocation_of_two_phases_may_fail_and_be_tried_again(void **state)
{
    static const int steps[] = {WN_PHASE_EARLY, BUILD_PYRAMIDS, WN_PHASE_LATE};
    refuse_each_request_in_turn(*state, steps, LENGTH(steps));
}

static void any_allocation_of_a_cull_against_depth_may_fail_and_be_tried_again(void **state)
{
    static const int steps[] = {BUILD_PYRAMIDS, WN_PHASE_AGAINST_DEPTH};
    refuse_each_request_in_turn(*state, steps, LENGTH(steps));
}

/* It allocates only when the frame's block of parameters is full, so both phases repeat until it
 * is. */
static void the_late_phase_may_fail_and_be_tried_again(void **state)
{
    fixture *f = *state;
    const shot s = fog_shot(small_stage(f), OCCLUDING);
    const outputs expected = shot_settle(&s);
    wn_result result = WN_OK;
    for (int round = 0; result == WN_OK; round++) {
        assert_true(round < 2000);
        if (round % 3 == 0) {
            shots_cull(&s, 1, WN_PHASE_ALL); /* Or the block might always end at an early phase. */
        }
        shots_cull(&s, 1, WN_PHASE_EARLY);
        shots_build_pyramids(&s, 1);
        f->memory.gpu.refused_request = f->memory.gpu.requests + 1;
        result = wn_cmd_cull(f->cmd, &s.viewer->view, 1, WN_PHASE_LATE);
        f->memory.gpu.refused_request = 0;
    }
    assert_refused(f, result, WN_ERROR_OUT_OF_GPU_MEMORY, "memory");
    shots_cull(&s, 1, WN_PHASE_LATE);
    const outputs found = outputs_read(f, s.viewer->view);
    assert_true(outputs_equal(&found, &expected));
}

/* Shrinking the image and growing it back needs nothing new either. */
static void the_steady_state_allocates_nothing(void **state)
{
    enum { WARM_UP_FRAMES = 24 };
    fixture *f = *state;
    shot shots[3] = {fog_shot(small_stage(f), OCCLUDING)};
    shots[1] = fog_shot(shots->stage, (wn_view_desc){.occlusion = true, .shadow = true});
    shots[2] = fog_shot(shots->stage, (wn_view_desc){0});
    rng r = {2};
    unsigned requests = 0;
    for (int frame = 0; frame < 3 * WARM_UP_FRAMES; frame++) {
        if (frame == WARM_UP_FRAMES) {
            requests = f->memory.cpu.requests + f->memory.gpu.requests;
        }
        fog_aim(&shots[0], (camera_desc){.forward = random_in_cube(&r, 1)}, 30);
        shots[0].viewports[0] = frame % 2 ? (VkViewport){0, 0, 9, 9, 0, 1} : (VkViewport){0};
        shots_record(shots, LENGTH(shots));
        fixture_submit(f);
    }
    assert_int_equal(f->memory.cpu.requests + f->memory.gpu.requests, requests);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(any_allocation_of_two_phases_may_fail_and_be_tried_again),
        fixture_test(any_allocation_of_a_cull_against_depth_may_fail_and_be_tried_again),
        fixture_test(the_late_phase_may_fail_and_be_tried_again),
        fixture_test(the_steady_state_allocates_nothing),
    };
    return run_fixture_tests(tests);
}
