/* What every example needs of its own, with or without Winnow: checks, arguments and a PNG.
 *
 *     EXAMPLE [--validate] [PICTURE.png] */
#ifndef WINNOW_EXAMPLES_SUPPORT_PROGRAM_H
#define WINNOW_EXAMPLES_SUPPORT_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

_Noreturn void example_fail(const char *message);

/* Both end the program with a message: one if the call fails, the other if the claim is false. */
#define MUST(call) EXPECT((call) == WN_OK)
#define EXPECT(claim) ((claim) ? (void)0 : example_fail("expected " #claim))

typedef struct example_options {
    bool validate;
    const char *path;
} example_options;

example_options example_parse(int argc, char **argv, const char *default_path);

void example_write_png(const char *path, const void *rgba, uint32_t width, uint32_t height);

#endif
