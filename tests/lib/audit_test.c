/* The other tests trust the audit, so these show it failing: each culls with one thing wrong. */
#include "support/scatter.h"
#include "support/viewer.h"

#include <string.h>

static viewer *random_viewer(fixture *f)
{
    rng r = {1};
    return viewer_create(scatter_world(f, &r, 6, 5000, 100), NULL);
}

static void assert_caught(const viewer *v, wn_camera meant, const outputs *found, const char *words)
{
    const expectation expected = reference_cull(v->world, &v->desc, &meant);
    const char *fault = audit(&expected, found);
    if (!strstr(fault, words)) {
        fail_msg("The audit said \"%s\", with no \"%s\"", fault, words);
    }
}

static wn_camera reaching_right_to(double tangent)
{
    wn_camera camera = make_camera((camera_desc){.left = -1, .right = tangent});
    camera.lod_error = WN_LOD_FINEST;
    return camera;
}

static void a_frustum_two_percent_off_is_caught(void **state)
{
    viewer *v = random_viewer(*state);
    const outputs narrow = viewer_cull(v, reaching_right_to(0.98));
    const outputs wide = viewer_cull(v, reaching_right_to(1.02));
    assert_caught(v, reaching_right_to(1), &narrow, "was lost");
    assert_caught(v, reaching_right_to(1), &wide, "should have been culled");
}

static void a_lod_threshold_two_percent_off_is_caught(void **state)
{
    viewer *v = random_viewer(*state);
    wn_camera camera = default_camera();
    camera.lod_error = 1.02F;
    const outputs coarse = viewer_cull(v, camera);
    camera.lod_error = 0.98F;
    const outputs fine = viewer_cull(v, camera);
    assert_caught(v, default_camera(), &coarse, "too coarse");
    assert_caught(v, default_camera(), &fine, "too fine");
}

static void damaged_outputs_are_caught(void **state)
{
    viewer *v = random_viewer(*state);
    outputs found = viewer_cull(v, default_camera());

    found.stats.vertices++;
    assert_caught(v, v->camera, &found, "vertices");
    found.commands[0].base_vertex++;
    assert_caught(v, v->camera, &found, "wrong command");
    found.command_count--;
    assert_caught(v, v->camera, &found, "commands for");

    const uint32_t first = found.list[0];
    found.list[0] = found.list[found.list_length / 2];
    assert_caught(v, v->camera, &found, "listed twice");
    found.list[found.list_length / 2] = first;
    assert_caught(v, v->camera, &found, "belong together");
}

static void the_fixture_notices_an_overrun(void **state)
{
    fixture *f = *state;
    f->memory.map_everything = true;
    const wn_gpu_allocator gpu = memory_watch_gpu(&f->memory);
    const wn_gpu_request request = {.requirements = {64, 16, UINT32_MAX}};
    wn_gpu_allocation allocation;
    assert_int_equal(gpu.allocate(gpu.user, &request, &allocation), VK_SUCCESS);
    ((uint8_t *)allocation.mapped)[64] = 0;
    gpu.free(gpu.user, &allocation);
    assert_int_equal(atomic_exchange(&f->memory.broken_guards, 0), 1);
}

static void the_fixture_hears_the_validation_layer(void **state)
{
    fixture *f = *state;
    if (!fixture_validates()) {
        skip();
    }
    VkBuffer buffer = wn_buffer_span(fixture_buffer(f, 0, NULL, 64)).buffer;
    vkCmdFillBuffer(fixture_cmd(f), buffer, 0, 64, 1);
    vkCmdFillBuffer(fixture_cmd(f), buffer, 0, 64, 2);
    assert_true(log_claim(&f->log, "WRITE")); /* The layer's versions word the rest differently. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_frustum_two_percent_off_is_caught),
        fixture_test(a_lod_threshold_two_percent_off_is_caught),
        fixture_test(damaged_outputs_are_caught),
        fixture_test(the_fixture_notices_an_overrun),
        fixture_test(the_fixture_hears_the_validation_layer),
    };
    return run_fixture_tests(tests);
}
