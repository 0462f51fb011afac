/* For tests that run the winnow program as a user would. A helper that fails, fails the test. */
#ifndef WINNOW_TESTS_CLI_HARNESS_H
#define WINNOW_TESTS_CLI_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* ---- The program ---- */

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct run {
    int status; /* The exit code, or 128 plus the signal that ended it. */
    char out[8192];
    char err[8192];
} run;

/* With `file_size_limit` not 0, a write past that many bytes of a file fails, as on a full disk. */
run run_limited(const char *const *arguments, size_t file_size_limit);
#define WINNOW(...) run_limited(ARGUMENTS(__VA_ARGS__), 0)

/* With that much address space. */
run run_capped(const char *const *arguments, size_t mebibytes);

void assert_succeeded(const run *r);

/* Nothing on stdout, and one line from the program on stderr, with `cause` in it. */
void assert_refused(const run *r, int status, const char *cause);

/* Runs a command with --json, and requires success. The caller owns the object. */
json_t *report_of(const char *const *arguments);
#define REPORT(...) report_of(ARGUMENTS(__VA_ARGS__))

/* What `winnow render --json` reports. */
typedef struct counts {
    json_int_t instances, instances_drawn, instances_late, triangles, triangles_drawn, commands,
        dropped;
} counts;

/* Renders under validation, and requires success. */
counts render(const char *const *arguments);
#define RENDER(...) render(ARGUMENTS(__VA_ARGS__))

void assert_something_drawn(const char *pfm);

/* Renders with LOD off at each level up to occlusion, leaving LEVEL.png, .pfm and .txt, and
 * requires something drawn and the same depth bit for bit. Gives the counts of the last level. */
counts assert_culling_keeps_depth(const char *const *arguments);

/* ---- Files ---- */

/* Set-up and tear-down: the test runs in an empty folder of its own. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define SCRATCH_TEST(test)                                                                         \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

size_t count_files(void);

/* Followed by a NUL that `size`, which may be NULL, does not count. The caller frees it. */
char *read_file(const char *path, size_t *size);
void write_file(const char *path, const void *data, size_t size);
void assert_file_holds(const char *path, const char *text);
bool files_equal(const char *a, const char *b);

typedef struct rgb {
    uint8_t r, g, b;
} rgb;

/* Both have the top row first, and the caller frees `at`. */
typedef struct picture {
    uint32_t width, height;
    rgb *at;
} picture;

typedef struct depth_map {
    uint32_t width, height;
    float *at;
} depth_map;

picture read_png(const char *path);
depth_map read_pfm(const char *path);

/* Of the pixels in two PNGs of one size. */
double share_differing(const char *a, const char *b);

/* The most that may differ between cull levels: of surfaces at one depth, the last drawn shows. */
#define TIED_SHARE 0.002

/* ---- Scenes ---- */

/* Call it first in a program that needs the folder that WINNOW_MODELS names. */
void find_models_or_exit(void);

/* Valid until the next call. */
const char *model_path(const char *name);

/* `winnow info` gives both inputs the same counts and bounds, but for meshes, which may be shared.
 */
void assert_same_scene(const char *a, const char *b);

#define JSON(...) #__VA_ARGS__

/* A square from -1 to 1 that faces +Z: red, or green if double-sided. */
typedef struct quad {
    const char *name;
    double position[3];
    double half_size; /* Default 1. */
    bool level;       /* Faces +Y instead. */
    bool ignores_shadows;
    bool double_sided;
    bool turned_away;
    bool mirrored;
} quad;

/* Writes quads.gltf, with three cameras: perspective, infinite perspective and orthographic. They
 * look from the origin down -Z, and at distance 10 all see from -10 to 10 vertically. */
void write_quads(const quad *quads, size_t count);

/* The same, with both materials half transparent. */
void write_blended_quads(const quad *quads, size_t count);

/* Rewrites quads.gltf with as many other nodes. */
void replace_nodes(const char *json);

#endif
