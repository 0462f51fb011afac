/* Whole frames of dense meshes: triangles against instances, and cuts against whole LODs. */
#include "bench/case.h"
#include "bench/subject.h"
#include "cli/input.h"
#include "cli/print.h"
#include "render/renderer.h"

typedef struct duel {
    bool (*generate)(uint32_t size, model *out, failure *why);
    float lod_error;
    double stride; /* How far the camera walks; by default, an instance's radius. */
    cull_level ours, theirs;
    bool they_use_whole_lods;
} duel;

static bool fight(const gpu *g, const model *m, const duel *d, race_rules rules, bench_result *ours,
                  bench_result *theirs)
{
    subject s = subject_of(m, m->instance_count, (uint32_t[]){1920, 1080}, d->lod_error);
    s.reach = d->stride > 0 ? d->stride : s.reach;
    bench_case level = {.instances = m->instance_count, .subject = &s, .level = d->ours};
    if (!run_level(g, &level, rules, ours)) {
        return false;
    }
    level.level = d->theirs;
    s.whole_lods = d->they_use_whole_lods;
    return run_level(g, &level, rules, theirs) &&
           (ours->fallbacks == 0 || complain("the cull fell back on whole instances"));
}

static bool run(const gpu *g, const bench_case *spec, const duel *d, race_rules rules,
                bench_result *out)
{
    model m;
    failure why;
    bench_result theirs;
    const bool ok = (d->generate(spec->instances, &m, &why) || complain("%s", why.message)) &&
                    bake_input(spec->name, d->lod_error > 0, &m) &&
                    fight(g, &m, d, rules, out, &theirs);
    close_input(&m);
    if (ok) {
        out->baseline_us = theirs.gpu_us;
        out->baseline_cull_us = theirs.cull_us;
        out->baseline_triangles = theirs.triangles;
    }
    return ok;
}

static bool usual_statues(uint32_t count, model *out, failure *why)
{
    char name[32];
    (void)snprintf(name, sizeof name, "statues:%u", count);
    return model_load(name, out, why);
}

bool run_statues(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    const duel d = {usual_statues, .ours = CULL_TRIANGLES, .theirs = CULL_OCCLUSION};
    return run(g, spec, &d, rules, out);
}

/* This case is about the culls alone. The frame's time is in its passes. */
bool run_dense_statues(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    const duel d = {model_dense_statues, 1, .ours = CULL_TRIANGLES, .theirs = CULL_TRIANGLES,
                    .they_use_whole_lods = true};
    const bool ok = run(g, spec, &d, rules, out);
    out->gpu_us = out->cull_us;
    out->spread_us = out->cull_spread_us;
    out->baseline_us = out->baseline_cull_us;
    return ok;
}

/* By frustum alone, so that neither hidden ground nor back faces count for the cut. */
bool run_terrain(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    const duel d = {.generate = model_terrain,
                    .lod_error = 1,
                    .stride = 1,
                    .ours = CULL_FRUSTUM,
                    .theirs = CULL_FRUSTUM,
                    .they_use_whole_lods = true};
    return run(g, spec, &d, rules, out);
}
