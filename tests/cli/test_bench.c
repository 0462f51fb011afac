/* That the benchmark runs and counts rightly. Its times are not judged here. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void a_case_reports_its_counts_and_times(void **state)
{
    (void)state;
    const run r = WINNOW("bench", "--case", "cloud-16m-far-mixed", "--instances", "20000",
                         "--meshes", "3", "--warm", "--json", "--validate");
    assert_succeeded(&r);
    json_t *report = json_loads(r.out, 0, NULL);
    const char *device, *name;
    int instances, drawn, commands;
    double gpu_us, baseline_us;
    assert_int_equal(json_unpack(report, "{ss s[{ss si si si sF sF}!]}", "device", &device, "cases",
                                 "name", &name, "instances", &instances, "drawn", &drawn,
                                 "commands", &commands, "gpu_us", &gpu_us, "baseline_us",
                                 &baseline_us),
                     0);
    assert_string_equal(name, "cloud-16m-far-mixed");
    assert_int_equal(instances, 20000);
    assert_in_range(drawn, 2700, 3400); /* The frustum holds 14% of the cube, plus its rim. */
    assert_in_range(commands, 3, drawn / 32);
    assert_true(gpu_us > 0 && baseline_us > 0);
    assert_non_null(strstr(r.out, "\"resized\": true"));
    json_decref(report);
}

static void the_append_case_passes_its_own_check(void **state)
{
    (void)state;
    const run r =
        WINNOW("bench", "--case", "append-16m", "--instances", "100000", "--warm", "--json");
    assert_succeeded(&r);
    json_t *report = json_loads(r.out, 0, NULL);
    int appended;
    assert_int_equal(json_unpack(report, "{s[{si}!]}", "cases", "drawn", &appended), 0);
    assert_in_range(appended, 49000, 51000);
    assert_null(strstr(r.out, "cull_us"));
    json_decref(report);
}

static void the_draw_cases_match_their_baselines_pictures(void **state)
{
    (void)state;
    const run r = WINNOW("bench", "--case", "multi-draw-10k", "--case", "queued-draw-10k",
                         "--instances", "300", "--warm", "--json", "--validate");
    assert_succeeded(&r);
    json_t *report = json_loads(r.out, 0, NULL);
    int multi, queued;
    double baseline_cpu_us;
    assert_int_equal(json_unpack(report, "{s[{si sF}{si}!]}", "cases", "drawn", &multi,
                                 "baseline_cpu_us", &baseline_cpu_us, "drawn", &queued),
                     0);
    assert_int_equal(multi, 300);
    assert_int_equal(queued, 300);
    json_decref(report);
}

static void the_occlusion_cases_agree_with_their_baselines(void **state)
{
    (void)state;
    const run r = WINNOW("bench", "--case", "frame-1m", "--case", "views-5", "--instances", "2000",
                         "--warm", "--json");
    assert_succeeded(&r);
    json_t *report = json_loads(r.out, 0, NULL);
    int in_cloud, in_views;
    assert_int_equal(
        json_unpack(report, "{s[{si}{si}!]}", "cases", "drawn", &in_cloud, "drawn", &in_views), 0);
    assert_in_range(in_cloud, 250, 450);
    assert_in_range(in_views, 500, 5 * 2000);
    json_decref(report);
}

/* Each fails unless it draws what a new scene of the same instances does. */
static void the_cases_that_change_a_scene_pass_their_own_check(void **state)
{
    (void)state;
    json_t *report = REPORT("bench", "--case", "move-cpu", "--case", "churn", "--case", "load-16m",
                            "--instances", "1100", "--warm");
    double least, most;
    assert_int_equal(json_unpack(report, "{s[{}{s{sF sF}}{}!]}", "cases", "figures", "least_mib",
                                 &least, "most_mib", &most),
                     0);
    assert_true(least > 0 && most < 1.5 * least);
    json_decref(report);
}

static void cases_are_listed_and_checked_by_name(void **state)
{
    (void)state;
    run r = WINNOW("bench", "--list");
    assert_succeeded(&r);
    assert_non_null(strstr(r.out, "cloud-1m "));
    r = WINNOW("bench", "--case", "cloud-2m");
    assert_refused(&r, 2, "--list");
    r = WINNOW("bench", "--frames", "20");
    assert_refused(&r, 2, "from 21");
    r = WINNOW("bench", "--lod-error", "2");
    assert_refused(&r, 2, "need an INPUT");
}

static void write_two_quads(void)
{
    write_quads((quad[]){{"ahead", .position = {0, 0, -10}}, {"behind", .position = {0, 0, 10}}},
                2);
}

static void a_model_is_replicated_and_timed_at_each_level(void **state)
{
    (void)state;
    write_two_quads();
    json_decref(REPORT("bake", "quads.gltf", "-o", "quads.wnw"));
    json_t *results = REPORT("bench", "quads.wnw", "--instances", "201", "--size", "16x16",
                             "--warm", "--case", "none", "--case", "frustum", "--validate");
    int all, all_triangles, instances, drawn, triangles;
    double bandwidth, none_us, baseline_us, cull_us, frame_us;
    assert_int_equal(
        json_unpack(results, "{sF s[{si si sF}{si si si sF sF sF}!]}", "bandwidth_gb_s", &bandwidth,
                    "cases", "drawn", &all, "triangles_drawn", &all_triangles, "gpu_us", &none_us,
                    "instances", &instances, "drawn", &drawn, "triangles_drawn", &triangles,
                    "baseline_us", &baseline_us, "cull_us", &cull_us, "gpu_us", &frame_us),
        0);
    assert_int_equal(instances, 201);
    assert_int_equal(all, 201);
    assert_int_equal(all_triangles, 402);
    assert_in_range(drawn, 20, 180);
    assert_in_range(triangles, 2 * drawn, 2 * drawn + 1); /* Both are means, rounded down. */
    assert_true(baseline_us == none_us && 0 < cull_us && cull_us < frame_us && bandwidth > 0);
    json_decref(results);
}

static void the_report_has_charts_and_keeps_names_as_text(void **state)
{
    (void)state;
    const char *name = "<script src='x'>&.gltf";
    write_two_quads();
    assert_int_equal(rename("quads.gltf", name), 0);
    run r = WINNOW("bench", name, "--report", name);
    assert_refused(&r, 2, "overwrite");

    r = WINNOW("bench", name, "--instances", "4", "--size", "16x16", "--warm", "--case", "frustum",
               "--report", "page.html");
    assert_succeeded(&r);
    assert_non_null(strstr(r.err, "[1/1] frustum, 4 instances"));
    assert_non_null(strstr(r.out, "spread"));
    assert_non_null(strstr(r.out, "GB/s"));
    char *page = read_file("page.html", NULL);
    assert_non_null(strstr(page, "&#60;script src=&#39;x&#39;&#62;&#38;.gltf"));
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, "//"));
    assert_non_null(strstr(page, "<polyline"));
    assert_non_null(strstr(page, ">draw</text><rect"));
    free(page);
}

static void what_does_not_fit_is_skipped_by_name(void **state)
{
    (void)state;
    run r = WINNOW("bench", "--case", "cloud-1m", "--instances", "4000000000");
    assert_succeeded(&r);
    assert_non_null(strstr(r.out, "Skipped cloud-1m: needs about 745"));

    json_t *results = REPORT("bench", "--case", "multi-draw-10k", "--warm", "--time-limit", "1e-6");
    const char *name, *reason;
    assert_int_equal(json_unpack(results, "{s[!] s[{ss ss}!]}", "cases", "skipped", "name", &name,
                                 "reason", &reason),
                     0);
    assert_string_equal(name, "multi-draw-10k");
    assert_non_null(strstr(reason, "--time-limit"));
    json_decref(results);
}

#define SMALL_CASE "bench", "--case", "append-16m", "--instances", "1000", "--warm"

/* Compares with `results` after setting one key, in its only case or else at the top. */
static run compare_with_changed(const json_t *results, const char *key, json_t *value)
{
    json_t *changed = json_deep_copy(results);
    json_t *row = json_array_get(json_object_get(changed, "cases"), 0);
    assert_int_equal(json_object_set_new(json_object_get(row, key) ? row : changed, key, value), 0);
    assert_int_equal(json_dump_file(changed, "before.json", 0), 0);
    json_decref(changed);
    return WINNOW(SMALL_CASE, "--compare", "before.json");
}

static void only_a_slowdown_beyond_the_noise_fails_a_comparison(void **state)
{
    (void)state;
    json_t *results = REPORT(SMALL_CASE);
    json_t *row = json_array_get(json_object_get(results, "cases"), 0);
    json_object_set_new(row, "gpu_us", json_real(0.01));
    run r = compare_with_changed(results, "spread_us", json_real(1e7));
    assert_succeeded(&r);
    assert_non_null(strstr(r.out, "same"));

    r = compare_with_changed(results, "spread_us", json_real(0));
    assert_int_equal(r.status, 1);
    assert_non_null(strstr(r.out, "SLOWER"));
    assert_non_null(strstr(r.err, "slower than in before.json: append-16m\n"));

    r = compare_with_changed(results, "device", json_string("Voodoo 2"));
    assert_refused(&r, 1, "\"device\" is \"Voodoo 2\"");
    r = compare_with_changed(results, "instances", json_integer(999));
    assert_refused(&r, 1, "has 999 instances");
    r = compare_with_changed(results, "name", json_string("cloud-1m"));
    assert_refused(&r, 1, "no case append-16m");
    r = compare_with_changed(results, "gpu_us", json_string("fast"));
    assert_refused(&r, 1, "faulty case");
    write_file("before.json", "{", 1);
    r = WINNOW(SMALL_CASE, "--compare", "before.json");
    assert_refused(&r, 1, "not JSON");
    write_file("before.json", "\xFF\xFE{", 4);
    r = WINNOW(SMALL_CASE, "--compare", "before.json");
    assert_refused(&r, 1, "UTF-16");
    r = WINNOW(SMALL_CASE, "--compare", ".");
    assert_refused(&r, 1, "cannot read");
    json_decref(results);
}

#define SMALL_FRAMES "--size", "16x16", "--warm", "--case", "frustum"
#define SMALL_MODEL "bench", "quads.gltf", SMALL_FRAMES

static void only_the_same_lod_error_is_comparable(void **state)
{
    (void)state;
    write_two_quads();
    run r = WINNOW(SMALL_MODEL, "--lod-error", "0.3", "--json");
    assert_succeeded(&r);
    /* With a byte order mark, and of the same input by another path. */
    char marked[sizeof r.out + 3];
    write_file("before.json", marked,
               (size_t)snprintf(marked, sizeof marked, "\xEF\xBB\xBF%s", r.out));
    r = WINNOW("bench", "./quads.gltf", SMALL_FRAMES, "--lod-error", "0.3", "--compare",
               "before.json", "--tolerance", "1e9");
    assert_succeeded(&r);
    r = WINNOW(SMALL_MODEL, "--compare", "before.json");
    assert_refused(&r, 1, "\"lod_error\" is 0.3, and this run's is 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_reports_its_counts_and_times),
        cmocka_unit_test(the_append_case_passes_its_own_check),
        cmocka_unit_test(the_draw_cases_match_their_baselines_pictures),
        cmocka_unit_test(the_occlusion_cases_agree_with_their_baselines),
        cmocka_unit_test(the_cases_that_change_a_scene_pass_their_own_check),
        cmocka_unit_test(cases_are_listed_and_checked_by_name),
        SCRATCH_TEST(a_model_is_replicated_and_timed_at_each_level),
        SCRATCH_TEST(the_report_has_charts_and_keeps_names_as_text),
        cmocka_unit_test(what_does_not_fit_is_skipped_by_name),
        SCRATCH_TEST(only_a_slowdown_beyond_the_noise_fails_a_comparison),
        SCRATCH_TEST(only_the_same_lod_error_is_comparable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
