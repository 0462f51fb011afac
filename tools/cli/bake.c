/* winnow bake: from a model to a .wnw file. It needs no GPU. */
#include "cli/bake_model.h"
#include "cli/baked.h"
#include "cli/baked_report.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/print.h"

#include <unistd.h>

typedef struct bake_request {
    const char *input, *output, *depfile;
    wn_bake_options options;
    bool json, quiet;
} bake_request;

static const char *parse_ratio(const char *text, void *out)
{
    const bool valid = !parse_amount(text, out) && *(float *)out > 0 && *(float *)out <= 0.8F;
    return valid ? NULL : "a number above 0 and at most 0.8";
}

static bool check_range(const char *name, uint32_t value, uint32_t least, uint32_t most)
{
    return value == 0 || (value >= least && value <= most) ||
           complain("%s must be from %u to %u, not %u", name, least, most, value);
}

static bool check_request(const bake_request *request)
{
    if (!request->output) {
        return complain("bake needs -o OUT.wnw");
    }
    if (request->depfile && would_overwrite(request->depfile, request->output)) {
        return complain("--depfile %s is the same file as -o", request->depfile);
    }
    if (input_is_file(request->input) && !(spares_file(request->output, request->input) &&
                                           spares_file(request->depfile, request->input))) {
        return false;
    }
    if (is_baked_path(request->input)) {
        return complain("%s is baked already; bake its source again instead", request->input);
    }
    const wn_bake_options *o = &request->options;
    return check_range("--threads", o->threads, 1, WN_MAX_BAKE_THREADS) &&
           check_range("--meshlet-vertices", o->meshlet_vertices, 3, WN_MAX_MESHLET_VERTICES) &&
           check_range("--meshlet-triangles", o->meshlet_triangles, 4, WN_MAX_MESHLET_TRIANGLES) &&
           check_range("--lods", o->max_lods, 1, WN_MAX_LODS);
}

static status parse_request(int argc, char **argv, bake_request *out)
{
    *out = (bake_request){0};
    wn_bake_options *o = &out->options;
    const option options[] = {
        {"-o", "OUT.wnw", "Where to write the baked file", parse_path, .out = &out->output},
        {"--threads", "N", "Default: one for each core. The file is the same with any", parse_count,
         .out = &o->threads},
        {"--meshlet-vertices", "N", "The most in a meshlet (default 64)", parse_count,
         .out = &o->meshlet_vertices},
        {"--meshlet-triangles", "N", "The most in a meshlet (default 124)", parse_count,
         .out = &o->meshlet_triangles},
        {"--lods", "N", "The most levels to make, the finest included (default 8)", parse_count,
         .out = &o->max_lods},
        {"--lod-ratio", "SHARE", "Of its triangles, what a level hands on (default 0.5 or less)",
         parse_ratio, .out = &o->lod_ratio},
        {"--no-hierarchy", .help = "Give dense meshes only whole LODs, and no continuous detail",
         .given = &o->no_hierarchy},
        {"--depfile", "FILE", "List the files that were read, for make or ninja", parse_path,
         .out = &out->depfile},
        {"--quiet", .help = "Print no progress and no summary", .given = &out->quiet},
        json_option(&out->json)};
    const usage use = {.command = "bake",
                       .description = "Turns a model or a scene into a file that the GPU reads as "
                                      "it is, with LODs and meshlets.",
                       .options = options,
                       .option_count = COUNT_OF(options)};
    const status parsed = parse_arguments(&use, argc, argv, &out->input);
    return parsed == STATUS_OK && !check_request(out) ? STATUS_USAGE : parsed;
}

static void show_progress(void *user, float done)
{
    int *shown = user;
    const int percent = (int)(done * 100);
    if (percent != *shown) {
        *shown = percent;
        (void)fprintf(stderr, "\rBaking: %3d%%", percent);
    }
}

static bool bake(const bake_request *request, const model *m, wn_asset **out)
{
    int shown = -1;
    const bool watched = !request->quiet && isatty(STDERR_FILENO);
    const wn_progress progress = {watched ? show_progress : NULL, &shown};
    failure why;
    const bool baked = bake_model(m, &request->options, progress, out, &why);
    if (shown >= 0) {
        (void)fprintf(stderr, "\r%12s\r", "");
    }
    return baked || complain("%s: %s", request->input, why.message);
}

static bool write_asset(FILE *file, const void *asset)
{
    return fwrite(wn_asset_data(asset), wn_asset_size(asset), 1, file) == 1;
}

typedef struct rule {
    const char *target;
    const model *source;
} rule;

static void write_for_make(FILE *file, const char *path)
{
    for (const char *at = path; *at; at++) {
        const char *escape = *at == ' ' || *at == '#' ? "\\" : *at == '$' ? "$" : "";
        (void)fprintf(file, "%s%c", escape, *at);
    }
}

static bool write_rule(FILE *file, const void *contents)
{
    const rule *r = contents;
    write_for_make(file, r->target);
    (void)fputc(':', file);
    for (uint32_t i = 0; i < r->source->file_count; i++) {
        (void)fputs(" \\\n  ", file);
        write_for_make(file, r->source->files[i]);
    }
    return fputc('\n', file) != EOF;
}

static bool report(const bake_request *request, const wn_asset *asset)
{
    if (request->json) {
        return print_json(baked_report_json(asset));
    }
    if (!request->quiet) {
        printf("Baked %s into %s\n\n", request->input, request->output);
        print_baked_report(asset);
    }
    return true;
}

status bake_command(int argc, char **argv)
{
    bake_request request;
    const status parsed = parse_request(argc, argv, &request);
    if (parsed != STATUS_OK) {
        return parsed;
    }
    model m;
    bool succeeded = load_input(request.input, &m) && spares_input(request.output, &m) &&
                     spares_input(request.depfile, &m);
    /* The asset comes last, so that a build never finds it fresh beside a stale list. */
    wn_asset *asset = NULL;
    const rule dependencies = {request.output, &m};
    succeeded = succeeded && bake(&request, &m, &asset) &&
                (!request.depfile || write_file(request.depfile, write_rule, &dependencies)) &&
                write_file(request.output, write_asset, asset) && report(&request, asset);
    wn_asset_destroy(asset);
    close_input(&m);
    return succeeded ? STATUS_OK : STATUS_FAILED;
}
