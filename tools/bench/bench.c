/* winnow bench: which cases there are, and how their results are printed. */
#include "bench/case.h"
#include "cli/print.h"

#include <string.h>

enum { LEAST_FRAMES = 21, GPU_FRAMES = 101, MOST_FRAMES = 100000 };

static const bench_case cases[] = {
    {"cloud-1m", "2^20 instances, far plane at 200", run_cloud, 1U << 20, 1, false},
    {"cloud-16m", "2^24 instances, as many in view", run_cloud, 1U << 24, 1, false},
    {"cloud-16m-far", "the same with no far plane", run_cloud, 1U << 24, 1, true},
    {"cloud-16m-far-mixed", "the same over 1,024 meshes", run_cloud, 1U << 24, 1024, true},
    {"pyramid-1080p", "a depth pyramid, on a warm cache", run_pyramid, 1, 1, false},
    {"frame-1m", "cloud-1m: early cull, pyramid, late cull", run_cloud_frame, 1U << 20, 1, false},
    {"frame-16m", "the same for cloud-16m", run_cloud_frame, 1U << 24, 1, false},
    {"views-5", "a camera and four cascades, against five calls", run_views, 1U << 22, 0, false},
    {"city-street", "whole frames, against frustum culling", run_street, 1U << 22, 0, false},
    {"city-cut", "the worst frame after a cut, against a steady one", run_cuts, 1U << 22, 0, false},
    {"append-16m", "2^24 threads, of which half append", run_append, 1U << 24, 0, false},
    {"append-16m-workgroup", "the same, by workgroup", run_workgroup_append, 1U << 24, 0, false},
    {"multi-draw-10k", "10,000 draws in one call", run_multi_draw, 10000, 0, false},
    {"queued-draw-10k", "10,000 draws through a queue", run_queued_draws, 10000, 0, false},
};
#define CASE_COUNT COUNT_OF(cases)

typedef struct request {
    bool chosen[CASE_COUNT];
    bool any_chosen, list, warm, json;
    uint32_t frames, instances, meshes; /* 0: the default. */
    gpu_options gpu;
} request;

static const char *parse_case(const char *text, void *out)
{
    bool *chosen = out;
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (strcmp(text, cases[i].name) == 0) {
            chosen[i] = true;
            return NULL;
        }
    }
    return "a name from `winnow bench --list`";
}

static const char *parse_frames(const char *text, void *out)
{
    const uint32_t *frames = out;
    const bool ok = !parse_count(text, out) && *frames >= LEAST_FRAMES && *frames <= MOST_FRAMES;
    return ok ? NULL : "a whole number from 21 to 100000";
}

static status parse_request(int argc, char **argv, request *r)
{
    const option options[] = {
        {"--case", "NAME", "run this case; repeatable (default: all)", parse_case, r->chosen,
         &r->any_chosen},
        {.name = "--list", .help = "name the cases and stop", .given = &r->list},
        {"--frames", "N", "frames to take the median of (default 101; 21 in software)",
         parse_frames, &r->frames, NULL},
        {"--instances", "N", "use this many instances in every case", parse_count, &r->instances,
         NULL},
        {"--meshes", "N", "use this many meshes in every case", parse_count, &r->meshes, NULL},
        {.name = "--warm", .help = "do not empty the caches before each sample", .given = &r->warm},
        json_option(&r->json),
        device_option(&r->gpu),
        validate_option(&r->gpu),
    };
    const usage use = {.command = "bench",
                       .description = "Times Winnow beside a baseline, in one run.",
                       .options = options,
                       .option_count = COUNT_OF(options),
                       .input_is_optional = true};
    const char *input;
    const status parsed = parse_arguments(&use, argc, argv, &input);
    if (parsed == STATUS_OK && input) {
        complain("bench runs its own cases and takes no INPUT, but got '%s'", input);
        return STATUS_USAGE;
    }
    return parsed;
}

/* NULL, which leaves the key out, for a step that the case does not have. */
static json_t *step_time(double us)
{
    return us > 0 ? json_real(us) : NULL;
}

static json_t *describe(const bench_case *spec, const bench_result *r)
{
    return json_pack("{ss sI sI sI sf sf sf so* so* so* so*}", "name", spec->name, "instances",
                     (json_int_t)r->instances, "drawn", (json_int_t)r->drawn, "commands",
                     (json_int_t)r->commands, "gpu_us", r->gpu_us, "baseline_us", r->baseline_us,
                     "cpu_us", r->cpu_us, "cull_us", step_time(r->cull_us), "group_us",
                     step_time(r->group_us), "baseline_cpu_us", step_time(r->baseline_cpu_us),
                     "pixel_owners", r->pixel_owners ? json_integer(r->pixel_owners) : NULL);
}

static void print_heading(const char *device)
{
    printf("%s; times in microseconds\n%-20s %11s %10s %8s %9s %9s %7s %8s %8s %8s %8s\n", device,
           "case", "instances", "drawn", "commands", "winnow", "baseline", "ratio", "cull", "group",
           "cpu", "base cpu");
}

static void print_step(double us)
{
    if (us > 0) {
        printf(" %8.1f", us);
    } else {
        printf(" %8s", "-");
    }
}

static void print_row(const bench_case *spec, const bench_result *r)
{
    printf("%-20s %11s %10s %8s %9.1f %9.1f %6.1fx", spec->name, grouped(r->instances).text,
           grouped(r->drawn).text, grouped(r->commands).text, r->gpu_us, r->baseline_us,
           r->baseline_us / r->gpu_us);
    print_step(r->cull_us);
    print_step(r->group_us);
    print_step(r->cpu_us);
    print_step(r->baseline_cpu_us);
    printf("\n");
    if (r->pixel_owners > 0) {
        printf("%-20s %11s %10s\n", "  owning a pixel", "", grouped(r->pixel_owners).text);
    }
    (void)fflush(stdout);
}

static bool run_cases(const request *r, const gpu *g, json_t *rows)
{
    const VkPhysicalDeviceProperties *device = &g->handles->properties;
    const uint32_t frames =
        device->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? LEAST_FRAMES : GPU_FRAMES;
    if (!r->json) {
        print_heading(device->deviceName);
    }
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (r->any_chosen && !r->chosen[i]) {
            continue;
        }
        bench_case spec = cases[i];
        spec.instances = r->instances ? r->instances : spec.instances;
        spec.meshes = r->meshes ? r->meshes : spec.meshes;
        bench_result result;
        if (!spec.run(g, &spec, (race_rules){r->frames ? r->frames : frames, r->warm}, &result)) {
            return false;
        }
        if (!r->json) {
            print_row(&spec, &result);
        } else if (json_array_append_new(rows, describe(&spec, &result)) != 0) {
            return complain("out of memory");
        }
    }
    return !r->json ||
           print_json(json_pack("{ss sO}", "device", device->deviceName, "cases", rows));
}

static bool list_cases(bool json, json_t *rows)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (!json) {
            printf("%-20s %s\n", cases[i].name, cases[i].description);
        } else if (json_array_append_new(rows, json_pack("{ss ss}", "name", cases[i].name,
                                                         "description", cases[i].description))) {
            return complain("out of memory");
        }
    }
    return !json || print_json(json_pack("{sO}", "cases", rows));
}

status bench_command(int argc, char **argv)
{
    request r = {0};
    const status parsed = parse_request(argc, argv, &r);
    if (parsed != STATUS_OK) {
        return parsed;
    }
    json_t *rows = json_array();
    bool ok;
    if (r.list) {
        ok = list_cases(r.json, rows);
    } else {
        gpu g = {0};
        ok = gpu_open(&r.gpu, &g) && run_cases(&r, &g, rows);
        ok = gpu_close(&g, ok);
    }
    json_decref(rows);
    return ok ? STATUS_OK : STATUS_FAILED;
}
