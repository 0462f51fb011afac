#include "support/program.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void example_fail(const char *message)
{
    (void)fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

example_options example_parse(int argc, char **argv, const char *default_path)
{
    example_options options = {.path = default_path};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--validate") == 0) {
            options.validate = true;
        } else if (argv[i][0] == '-') {
            example_fail("expected the arguments [--validate] [PICTURE.png]");
        } else {
            options.path = argv[i];
        }
    }
    return options;
}

void example_write_png(const char *path, const void *rgba, uint32_t width, uint32_t height)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&image, path, 0, rgba, 0, NULL)) {
        (void)fprintf(stderr, "cannot write %s: %s\n", path, image.message);
        exit(EXIT_FAILURE);
    }
    printf("Wrote %s\n", path);
}
