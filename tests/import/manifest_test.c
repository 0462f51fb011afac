/* Real files from other people's tools, against the answers in the MANIFEST.tsv of the folder that
 * WINNOW_MODELS names. */
#include "checks.h"
#include "model_lods.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

enum column { PATH, FEATURES, PARTS, TRIANGLES, BOUNDS_MIN, BOUNDS_MAX, COLUMN_COUNT };

static void assert_bounds(const model *m, char *listed_min, char *listed_max)
{
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    for (int axis = 0; axis < 3; axis++) {
        /* The manifest has seven digits. */
        double tolerance = 2e-6 * fmax(fabs(min[axis]), fabs(max[axis])) + 1e-9;
        assert_near(min[axis], strtod(listed_min, &listed_min), tolerance);
        assert_near(max[axis], strtod(listed_max, &listed_max), tolerance);
    }
}

static void assert_as_listed(char *const row[COLUMN_COUNT])
{
    model m = load(row[PATH]);
    uint64_t parts = 0;
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < m.instance_count; i++) {
        model_lod finest = m.meshes[m.instances[i].mesh].lods[0];
        parts += finest.part_count;
        triangles += triangles_of(&m, finest);
    }
    if (strstr(row[PATH], ".gl")) {
        assert_int_equal(parts, strtoull(row[PARTS], NULL, 10));
    }
    assert_int_equal(triangles, strtoull(row[TRIANGLES], NULL, 10));
    /* That file has a rotation which is not a unit quaternion, so readers differ. */
    if (!strstr(row[PATH], "three_graces.draco")) {
        assert_bounds(&m, row[BOUNDS_MIN], row[BOUNDS_MAX]);
    }

    assert_true(model_build_lods(&m, &(failure){0}));
    assert_sound(&m);
    model_free(&m);
}

static void every_file_is_as_listed_or_refused_by_name(void **state)
{
    (void)state;
    FILE *manifest = fopen("MANIFEST.tsv", "r");
    assert_non_null(manifest);
    int loaded = 0;
    for (char line[4096]; fgets(line, sizeof line, manifest);) {
        char *row[COLUMN_COUNT];
        for (int column = 0; column < COLUMN_COUNT; column++) {
            row[column] = strtok(column == 0 ? line : NULL, "\t");
            assert_non_null(row[column]);
        }
        if (strcmp(row[PATH], "path") == 0) {
            continue;
        }
        print_message("%s\n", row[PATH]);
        if (strstr(row[FEATURES], "KHR_meshopt") && MESHOPTIMIZER_VERSION < 250) {
            assert_refused(row[PATH], "needs meshoptimizer 0.2");
        } else if (strcmp(row[TRIANGLES], "0") == 0) {
            assert_refused(row[PATH], "no triangles");
        } else {
            assert_as_listed(row);
            loaded++;
        }
    }
    assert_false(fclose(manifest));
    assert_true(loaded > 0);
}

int main(void)
{
    const char *folder = getenv("WINNOW_MODELS");
    if (!folder || !*folder) {
        puts("Skipped: WINNOW_MODELS is not set.");
        return EXIT_SKIPPED;
    }
    if (chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_is_as_listed_or_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
