/* What most examples need and none is about: a device, a target, and a PNG of the result. */
#ifndef WINNOW_EXAMPLES_SUPPORT_EXAMPLE_H
#define WINNOW_EXAMPLES_SUPPORT_EXAMPLE_H

#include "support/program.h"

#include <winnow/winnow.h>

enum { EXAMPLE_WIDTH = 768, EXAMPLE_HEIGHT = 512 };

typedef struct example {
    wn_device *device;
    wn_context *context;
    wn_target *target; /* sRGB colour and D32 depth. */
    const char *path;
    wn_readback *picture;
} example;

example example_open(int argc, char **argv, const char *default_path);

/* Submits the frame, waits for it, and writes the target's colour to the PNG. */
void example_save(example *e, VkCommandBuffer cmd);

/* The saved picture's RGBA bytes at a column and row. */
const uint8_t *example_pixel(const example *e, uint32_t x, uint32_t y);

/* Gives the exit status, which is a failure if anything was logged. */
int example_close(const example *e);

#endif
