/* Whole frames of the city, drawing included: along one street, or cutting between several. */
#include "bench/case.h"
#include "bench/city.h"
#include "bench/owners.h"
#include "bench/race.h"
#include "cli/print.h"

#include <stdlib.h>

/* Order settles ties in depth, and the two phases change the order. */
enum { TIED_OWNERS = 2 };

/* A shot is long enough for its last frames to be steady. */
enum { SHOT_FRAMES = 10, STEADY_FRAMES = 5, COUNTED_EVERY = 10 };

typedef struct drive {
    renderer renderer;
    const contender *timing;
    bool cuts;
} drive;

static bool record_frame(VkCommandBuffer cmd, void *user)
{
    drive *d = user;
    const uint32_t frame = d->timing->frame;
    const model_camera camera = street_camera(d->cuts ? frame / SHOT_FRAMES : 0, frame);
    return renderer_draw(cmd, &d->renderer, &camera);
}

static bool report(const renderer *r, bench_result *out)
{
    wn_view_stats stats;
    if (!renderer_stats(r, &stats)) {
        return false;
    }
    out->instances = stats.instances;
    out->drawn += stats.instances_drawn;
    out->commands += stats.commands;
    return stats.dropped == 0 || complain("the cull dropped %u instances", stats.dropped);
}

/* Drives the path again, and takes the mean counts of every tenth frame. */
static bool count_along_path(renderer *r, uint32_t frames, bench_result *out)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        const model_camera camera = street_camera(0, frame);
        if ((frame + 1) % COUNTED_EVERY == 0) {
            uint32_t owners;
            if (!draw_and_count_owners(r, &camera, &owners) || !report(r, out)) {
                return false;
            }
            out->pixel_owners += owners;
            continue;
        }
        VkCommandBuffer cmd;
        TRY(wn_device_begin_frame(r->device, &cmd));
        if (!renderer_draw(cmd, r, &camera)) {
            return false;
        }
        TRY(wn_device_submit(r->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    }
    const uint32_t counted = frames > COUNTED_EVERY ? frames / COUNTED_EVERY : 1;
    out->drawn /= counted;
    out->commands /= counted;
    out->pixel_owners /= counted;
    return true;
}

static bool time_street(const gpu *g, race_rules rules, drive drives[2], bench_result *out)
{
    contender contenders[2];
    for (int i = 0; i < 2; i++) {
        contenders[i] = (contender){.record = record_frame, .user = &drives[i]};
        drives[i].timing = &contenders[i];
    }
    const bool ok = race(g, rules, contenders, 2);
    drives[0].timing = drives[1].timing = NULL;
    *out = result_of(&contenders[0], &contenders[1]);
    bench_result unoccluded = {0};
    return ok && count_along_path(&drives[0].renderer, rules.frames, out) &&
           count_along_path(&drives[1].renderer, rules.frames, &unoccluded) &&
           (abs((int)out->pixel_owners - (int)unoccluded.pixel_owners) <= TIED_OWNERS ||
            complain("%u instances own a pixel with occlusion, but %u without", out->pixel_owners,
                     unoccluded.pixel_owners));
}

/* Of all the cuts, the one whose worst frame is slowest for the steady frames that follow it. */
static void find_worst_cut(double *frame_us, uint32_t frames, bench_result *out)
{
    for (uint32_t cut = SHOT_FRAMES; cut + SHOT_FRAMES <= frames; cut += SHOT_FRAMES) {
        double *shot = &frame_us[cut];
        const double steady = median(shot + SHOT_FRAMES - STEADY_FRAMES, STEADY_FRAMES);
        for (uint32_t i = 0; i < SHOT_FRAMES; i++) {
            if (shot[i] * out->baseline_us >= out->gpu_us * steady) {
                out->gpu_us = shot[i];
                out->baseline_us = steady;
            }
        }
    }
}

static bool time_cuts(const gpu *g, race_rules rules, drive *d, bench_result *out)
{
    contender timing = {.record = record_frame, .user = d};
    timing.frame_us = calloc(rules.frames, sizeof *timing.frame_us);
    if (!timing.frame_us) {
        return complain("out of memory");
    }
    d->timing = &timing;
    d->cuts = true;
    const bool ok = race(g, rules, &timing, 1);
    d->timing = NULL;
    *out = (bench_result){
        .cpu_us = timing.cpu_us, .spread_us = timing.gpu_spread_us, .is_one_frame = true};
    if (ok) {
        find_worst_cut(timing.frame_us, rules.frames, out);
    }
    free(timing.frame_us);
    return ok && report(&d->renderer, out);
}

static bool run(const gpu *g, const bench_case *spec, bool cuts, race_rules rules,
                bench_result *out)
{
    model m;
    if (!load_city(spec->instances, &m)) {
        return false;
    }
    const ball extent = ball_around(&m);
    render_settings settings = {
        .size = {CITY_WIDTH, CITY_HEIGHT}, .samples = 1, .cull = CULL_OCCLUSION, .lod_error = 1};
    drive drives[2] = {0};
    bool ok = renderer_create(g->device, &m, &extent, &settings, &drives[0].renderer);
    if (cuts) {
        ok = ok && time_cuts(g, rules, &drives[0], out);
    } else {
        settings.cull = CULL_FRUSTUM;
        ok = ok && renderer_create(g->device, &m, &extent, &settings, &drives[1].renderer) &&
             time_street(g, rules, drives, out);
    }
    renderer_destroy(&drives[0].renderer);
    renderer_destroy(&drives[1].renderer);
    model_free(&m);
    return ok;
}

bool run_street(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, false, rules, out);
}

bool run_cuts(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, true, rules, out);
}
