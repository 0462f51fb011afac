/* The scenes in tests/cases, each a way that culling goes wrong, against expected.tsv. */
#include "harness.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CASE_COUNT = 21 };
enum { NONE, FRUSTUM, OCCLUSION, MESHLETS, TRIANGLES, LEVEL_COUNT };
static const char *const LEVELS[] = {"none", "frustum", "occlusion", "meshlets", "triangles"};

/* A row of the table. A list of nodes has commas between them, or is "-". */
typedef struct expectation {
    char file[64];
    char size[16];
    char must_draw[256];
    char outside_frustum[256];
    char occluded[256];
} expectation;

static bool lists_node(const char *path, const char *node)
{
    char *text = read_file(path, NULL);
    bool found = false;
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        found = found || strcmp(line, node) == 0;
    }
    free(text);
    return found;
}

static void assert_nodes(const char *path, const char *nodes, bool drawn)
{
    char node[256];
    int length;
    for (; sscanf(nodes, "%255[^,]%n", node, &length) == 1; nodes += *nodes == ',') {
        if (strcmp(node, "-") != 0 && lists_node(path, node) != drawn) {
            fail_msg("%s should %sbe in %s", node, drawn ? "" : "not ", path);
        }
        nodes += length;
    }
}

static void draws_what_is_expected(void **state)
{
    const expectation *expected = *state;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", WINNOW_CASES, expected->file);
    for (int level = NONE; level < LEVEL_COUNT; level++) {
        char depth[32];
        char drawn[32];
        (void)snprintf(depth, sizeof depth, "%s.pfm", LEVELS[level]);
        (void)snprintf(drawn, sizeof drawn, "%s.txt", LEVELS[level]);
        /* Validation doubles the time, and the finer levels record all the passes. */
        const run r = WINNOW("render", path, "--camera=0", "--frames=3", "--lod-error=0", "--size",
                             expected->size, "--cull", LEVELS[level], "--depth", depth, "--drawn",
                             drawn, level >= MESHLETS ? "--validate" : NULL);
        assert_succeeded(&r);
        assert_something_drawn(depth);
        if (!files_equal("none.pfm", depth)) {
            fail_msg("%s differs from none.pfm", depth);
        }
        assert_nodes(drawn, expected->must_draw, true);
        assert_nodes(drawn, expected->outside_frustum, level < FRUSTUM);
        assert_nodes(drawn, expected->occluded, level < OCCLUSION);
    }
}

int main(void)
{
    static expectation rows[CASE_COUNT];
    struct CMUnitTest tests[CASE_COUNT];
    char *table = read_file(WINNOW_CASES "/expected.tsv", NULL);
    char *rest;
    (void)strtok_r(table, "\n", &rest); /* The heading. */
    for (size_t i = 0; i < CASE_COUNT; i++) {
        const char *line = strtok_r(NULL, "\n", &rest);
        expectation *row = &rows[i];
        assert_true(line && sscanf(line, "%63s %15s %255s %255s %255s", row->file, row->size,
                                   row->must_draw, row->outside_frustum, row->occluded) == 5);
        tests[i] = (struct CMUnitTest){row->file, draws_what_is_expected, enter_scratch_folder,
                                       leave_scratch_folder, row};
    }
    assert_null(strtok_r(NULL, "\n", &rest));
    free(table);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
