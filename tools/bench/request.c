#include "bench/request.h"

#include "cli/input.h"
#include "cli/print.h"
#include "render/request.h"

#include <string.h>

enum { MOST_FRAMES = 100000, DEFAULT_SECONDS = 20 };

static const char *parse_case(const char *text, void *out)
{
    bench_request *r = out;
    for (size_t i = 0; i < case_count; i++) {
        if (strcmp(text, cases[i].name) == 0) {
            r->cases[i] = true;
            return NULL;
        }
    }
    for (cull_level level = 0; level < CULL_LEVEL_COUNT; level++) {
        if (strcmp(text, cull_level_name(level)) == 0) {
            r->levels[level] = true;
            return NULL;
        }
    }
    return "a name from `winnow bench --list`, or a cull level for an INPUT";
}

static const char *parse_frames(const char *text, void *out)
{
    const uint32_t *frames = out;
    const bool ok = !parse_count(text, out) && *frames >= LEAST_FRAMES && *frames <= MOST_FRAMES;
    return ok ? NULL : "a whole number from 21 to 100000";
}

static bool any(const bool chosen[MOST_CASES])
{
    return memchr(chosen, true, MOST_CASES) != NULL;
}

static bool check_combination(const bench_request *r, bool has_lod_error)
{
    if (r->input && any(r->cases)) {
        return complain("with an INPUT, --case names a cull level, such as frustum");
    }
    if (r->input && (r->meshes || r->list)) {
        return complain("--meshes and --list are for the built-in cases, which take no INPUT");
    }
    if (r->input && r->instances > WN_MAX_INSTANCES) {
        return complain("--instances must be at most %u", WN_MAX_INSTANCES);
    }
    if (!r->input && (any(r->levels) || r->size[0] || has_lod_error)) {
        return complain("--size, --lod-error, and --case with a cull level, need an INPUT");
    }
    if (r->list && (r->report || r->compare)) {
        return complain("--list measures nothing, so it takes no --report or --compare");
    }
    return (!r->input || !input_is_file(r->input) || spares_file(r->report, r->input)) &&
           (!r->compare || spares_file(r->report, r->compare));
}

status parse_bench_request(int argc, char **argv, bench_request *out)
{
    *out = (bench_request){.lod_error = 1, .tolerance = 10};
    bool has_seconds = false;
    bool has_lod_error = false;
    const option options[] = {
        {"--case", "NAME", "Run this case, or cull level of INPUT; repeatable (default: all)",
         parse_case, out, &out->by_name},
        {"--list", .help = "Name the cases and stop", .given = &out->list},
        {"--report", "HTML", "Write a page with charts", parse_path, .out = &out->report},
        {"--compare", "JSON", "Fail if slower than in this output of --json", parse_path,
         .out = &out->compare},
        {"--tolerance", "PERCENT", "What --compare lets pass even without noise (default 10)",
         parse_amount, .out = &out->tolerance},
        {"--instances", "N", "Replicate INPUT to this many, or resize every case", parse_count,
         .out = &out->instances},
        {"--meshes", "N", "Use this many meshes in the cloud cases", parse_count,
         .out = &out->meshes},
        {"--size", "WxH", "INPUT's picture (default 1920x1080; 640x360 in software)", parse_size,
         .out = out->size},
        {"--lod-error", "PIXELS", "INPUT's error to tolerate; 0 for the finest LOD (default 1)",
         parse_amount, &out->lod_error, &has_lod_error},
        {"--frames", "N", "Frames to take the median of (default 101; 21 in software)",
         parse_frames, .out = &out->frames},
        {"--time-limit", "SECONDS",
         "Skip a slower case (default 20; 0, for none, with --case, --frames or --compare)",
         parse_amount, &out->seconds, &has_seconds},
        {"--warm", .help = "Do not empty the caches before each sample", .given = &out->warm},
        json_option(&out->json),
        device_option(&out->gpu),
        validate_option(&out->gpu),
    };
    const usage use = {.command = "bench",
                       .description = "Times Winnow beside a baseline: on its own cases, or on "
                                      "INPUT at each cull level.",
                       .options = options,
                       .option_count = COUNT_OF(options),
                       .input_is_optional = true};
    const status parsed = parse_arguments(&use, argc, argv, &out->input);
    /* Whoever asks for a certain measurement is willing to wait for it. */
    if (!has_seconds && !out->by_name && !out->frames && !out->compare) {
        out->seconds = DEFAULT_SECONDS;
    }
    return parsed == STATUS_OK && !check_combination(out, has_lod_error) ? STATUS_USAGE : parsed;
}
