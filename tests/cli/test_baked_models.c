/* Every model with triangles in the MANIFEST.tsv of the folder that WINNOW_MODELS names bakes,
 * stays the same scene, and renders. Given N and COUNT, it takes every COUNTth from the Nth on. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MODELS = 256 };

static void bakes_and_renders(void **state)
{
    const char *source = model_path(*state);
    const run baked = WINNOW("bake", source, "-o", "baked.wnw");
    if (baked.status == 1 && strstr(baked.err, "needs meshoptimizer")) {
        skip();
    }
    assert_int_equal(baked.status, 0);
    assert_same_scene(source, "baked.wnw");

    /* Neither occlusion nor validation: they would take most of the time, and have their tests. */
    json_t *drawn = REPORT("render", "baked.wnw", "--size", "64x64", "--cull", "frustum");
    assert_true(json_integer_value(json_object_get(drawn, "triangles_drawn")) > 0);
    json_decref(drawn);
}

int main(int argc, char **argv)
{
    find_models_or_exit();
    const size_t first = argc == 3 ? strtoul(argv[1], NULL, 10) : 0;
    const size_t step = argc == 3 ? strtoul(argv[2], NULL, 10) : 1;

    static char names[MOST_MODELS][256];
    static struct CMUnitTest tests[MOST_MODELS];
    size_t count = 0;
    char *manifest = read_file(model_path("MANIFEST.tsv"), NULL);
    char *rest;
    (void)strtok_r(manifest, "\n", &rest); /* The heading. */
    const char *line;
    for (size_t row = 0; (line = strtok_r(NULL, "\n", &rest)); row++) {
        char triangles[16];
        assert_true(count < MOST_MODELS &&
                    sscanf(line, "%255[^\t]\t%*[^\t]\t%*s %15s", names[count], triangles) == 2);
        if (row % step == first && strcmp(triangles, "0") != 0) {
            tests[count] =
                (struct CMUnitTest){names[count], bakes_and_renders, enter_scratch_folder,
                                    leave_scratch_folder, names[count]};
            count++;
        }
    }
    free(manifest);
    assert_true(count > 0);
    return _cmocka_run_group_tests("baked models", tests, count, NULL, NULL);
}
