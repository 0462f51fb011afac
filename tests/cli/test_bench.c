/* That the benchmark runs and counts rightly. Its times are not judged here. */
#include "harness.h"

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
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_reports_its_counts_and_times),
        cmocka_unit_test(the_append_case_passes_its_own_check),
        cmocka_unit_test(the_draw_cases_match_their_baselines_pictures),
        cmocka_unit_test(the_occlusion_cases_agree_with_their_baselines),
        cmocka_unit_test(cases_are_listed_and_checked_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
