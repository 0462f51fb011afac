/* Bad options, bad files and failed writes: the exit code, one line, and no harm done. */
#include "harness.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct refusal {
    const char *arguments[8];
    const char *cause;
} refusal;

static void assert_all_refused(const refusal *rows, size_t count, int status)
{
    for (size_t i = 0; i < count; i++) {
        const run r = run_limited(rows[i].arguments, 0);
        assert_refused(&r, status, rows[i].cause);
    }
}

static void write_one_quad(void)
{
    write_quads(&(quad){.name = "quad", .position = {0, 0, -10}}, 1);
}

static void wrong_usage_exits_with_2(void **state)
{
    (void)state;
    static const refusal rows[] = {
        {{NULL}, "a command is needed"},
        {{"paint"}, "unknown command 'paint'"},
        {{"info"}, "needs an INPUT"},
        {{"info", "city", "forest"}, "one INPUT"},
        {{"info", "city", "--size", "8x8"}, "unknown option '--size'"},
        {{"info", "city", "--json=yes"}, "--json takes no value"},
        {{"render", "city", "-o"}, "-o needs a value"},
        {{"render", "city", "-o", ""}, "-o must be a path"},
        {{"render", "city", "--size", "640"}, "--size must be"},
        {{"render", "city", "--size", "0x480"}, "'0x480'"},
        {{"render", "city", "--size", "8x4294967296"}, "--size must be"},
        {{"render", "city", "--cull", "everything"}, "occlusion, meshlets or triangles"},
        {{"render", "city", "--frames", "0"}, "--frames must be"},
        {{"render", "city", "--camera", "-1"}, "--camera must be"},
        {{"render", "city", "--msaa", "3"}, "--msaa must be"},
        {{"render", "city", "--fov", "180"}, "--fov must be"},
        {{"render", "city", "--fov", "1e-40"}, "--fov must be"},
        {{"render", "city", "--eye", "1e30,0,0"}, "--eye must be"},
        {{"render", "city", "--eye", "0,0,0", "--target", "0,-1e30,0"}, "--target must be"},
        {{"render", "city", "--lod-error", "-1"}, "--lod-error must be"},
        {{"render", "city", "--lod-error", "nan"}, "--lod-error must be"},
        {{"render", "city", "--min-pixels", "2px"}, "--min-pixels must be"},
        {{"render", "city", "--eye", "1,2"}, "--eye must be three numbers"},
        {{"render", "city", "--eye", "1,2,inf"}, "--eye must be three numbers"},
        {{"render", "city", "--target", "1,2,3"}, "--target needs --eye"},
        {{"render", "city", "--eye", "1,2,3", "--target", "1,2,3"}, "must differ"},
        {{"render", "city", "--eye", "1,2,3", "--camera", "0"}, "--camera cannot be combined"},
        {{"render", "city", "--cull", "none", "--min-pixels", "1"}, "rejects nothing"},
    };
    assert_all_refused(rows, COUNT_OF(rows), 2);
}

static void failures_exit_with_1(void **state)
{
    (void)state;
    write_one_quad();
    write_file("cut.gltf", "{\"asset\": {", 11);
    static const refusal rows[] = {
        {{"info", "absent.glb", "--json"}, "absent.glb"},
        {{"info", "--", "--absent.glb"}, "--absent.glb"},
        {{"info", "two\nlines.glb"}, "lines.glb"},
        {{"render", "cut.gltf", "--json"}, "cut.gltf"},
        {{"render", "quads.gltf", "--camera", "3"}, "has 3 cameras"},
        {{"render", "quads.gltf", "--camera", "2", "--fov", "40"}, "orthographic"},
        {{"render", "quads.gltf", "--eye", "0,0,-10"}, "needs a --target"},
        {{"render", "quads.gltf", "--validate", "--device", "99"}, "(99)"},
        {{"render", "quads.gltf", "--validate", "--size", "1000000x8"}, "1000000x8"},
        {{"render", "quads.gltf", "--validate", "--msaa", "64"}, "64 samples"},
        {{"render", "quads.gltf", "--validate", "--size=8x8", "-o", "absent/out.png"},
         "cannot write absent/out.png: No such file"},
        {{"render", "quads.gltf", "--validate", "--size=8x8", "--drawn", "."}, "Is a directory"},
    };
    assert_all_refused(rows, COUNT_OF(rows), 1);
}

static void a_bad_camera_fails_only_when_chosen(void **state)
{
    (void)state;
    write_one_quad();
    /* clang-format off */
    replace_nodes(JSON([{}, {"camera": 1, "scale": [0, 0, 0]}, {"camera": 2},
                        {"mesh": 0, "translation": [0, 0, -10]}]));
    /* clang-format on */
    static const refusal rows[] = {
        {{"render", "quads.gltf", "--camera", "0"}, "camera 0 is not placed in the scene"},
        {{"render", "quads.gltf", "--camera", "1"}, "camera 1 has a transform that is flat"},
        {{"render", "quads.gltf", "--fov", "40"}, "camera 2 is orthographic"}, /* The default. */
    };
    assert_all_refused(rows, COUNT_OF(rows), 1);
    assert_int_equal(RENDER("quads.gltf", "--size", "40x40", "--camera", "2").instances_drawn, 1);
}

static void outputs_overwrite_neither_the_input_nor_each_other(void **state)
{
    (void)state;
    write_one_quad();
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_int_equal(symlink("quads.gltf", "soft"), 0);
    assert_int_equal(link("quads.gltf", "hard"), 0);
    assert_int_equal(symlink("../new", "folder/dangling"), 0);
    static const refusal rows[] = {
        {{"render", "quads.gltf", "-o", "quads.gltf"}, "-o quads.gltf is the same file as INPUT"},
        {{"render", "quads.gltf", "--depth", "soft"}, "same file as INPUT"},
        {{"render", "quads.gltf", "--drawn", "hard"}, "same file as INPUT"},
        {{"render", "quads.gltf", "-o", "new", "--depth", "new"},
         "--depth new is the same file as -o"},
        {{"render", "quads.gltf", "--depth", "new", "--drawn", "folder/../new"},
         "same file as --depth"},
        {{"render", "quads.gltf", "-o", "new", "--drawn", "folder/dangling"}, "same file as -o"},
    };
    assert_all_refused(rows, COUNT_OF(rows), 2);

    /* A built-in scene is no file, and a name is only the same within one folder. */
    RENDER("cloud:1", "--size", "8x8", "-o", "cloud:1", "--depth", "folder/cloud:1");
    assert_false(files_equal("cloud:1", "folder/cloud:1"));
}

static run render_with(const char *variable, const char *value)
{
    write_one_quad();
    const char *old = getenv(variable);
    char *saved = old ? strdup(old) : NULL;
    assert_int_equal(setenv(variable, value, 1), 0);
    const run r = WINNOW("render", "quads.gltf", "--size", "8x8", "--validate", "--json");
    assert_int_equal(saved ? setenv(variable, saved, 1) : unsetenv(variable), 0);
    free(saved);
    return r;
}

static void a_missing_driver_or_layer_is_named(void **state)
{
    (void)state;
    const run no_driver = render_with("VK_DRIVER_FILES", "absent.json");
    assert_refused(&no_driver, 1, "driver");
    const run no_layer = render_with("VK_LAYER_PATH", "absent");
    assert_refused(&no_layer, 1, "VK_LAYER_KHRONOS_validation");
}

/* The layer's advice on best practice is a harmless way to make it speak. */
static void view_without_a_display_points_to_render(void **state)
{
    (void)state;
    assert_int_equal(unsetenv("DISPLAY"), 0);
    assert_int_equal(setenv("WAYLAND_DISPLAY", "absent", true), 0);
    const run r = WINNOW("view", "city");
    assert_refused(&r, 1, "no display");
    assert_refused(&r, 1, "winnow render");
}

static void a_validation_message_fails_the_command(void **state)
{
    (void)state;
    const run r =
        render_with("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT");
    assert_int_equal(r.status, 1);
    assert_non_null(strstr(r.err, "winnow: warning: "));
    assert_string_equal(r.out, "");
}

static void a_full_disk_leaves_the_old_file_whole(void **state)
{
    (void)state;
    enum { ROOM = 4096 };
    /* A newer lavapipe keeps its device memory in a file, which the limit cuts short too. */
    if (run_limited(ARGUMENTS("render", "city:500", "--size", "8x8", "--json"), ROOM).status ==
        128 + SIGBUS) {
        skip();
    }
    const char *const outputs[] = {"-o", "--depth"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        write_file("kept", "old", 3);
        const run r = run_limited(
            ARGUMENTS("render", "city:500", "--validate", "--size", "320x180", outputs[i], "kept"),
            ROOM);
        assert_refused(&r, 1, "cannot write kept: File too large");
        assert_file_holds("kept", "old");
        assert_int_equal(count_files(), 1);
    }
}

static void replacing_a_file_keeps_its_mode_and_links(void **state)
{
    (void)state;
    write_one_quad();
    write_file("nodes", "old", 3);
    assert_int_equal(chmod("nodes", 0640), 0);
    assert_int_equal(symlink("nodes", "link"), 0);
    RENDER("quads.gltf", "--size", "40x40", "--drawn", "link");

    assert_file_holds("nodes", "quad\n");
    struct stat info;
    assert_int_equal(stat("nodes", &info), 0);
    assert_int_equal(info.st_mode & 0777, 0640);
}

/* The harness sends stdout to a file, as `> log` does. */
static void the_file_behind_stdout_is_not_replaced(void **state)
{
    (void)state;
    write_one_quad();
    const run r =
        WINNOW("render", "quads.gltf", "--size=40x40", "--drawn", "/dev/stdout", "--json");
    assert_succeeded(&r);
    assert_memory_equal(r.out, "quad\n{", 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(wrong_usage_exits_with_2),
        SCRATCH_TEST(failures_exit_with_1),
        SCRATCH_TEST(a_bad_camera_fails_only_when_chosen),
        SCRATCH_TEST(outputs_overwrite_neither_the_input_nor_each_other),
        SCRATCH_TEST(a_missing_driver_or_layer_is_named),
        SCRATCH_TEST(view_without_a_display_points_to_render),
        SCRATCH_TEST(a_validation_message_fails_the_command),
        SCRATCH_TEST(a_full_disk_leaves_the_old_file_whole),
        SCRATCH_TEST(replacing_a_file_keeps_its_mode_and_links),
        SCRATCH_TEST(the_file_behind_stdout_is_not_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
