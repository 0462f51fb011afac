#include "support/example.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_bool logged; /* The validation layer may call from the driver's threads. */

static void print_message(void *user, wn_log_level level, const char *message)
{
    (void)user;
    (void)fprintf(stderr, "%s: %s\n", level == WN_LOG_ERROR ? "error" : "warning", message);
    logged = true;
}

example example_open(int argc, char **argv, const char *default_path)
{
    const example_options options = example_parse(argc, argv, default_path);
    example e = {.path = options.path};
    const wn_device_desc device = {
        .context = {.get_proc_addr = vkGetInstanceProcAddr, .logger.write = print_message},
        .validate = options.validate};
    MUST(wn_device_create(&device, &e.device));
    e.context = wn_device_get_handles(e.device)->context;
    const wn_target_desc target = {.width = EXAMPLE_WIDTH,
                                   .height = EXAMPLE_HEIGHT,
                                   .colour_format = VK_FORMAT_R8G8B8A8_SRGB,
                                   .depth_format = VK_FORMAT_D32_SFLOAT};
    MUST(wn_target_create(e.context, &target, &e.target));
    return e;
}

void example_save(example *e, VkCommandBuffer cmd)
{
    MUST(wn_cmd_read_colour(cmd, e->target, &e->picture));
    MUST(wn_device_submit(e->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    MUST(wn_device_wait(e->device));
    example_write_png(e->path, wn_readback_data(e->picture), EXAMPLE_WIDTH, EXAMPLE_HEIGHT);
}

const uint8_t *example_pixel(const example *e, uint32_t x, uint32_t y)
{
    const uint8_t *pixels = wn_readback_data(e->picture);
    return &pixels[4 * ((size_t)y * EXAMPLE_WIDTH + x)];
}

int example_close(const example *e)
{
    wn_readback_destroy(e->picture);
    wn_target_destroy(e->target);
    wn_device_destroy(e->device);
    return logged ? EXIT_FAILURE : EXIT_SUCCESS;
}
