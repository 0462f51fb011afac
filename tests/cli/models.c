/* Finding the real models, and comparing what two inputs hold. */
#include "harness.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static char models[PATH_MAX];

void find_models_or_exit(void)
{
    const char *folder = getenv("WINNOW_MODELS");
    if (!folder || !*folder) {
        puts("Skipped: WINNOW_MODELS is not set.");
        exit(EXIT_SKIPPED);
    }
    if (!realpath(folder, models)) {
        perror(folder);
        exit(EXIT_FAILURE);
    }
}

const char *model_path(const char *name)
{
    static char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", models, name);
    return path;
}

void assert_same_scene(const char *a, const char *b)
{
    static const char *const keys[] = {"instances", "parts",   "triangles",
                                       "materials", "cameras", "bounds"};
    json_t *of_a = REPORT("info", a);
    json_t *of_b = REPORT("info", b);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!json_equal(json_object_get(of_a, keys[i]), json_object_get(of_b, keys[i]))) {
            fail_msg("%s and %s differ in %s", a, b, keys[i]);
        }
    }
    json_decref(of_a);
    json_decref(of_b);
}
