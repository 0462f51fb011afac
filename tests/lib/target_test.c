/* The offscreen target, and the ready-made device's frame loop. */
#include "support/fixture.h"

enum { WIDTH = 7, HEIGHT = 5, TEXEL = 2 * WIDTH + 3 };

static void destroy_target(void *target)
{
    wn_target_destroy(target);
}

static wn_target *create_target(fixture *f, VkFormat colour, VkFormat depth, uint32_t samples)
{
    wn_target *target = NULL;
    const wn_target_desc desc = {WIDTH, HEIGHT, colour, depth, samples};
    assert_ok(wn_target_create(f->context, &desc, &target));
    fixture_defer(f, destroy_target, target);
    return target;
}

static void clear_target(fixture *f, wn_target *target)
{
    const wn_clear clear = {.colour = {1, 0.2F, 0, 1}, .depth = 0.2F};
    assert_ok(wn_cmd_begin_target(fixture_cmd(f), target, &clear));
    assert_ok(wn_cmd_end_target(f->cmd, target));
}

/* In a pass that keeps the rest, sets the depth of TEXEL to 1. */
static void mark_texel(fixture *f, wn_target *target)
{
    const VkClearAttachment depth = {.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT,
                                     .clearValue.depthStencil.depth = 1};
    const VkClearRect texel = {.rect = {{TEXEL % WIDTH, TEXEL / WIDTH}, {1, 1}}, .layerCount = 1};
    assert_ok(wn_cmd_begin_target(fixture_cmd(f), target, NULL));
    vkCmdClearAttachments(f->cmd, 1, &depth, 1, &texel);
    assert_ok(wn_cmd_end_target(f->cmd, target));
}

static double depth_at(const wn_readback *readback, VkFormat format, size_t i)
{
    const void *data = wn_readback_data(readback);
    switch (format) {
    case VK_FORMAT_D16_UNORM:
        return ((const uint16_t *)data)[i] / 65535.0;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
        return (((const uint32_t *)data)[i] & 0xFFFFFF) / 16777215.0;
    default:
        return ((const float *)data)[i];
    }
}

static void a_later_pass_keeps_depth_in_every_format(void **state)
{
    fixture *f = *state;
    const VkFormat formats[] = {VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32,
                                VK_FORMAT_D32_SFLOAT};
    for (uint32_t i = 0; i < 2 * LENGTH(formats); i++) {
        const VkFormat format = formats[i / 2];
        VkFormatProperties support;
        vkGetPhysicalDeviceFormatProperties(f->handles->physical_device, format, &support);
        if (!(support.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)) {
            continue;
        }
        wn_target *target = create_target(f, VK_FORMAT_UNDEFINED, format, i % 2 ? 4 : 1);
        wn_readback *before, *after;
        clear_target(f, target);
        assert_ok(wn_cmd_read_depth(f->cmd, target, &before));
        fixture_own_readback(f, before);
        mark_texel(f, target);
        assert_ok(wn_cmd_read_depth(f->cmd, target, &after));
        fixture_own_readback(f, after);
        fixture_finish(f);
        for (size_t at = 0; at < (size_t)WIDTH * HEIGHT; at++) {
            assert_float_equal(depth_at(before, format, at), 0.2, 1e-4);
            assert_float_equal(depth_at(after, format, at), (at == TEXEL ? 1 : 0.2), 1e-4);
        }
    }
}

static void colour_is_encoded_as_its_format_says(void **state)
{
    fixture *f = *state;
    for (uint32_t i = 0; i < 4; i++) {
        const bool srgb = i / 2;
        wn_target *target =
            create_target(f, srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                          VK_FORMAT_D32_SFLOAT, i % 2 ? 4 : 1);
        const wn_target_handles *handles = wn_target_get_handles(target);
        assert_int_equal(handles->colour.view != handles->resolved_colour.view, i % 2);
        clear_target(f, target);
        mark_texel(f, target);
        wn_readback *colour;
        assert_ok(wn_cmd_read_colour(f->cmd, target, &colour));
        fixture_own_readback(f, colour);
        fixture_finish(f);
        const uint8_t(*pixels)[4] = wn_readback_data(colour);
        const uint8_t *last = pixels[WIDTH * HEIGHT - 1];
        assert_int_equal(last[0], 255);
        assert_in_range(last[1], srgb ? 123 : 50, srgb ? 125 : 52);
        assert_int_equal(last[2], 0);
    }
}

static void bad_targets_are_refused(void **state)
{
    fixture *f = *state;
    const VkFormat d32 = VK_FORMAT_D32_SFLOAT;
    const struct {
        wn_target_desc desc;
        wn_result result;
        const char *words;
    } rows[] = {
        {{0, 1, 0, d32, 1}, WN_ERROR_INVALID_ARGUMENT, "width"},
        {{1, 1, 0, 0, 1}, WN_ERROR_INVALID_ARGUMENT, "must be set"},
        {{1, 1, d32, 0, 1}, WN_ERROR_INVALID_ARGUMENT, "colour_format"},
        {{1, 1, 0, VK_FORMAT_S8_UINT, 1}, WN_ERROR_INVALID_ARGUMENT, "depth_format"},
        {{1, 1, 0, d32, 3}, WN_ERROR_INVALID_ARGUMENT, "samples"},
        {{1U << 30, 1, 0, d32, 1}, WN_ERROR_UNSUPPORTED, "size"},
    };
    for (uint32_t i = 0; i < LENGTH(rows); i++) {
        wn_target *target = NULL;
        assert_refused(f, wn_target_create(f->context, &rows[i].desc, &target), rows[i].result,
                       rows[i].words);
        assert_null(target);
    }
}

static void calls_out_of_order_are_refused(void **state)
{
    fixture *f = *state;
    const wn_result misordered = WN_ERROR_INVALID_OPERATION;
    assert_refused(f, wn_device_submit(f->device, VK_NULL_HANDLE, VK_NULL_HANDLE), misordered,
                   "begin a frame");
    VkCommandBuffer cmd = fixture_cmd(f);
    assert_refused(f, wn_device_begin_frame(f->device, &cmd), misordered, "end a frame");

    wn_target *target = create_target(f, VK_FORMAT_UNDEFINED, VK_FORMAT_D16_UNORM, 0);
    wn_readback *readback;
    assert_refused(f, wn_cmd_begin_target(cmd, target, NULL), misordered, "first pass");
    assert_refused(f, wn_cmd_end_target(cmd, target), misordered, "wn_cmd_begin_target");
    assert_refused(f, wn_cmd_read_depth(cmd, target, &readback), misordered, "wn_cmd_end_target");
    assert_ok(wn_cmd_begin_target(cmd, target, &(wn_clear){0}));
    assert_refused(f, wn_cmd_begin_target(cmd, target, NULL), misordered, "before another");
    assert_ok(wn_cmd_end_target(cmd, target));
    assert_refused(f, wn_cmd_read_colour(cmd, target, &readback), misordered, "colour image");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_later_pass_keeps_depth_in_every_format),
        fixture_test(colour_is_encoded_as_its_format_says),
        fixture_test(bad_targets_are_refused),
        fixture_test(calls_out_of_order_are_refused),
    };
    return run_fixture_tests(tests);
}
