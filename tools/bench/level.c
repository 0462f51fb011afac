/* Whole frames of a user's INPUT at one cull level, along its path. */
#include "bench/case.h"
#include "bench/subject.h"
#include "cli/print.h"
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)MOST_LAPS <= (int)MOST_PASSES, "a result holds every lap");

typedef struct tour {
    const subject *subject;
    renderer renderer;
    stopwatch stopwatch;
    contender timing;

    uint64_t drawn, commands, triangles, fallbacks; /* Sums over the frames. */
    uint32_t frames;
    double *lap_us; /* By lap, then frame. One more row has the sum of those that cull. */
} tour;

static bool record_frame(VkCommandBuffer cmd, void *user)
{
    tour *t = user;
    const model_camera camera = subject_camera(t->subject, t->timing.frame);
    return stopwatch_start(cmd, &t->stopwatch) && renderer_draw(cmd, &t->renderer, &camera);
}

static double *row_of(const tour *t, uint32_t lap)
{
    return &t->lap_us[(size_t)lap * t->frames];
}

static bool tally_frame(void *user)
{
    tour *t = user;
    wn_view_stats stats;
    if (!renderer_stats(&t->renderer, &stats)) {
        return false;
    }
    t->fallbacks += stats.fallbacks;
    t->drawn += stats.instances_drawn;
    t->commands += stats.commands;
    t->triangles += stats.vertices / 3;

    const laps *latest = &t->stopwatch.finished;
    for (uint32_t i = 0; i < latest->count; i++) {
        row_of(t, i)[t->timing.frame] = latest->microseconds[i];
        if (strstr(latest->names[i], "cull") || strstr(latest->names[i], "pyramid")) {
            row_of(t, MOST_LAPS)[t->timing.frame] += latest->microseconds[i];
        }
    }
    return stats.dropped == 0 || complain("the cull dropped %u instances", stats.dropped);
}

static bench_result summarise(const tour *t)
{
    bench_result r = result_of(&t->timing, &t->timing);
    r.drawn = (uint32_t)(t->drawn / t->frames);
    r.commands = (uint32_t)(t->commands / t->frames);
    r.triangles = t->triangles / t->frames;
    r.fallbacks = t->fallbacks;
    r.cull_us = median(row_of(t, MOST_LAPS), t->frames);
    r.cull_spread_us = interquartile_range(row_of(t, MOST_LAPS), t->frames);
    for (uint32_t i = 0; i < t->stopwatch.finished.count; i++) {
        r.passes[i] = (pass_time){t->stopwatch.finished.names[i], median(row_of(t, i), t->frames)};
    }
    return r;
}

static bool take_tour(const gpu *g, const model *m, cull_level level, race_rules rules, tour *t)
{
    const subject *s = t->subject;
    const render_settings settings = {.size = {s->size[0], s->size[1]},
                                      .samples = 1,
                                      .cull = level,
                                      .lod_error = s->lod_error,
                                      .whole_lods = s->whole_lods};
    if (!stopwatch_create(g->handles, &t->stopwatch) ||
        !renderer_create(g->device, m, &s->extent, &settings, &t->renderer)) {
        return false;
    }
    t->renderer.stopwatch = &t->stopwatch;
    t->timing = (contender){.record = record_frame, .inspect = tally_frame, .user = t};
    return (t->renderer.surfaces.direct || let_room_grow(g, t->renderer.view, &t->timing)) &&
           race(g, rules, &t->timing, 1);
}

bool run_level(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    model copies = *spec->subject->model; /* All but the instances stays borrowed. */
    copies.instance_count = spec->instances;
    copies.instances = calloc(spec->instances, sizeof *copies.instances);
    tour t = {.subject = spec->subject, .frames = rules.frames};
    t.lap_us = calloc(rules.frames, sizeof(double[MOST_LAPS + 1]));
    bool ok = copies.instances && t.lap_us;
    for (uint32_t i = 0; ok && i < spec->instances; i++) {
        copies.instances[i] = subject_instance(spec->subject, i);
    }
    ok = ok ? take_tour(g, &copies, (cull_level)spec->level, rules, &t) : complain("out of memory");
    if (ok) {
        *out = summarise(&t);
        out->instances = spec->instances;
    }
    renderer_destroy(&t.renderer);
    stopwatch_destroy(&t.stopwatch);
    free(t.lap_us);
    free(copies.instances);
    return ok;
}
