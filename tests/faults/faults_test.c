/* A device lives twice: in peace, and with every bad argument and failure that attempt.h makes.
 * All its outputs must be the same, and it must leak nothing. */
#include "faults/life.h"

#include <stdlib.h>

static bool bare;

void observe(life *l, const char *what, const void *data, size_t size)
{
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001B3U;
    }
    assert_true(l->output_count < LENGTH(l->outputs));
    l->outputs[l->output_count] = hash;
    if (hash != l->other->outputs[l->output_count++]) {
        fail_msg("Output %u, %s, differs after the trouble", l->output_count, what);
    }
}

void observe_readback(life *l, const char *what, wn_readback *readback, size_t size)
{
    const uint8_t *bytes = wn_readback_data(readback);
    assert_non_null(bytes);
    bool blank = true;
    for (size_t i = 0; i < size; i++) {
        blank &= bytes[i] == 0;
    }
    if (blank) {
        fail_msg("Output %u, %s, is blank", l->output_count + 1, what);
    }
    observe(l, what, bytes, size);
    wn_readback_destroy(readback);
}

static life *be_born(const life *other)
{
    life *l = must_allocate(1, sizeof *l);
    l->other = other ? other : l;
    l->bare = bare;
    device_create(l);
    return l;
}

static life *live(const life *other)
{
    life *l = be_born(other);
    device_try_contexts(l);
    buffers_create(l);
    buffers_compute(l);
    draws_create(l);
    assets_create(l);
    scenes_create(l);
    views_create(l);
    draws_of_each_kind(l);
    views_frame(l);
    scenes_edit(l);
    views_frame(l);
    scenes_grow(l);
    views_frame(l);
    draws_under_multiview(l);
    scenes_shrink(l);
    views_frame(l);
    views_cull_against_depth(l);
    return l;
}

static void die(life *l)
{
    for (uint32_t i = 0; i < VIEWS; i++) {
        wn_view_destroy(l->views[i]);
    }
    wn_view_destroy(l->lens);
    wn_view_destroy(l->sibling.view);
    wn_scene_destroy(l->scene);
    wn_scene_destroy(l->sibling.scene);
    wn_loaded_asset_destroy(l->loaded);
    wn_loaded_asset_destroy(l->sibling.loaded);
    wn_asset_destroy(l->asset);
    wn_queue_destroy(l->queue);
    wn_material_destroy(l->material);
    wn_material_destroy(l->sketcher);
    wn_target_destroy(l->target);
    wn_target_destroy(l->texture);
    wn_program_destroy(l->program);
    wn_properties_destroy(l->values);
    wn_properties_destroy(l->sketch);
    wn_buffer_destroy(l->words);
    wn_buffer_destroy(l->counted);
    device_destroy(l);
    free(l);
}

static void trouble_changes_no_output_and_a_lost_device_can_be_destroyed(void **state)
{
    (void)state;
    life *peaceful = live(NULL);
    life *troubled = live(peaceful);
    assert_int_equal(troubled->output_count, peaceful->output_count);
    const attempt_tally tally = attempts_failed();
    print_message("%u bad arguments and %u failed requests\n", tally.spoilt, tally.refused);
    assert_true(tally.spoilt > 500 && tally.refused > 500);

    /* Each with a cull in flight, or recorded in vain. */
    device_lose(peaceful, "vkQueueWaitIdle", VK_ERROR_DEVICE_LOST);
    device_lose(troubled, "vkQueueSubmit", VK_ERROR_DEVICE_LOST);
    die(troubled);
    die(peaceful);
}

/* With most of its objects null, this also shows that each destructor takes that. */
static void a_lost_frame_or_fence_ends_the_device(void **state)
{
    (void)state;
    static const struct {
        const char *function;
        VkResult result;
    } losses[] = {{"vkWaitForFences", VK_ERROR_DEVICE_LOST},
                  {"vkEndCommandBuffer", VK_ERROR_OUT_OF_HOST_MEMORY},
                  {"vkQueueSubmit", VK_ERROR_OUT_OF_HOST_MEMORY}};
    for (uint32_t i = 0; i < (bare ? LENGTH(losses) : 1); i++) {
        life *l = be_born(NULL);
        buffers_create(l);
        device_lose(l, losses[i].function, losses[i].result);
        die(l);
    }
}

int main(int argument_count, char **arguments)
{
    (void)arguments;
    bare = argument_count > 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trouble_changes_no_output_and_a_lost_device_can_be_destroyed),
        cmocka_unit_test(a_lost_frame_or_fence_ends_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
