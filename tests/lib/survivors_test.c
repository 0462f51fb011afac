/* A batch's gathered survivors, against what its commands select from the list. */
#include "support/dispatch.h"
#include "support/easel.h"
#include "support/scatter.h"
#include "support/viewer.h"

static wn_buffer *gather(const viewer *v, uint32_t batch)
{
    wn_buffer *survivors = NULL;
    assert_ok(wn_cmd_gather_survivors(fixture_cmd(v->world->fixture), v->view, batch, WN_PHASE_ALL,
                                      &survivors));
    return survivors;
}

/* All are gathered before any is read, so they must not share a buffer. Returns the total. */
static uint32_t assert_every_batch(viewer *v, wn_camera camera)
{
    const outputs culled = viewer_cull(v, camera);
    wn_buffer *survivors[SCATTER_BATCHES + 1];
    for (uint32_t batch = 0; batch < LENGTH(survivors); batch++) {
        survivors[batch] = gather(v, batch);
    }
    uint32_t total = 0;
    for (uint32_t batch = 0; batch < LENGTH(survivors); batch++) {
        total += assert_survivors(v->world->fixture, survivors[batch], &culled, batch);
    }
    return total;
}

static void survivors_follow_the_camera_and_a_growing_scene(void **state)
{
    rng r = {5};
    viewer *v = viewer_create(scatter_world(*state, &r, 40, 300, 50), NULL);
    assert_true(assert_every_batch(v, all_seeing_camera()) > 100);
    scatter_instances(v->world, &r, 20000, 50);
    assert_true(assert_every_batch(v, all_seeing_camera()) > 10000);
    assert_true(assert_every_batch(v, default_camera()) > 1000);
}

static void survivors_keep_to_a_views_capacity_without_a_device_count(void **state)
{
    rng r = {6};
    fixture *f = fixture_without(*state, WN_FEATURE_DRAW_INDIRECT_COUNT);
    viewer *v = viewer_create(scatter_world(f, &r, 10, 2000, 50), &(wn_view_desc){.capacity = 777});
    assert_true(assert_every_batch(v, all_seeing_camera()) > 0);
}

static void an_instance_with_several_parts_in_a_batch_comes_once(void **state)
{
    fixture *f = *state;
    world *w = world_create(f);
    const wn_index_binding indices = {
        .buffer = wn_buffer_span(fixture_buffer(f, WN_BUFFER_INDEX, NULL, 64)).buffer};
    const wn_part parts[] = {{.count = 3}, {.count = 6}, {.indices = indices, .count = 3}};
    const wn_mesh_id mesh =
        world_add_ball_with(w, 1, &(wn_lod){.parts = parts, .part_count = LENGTH(parts)}, 1);
    world_place(w, mesh, at(0, 0, 10));
    const wn_instance_id seen = world_place(w, mesh, at(0, 0, -10));
    viewer *v = viewer_create(w, NULL);
    viewer_record(v);
    wn_buffer *survivors = gather(v, 0);

    viewer_cull(v, all_seeing_camera());
    assert_int_equal(count_in(f, survivors), 1);
    assert_int_equal(wn_list_entry_decode(*words_in(f, survivors)).index, wn_instance_index(seen));
}

static void each_phase_has_its_own_survivors(void **state)
{
    fixture *f = *state;
    const easel *e = easel_create(f);
    world *w = world_create(f);
    const wn_part parts[] = {{.count = 3}, {.count = 3, .no_depth_write = true}};
    uint32_t indices[LENGTH(parts)];
    for (uint32_t i = 0; i < LENGTH(parts); i++) {
        const wn_lod lod = {.parts = &parts[i], .part_count = 1};
        indices[i] =
            wn_instance_index(world_place(w, world_add_ball_with(w, 1, &lod, 1), at(0, 0, -3)));
    }
    viewer *v = viewer_create(w, &(wn_view_desc){.occlusion = true});
    wn_camera camera = default_camera();
    camera.depth_test = VK_COMPARE_OP_LESS;
    camera.width = camera.height = EASEL_SIZE;
    viewer_aim(v, camera);

    for (wn_phase phase = WN_PHASE_ALL; phase <= WN_PHASE_LATE; phase++) {
        world_update(w);
        VkCommandBuffer cmd = fixture_cmd(f);
        wn_buffer *survivors = NULL;
        assert_ok(wn_cmd_cull(cmd, &v->view, 1, WN_PHASE_EARLY));
        if (phase != WN_PHASE_EARLY) {
            viewer_aim(v, camera); /* Which does not make half a frame whole. */
            assert_refused(f, wn_cmd_gather_survivors(cmd, v->view, 0, phase, &survivors),
                           WN_ERROR_INVALID_OPERATION, "WN_PHASE_LATE");
            assert_ok(wn_cmd_cull(cmd, &v->view, 1, WN_PHASE_EARLY));
            const wn_depth depth = {.view = wn_target_get_handles(e->target)->depth.view,
                                    .format = VK_FORMAT_D32_SFLOAT};
            assert_ok(wn_cmd_begin_target(cmd, e->target, &e->clear));
            assert_ok(wn_cmd_end_target(cmd, e->target));
            assert_ok(wn_cmd_build_pyramids(cmd, &v->view, 1, &depth));
            assert_ok(wn_cmd_cull(cmd, &v->view, 1, WN_PHASE_LATE));
        }
        assert_ok(wn_cmd_gather_survivors(cmd, v->view, 0, phase, &survivors));
        assert_int_equal(count_in(f, survivors), phase == WN_PHASE_ALL ? 2 : 1);
        assert_int_equal(wn_list_entry_decode(*words_in(f, survivors)).index,
                         indices[phase == WN_PHASE_LATE]);
    }
}

static void bad_gathers_are_refused_and_an_empty_scene_has_no_survivors(void **state)
{
    fixture *f = *state;
    viewer *v = viewer_create(world_create(f), NULL);
    VkCommandBuffer cmd = fixture_cmd(f);
    wn_buffer *out = NULL;
    assert_refused(f, wn_cmd_gather_survivors(cmd, v->view, 0, WN_PHASE_ALL, &out),
                   WN_ERROR_INVALID_OPERATION, "must be culled");
    viewer_record(v);
    assert_invalid(f, wn_cmd_gather_survivors(cmd, v->view, 0, WN_PHASE_ALL, NULL), "out");
    assert_refused(f, wn_cmd_gather_survivors(cmd, v->view, WN_NO_BATCH, WN_PHASE_ALL, &out),
                   WN_ERROR_LIMIT, "WN_MAX_BATCHES");
    assert_null(out);
    assert_int_equal(count_in(f, gather(v, 0)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(survivors_follow_the_camera_and_a_growing_scene),
        fixture_test(survivors_keep_to_a_views_capacity_without_a_device_count),
        fixture_test(an_instance_with_several_parts_in_a_batch_comes_once),
        fixture_test(each_phase_has_its_own_survivors),
        fixture_test(bad_gathers_are_refused_and_an_empty_scene_has_no_survivors),
    };
    return run_fixture_tests(tests);
}
