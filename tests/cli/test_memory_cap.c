/* Under a cap on memory, a command succeeds, or fails with one line and keeps the older file. */
#include "harness.h"

#include <unistd.h>

enum { NOT_LOADED = 127, AMPLE = 2048 }; /* An exit code, and MiB. */

static void empty_and_oversized_files_are_refused(void **state)
{
    (void)state;
    static const char *const inputs[] = {"in.gltf", "in.glb", "in.obj", "in.wnw"};
    write_file("kept", "old", 3);
    for (size_t i = 0; i < 2 * COUNT_OF(inputs); i++) {
        const char *input = inputs[i / 2];
        const bool oversized = i % 2;
        write_file(input, "", 0);
        assert_int_equal(truncate(input, oversized ? (off_t)AMPLE << 21 : 0), 0);
        const char *const *const commands[] = {
            ARGUMENTS("info", input), ARGUMENTS("render", input, "-o", "kept"),
            ARGUMENTS("bench", input, "--report", "kept"), ARGUMENTS("bake", input, "-o", "kept")};
        const bool baked = i / 2 == COUNT_OF(inputs) - 1;
        for (size_t c = 0; c < COUNT_OF(commands) - baked; c++) {
            const run r = run_capped(commands[c], AMPLE);
            assert_refused(&r, 1, oversized ? "memory" : "the file is empty");
            assert_file_holds("kept", "old");
        }
    }
}

/* Raises the cap by a sixteenth at a time until it is enough. */
static void assert_fails_cleanly(const char *const *arguments)
{
    write_file("kept", "old", 3);
    const size_t files = count_files();
    unsigned failures = 0;
    for (size_t cap = 32;; cap += cap / 16) {
        assert_true(cap < 64 << 10);
        const run r = run_capped(arguments, cap);
        if (r.status == 0) {
            break;
        }
        if (r.status != NOT_LOADED) {
            assert_refused(&r, 1, "memory");
            failures++;
        }
        assert_file_holds("kept", "old");
        assert_int_equal(count_files(), files);
    }
    assert_true(failures > 0);
}

static void a_bake_fails_cleanly_at_any_cap(void **state)
{
    (void)state;
    assert_fails_cleanly(ARGUMENTS("bake", "forest:10", "--threads", "2", "-o", "kept"));
}

static void a_render_fails_cleanly_at_any_cap(void **state)
{
    (void)state;
    assert_fails_cleanly(ARGUMENTS("render", "cloud:100", "--size", "64x64", "-o", "kept"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(empty_and_oversized_files_are_refused),
        SCRATCH_TEST(a_bake_fails_cleanly_at_any_cap),
        SCRATCH_TEST(a_render_fails_cleanly_at_any_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
