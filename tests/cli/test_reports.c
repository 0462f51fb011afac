/* What the commands print and count. */
#include "harness.h"

#include <string.h>

/* In one batch and mesh, except for the last. */
static void write_row_of_quads(void)
{
    const quad quads[] = {{.name = "near", .position = {0, 0, -5}},
                          {.name = "far", .position = {0, 0, -80}},
                          {.name = "behind", .position = {0, 3, 20}},
                          {.name = "two\nlines", .position = {4, 0, -10}, .double_sided = true}};
    write_quads(quads, COUNT_OF(quads));
}

static void assert_prints(const run *r, const char *text)
{
    assert_succeeded(r);
    if (!strstr(r->out, text)) {
        fail_msg("\"%s\" is not in: %s", text, r->out);
    }
}

static void info_counts_what_is_placed(void **state)
{
    (void)state;
    write_row_of_quads();
    const run r = WINNOW("info", "quads.gltf", "--json");
    assert_succeeded(&r);
    json_t *report = json_loads(r.out, 0, NULL);
    int meshes, instances, parts, triangles;
    double b[6];
    assert_int_equal(json_unpack(report, "{si si si si s[[FFF!][FFF!]!]}", "meshes", &meshes,
                                 "instances", &instances, "parts", &parts, "triangles", &triangles,
                                 "bounds", &b[0], &b[1], &b[2], &b[3], &b[4], &b[5]),
                     0);
    json_decref(report);
    assert_int_equal(meshes, 2);
    assert_int_equal(instances, 4);
    assert_int_equal(parts, 4);
    assert_int_equal(triangles, 8);
    const double bounds[6] = {-1, -1, -80, 5, 4, 20};
    assert_memory_equal(b, bounds, sizeof bounds);

    const run plain = WINNOW("info", "cloud:12345");
    assert_prints(&plain, "instances  12,345\n");
}

static void render_counts_the_last_frame(void **state)
{
    (void)state;
    write_row_of_quads();
    const struct {
        const char *cull, *lod_error;
        json_int_t drawn, commands;
        const char *nodes;
    } rows[] = {{"occlusion", "1", 2, 2, "near\ntwo lines\n"},
                {"frustum", "1", 3, 2, "near\nfar\ntwo lines\n"},
                {"none", "1", 4, 2, "near\nfar\nbehind\ntwo lines\n"},
                {"none", "0", 4, 4, "near\nfar\nbehind\ntwo lines\n"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const counts c = RENDER("quads.gltf", "--size", "40x40", "--frames", "4", "--cull",
                                rows[i].cull, "--lod-error", rows[i].lod_error, "--drawn", "nodes");
        assert_int_equal(c.instances, 4);
        assert_int_equal(c.triangles, 8);
        assert_int_equal(c.instances_drawn, rows[i].drawn);
        assert_int_equal(c.triangles_drawn, 2 * rows[i].drawn);
        assert_int_equal(c.commands, rows[i].commands);
        assert_file_holds("nodes", rows[i].nodes);
    }
}

static void distance_and_size_drop_the_far_quad(void **state)
{
    (void)state;
    write_row_of_quads();
    RENDER("quads.gltf", "--size", "40x40", "--cull", "frustum", "--draw-distance", "50", "--drawn",
           "by-distance");
    assert_file_holds("by-distance", "near\ntwo lines\n");
    RENDER("quads.gltf", "--size", "40x40", "--cull", "frustum", "--min-pixels", "2", "--drawn",
           "by-size");
    assert_file_holds("by-size", "near\ntwo lines\n");
}

static void more_lod_error_draws_fewer_triangles(void **state)
{
    (void)state;
#define STATUES "statues:40", "--size", "160x90", "--cull", "frustum"
    const counts finest = RENDER(STATUES, "--lod-error", "0");
    const counts fine = RENDER(STATUES, "--lod-error", "0.1");
    const counts coarse = RENDER(STATUES, "--lod-error", "4");
    assert_true(fine.triangles_drawn < finest.triangles_drawn);
    assert_true(coarse.triangles_drawn < fine.triangles_drawn);
    assert_int_equal(coarse.instances_drawn, finest.instances_drawn);
}

static void a_small_instance_comes_late_until_it_has_been_seen(void **state)
{
    (void)state;
    write_quads(&(quad){.name = "small", .position = {0, 0, -40}}, 1);
    assert_int_equal(RENDER("quads.gltf", "--size", "200x200").instances_late, 1);
    const counts seen = RENDER("quads.gltf", "--size", "200x200", "--frames", "2");
    assert_int_equal(seen.instances_drawn, 1);
    assert_int_equal(seen.instances_late, 0);
}

static void what_has_no_name_is_listed_by_number(void **state)
{
    (void)state;
    write_quads(&(quad){.name = "", .position = {0, 0, -5}}, 1);
    RENDER("quads.gltf", "--size", "8x8", "--drawn", "nodes");
    assert_file_holds("nodes", "node 3\n");
    RENDER("cloud:3", "--size", "8x8", "--cull", "none", "--drawn", "instances");
    assert_file_holds("instances", "instance 0\ninstance 1\ninstance 2\n");
}

static void a_view_of_nothing_draws_nothing(void **state)
{
    (void)state;
    write_quads(&(quad){.name = "behind", .position = {0, 0, 10}}, 1);
    const counts c = RENDER("quads.gltf", "--size", "8x8", "--drawn", "nodes");
    assert_int_equal(c.instances_drawn, 0);
    assert_int_equal(c.commands, 0);
    assert_file_holds("nodes", "");
}

static void the_summary_says_what_was_culled(void **state)
{
    (void)state;
    write_row_of_quads();
    const run r = WINNOW("render", "quads.gltf", "--size", "40x40", "--validate", "--device", "0");
    assert_prints(&r, "instances                4               2     50.0%");
    assert_prints(&r, "--cull meshlets");
    assert_prints(&r, "0 came late");
}

static void help_lists_commands_and_options(void **state)
{
    (void)state;
    const run general = WINNOW("--help");
    assert_prints(&general, "  render ");
    assert_prints(&general, "  info ");
    const run specific = WINNOW("render", "--help");
    assert_prints(&specific, "--lod-error PIXELS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(info_counts_what_is_placed),
        SCRATCH_TEST(render_counts_the_last_frame),
        SCRATCH_TEST(distance_and_size_drop_the_far_quad),
        SCRATCH_TEST(more_lod_error_draws_fewer_triangles),
        SCRATCH_TEST(a_small_instance_comes_late_until_it_has_been_seen),
        SCRATCH_TEST(what_has_no_name_is_listed_by_number),
        SCRATCH_TEST(a_view_of_nothing_draws_nothing),
        SCRATCH_TEST(the_summary_says_what_was_culled),
        SCRATCH_TEST(help_lists_commands_and_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
