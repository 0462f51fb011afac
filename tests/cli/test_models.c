/* Real models from other people's tools, in the folder that WINNOW_MODELS names. */
#include "harness.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static char models[PATH_MAX];

/* From outside, and then from a place within the model, where there is much to cull. */
static void assert_model_keeps_depth(const char *name, const char *eye)
{
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", models, name);
    assert_culling_keeps_depth(ARGUMENTS(path, "--size", "320x180"));
    const counts within =
        assert_culling_keeps_depth(ARGUMENTS(path, "--size", "320x180", "--eye", eye));
    assert_true(within.instances_drawn < within.instances);

    const counts with_lods = RENDER(path, "--size", "320x180", "--eye", eye);
    assert_int_equal(with_lods.instances_drawn, within.instances_drawn);
    assert_in_range(with_lods.triangles_drawn, 1, within.triangles_drawn - 1);
}

static void teapots_galore(void **state)
{
    (void)state;
    assert_model_keeps_depth("formats/gltf/Teapots/teapots_galore.gltf", "0,10,100");
}

static void littlest_tokyo(void **state)
{
    (void)state;
    assert_model_keeps_depth("scenes/littlest_tokyo.glb", "100,-100,250");
}

int main(void)
{
    const char *folder = getenv("WINNOW_MODELS");
    if (!folder || !*folder) {
        puts("Skipped: WINNOW_MODELS is not set.");
        return EXIT_SKIPPED;
    }
    if (!realpath(folder, models)) {
        perror(folder);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {SCRATCH_TEST(teapots_galore), SCRATCH_TEST(littlest_tokyo)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
