#include "support/example.h"

#include <png.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool logged; /* The validation layer may call from the driver's threads. */

static void print_message(void *user, wn_log_level level, const char *message)
{
    (void)user;
    (void)fprintf(stderr, "%s: %s\n", level == WN_LOG_ERROR ? "error" : "warning", message);
    logged = true;
}

void example_expect(bool holds, const char *claim)
{
    if (!holds) {
        (void)fprintf(stderr, "expected %s\n", claim);
        exit(EXIT_FAILURE);
    }
}

example example_open(int argc, char **argv, const char *default_path)
{
    example e = {.path = default_path};
    wn_device_desc device = {
        .context = {.get_proc_addr = vkGetInstanceProcAddr, .logger.write = print_message}};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--validate") == 0) {
            device.validate = true;
        } else {
            example_expect(argv[i][0] != '-', "the arguments [--validate] [PICTURE.png]");
            e.path = argv[i];
        }
    }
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
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = EXAMPLE_WIDTH,
                       .height = EXAMPLE_HEIGHT,
                       .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&image, e->path, 0, wn_readback_data(e->picture), 0, NULL)) {
        (void)fprintf(stderr, "cannot write %s: %s\n", e->path, image.message);
        exit(EXIT_FAILURE);
    }
    printf("Wrote %s\n", e->path);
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
