/* Runs a session's trials. */
#include "bench/compare.h"
#include "bench/hardware.h"
#include "bench/progress.h"
#include "cli/print.h"
#include "render/renderer.h"

#include <math.h>
#include <stdio.h>

/* Returns true with `seconds_needed` above 0 if it would have passed the time limit. */
static bool run_once(const gpu *g, const session *s, const trial *t, uint32_t instances,
                     bench_result *out, double *seconds_needed)
{
    char label[160];
    (void)snprintf(label, sizeof label, instances > 1 ? "[%u/%u] %s, %s instances" : "[%u/%u] %s",
                   s->begun, s->due, t->spec.name, grouped(instances).text);
    race_rules rules = {.frames = s->frames,
                        .keep_caches = s->request->warm,
                        .label = label,
                        .seconds_allowed = s->request->seconds};
    rules.seconds_needed = rules.seconds_allowed > 0 ? seconds_needed : NULL;
    bench_case spec = t->spec;
    spec.instances = instances;
    progress_begin(label);
    const bool ran = spec.run(g, &spec, rules, out);
    progress_end();
    return ran || (seconds_needed && *seconds_needed > 0);
}

/* Another program can slow a whole run, which the spread within it does not show. */
static bool confirm_regression(const gpu *g, const session *s, trial *t)
{
    judge_trial(s, t);
    if (!has_regressed(t)) {
        return true;
    }
    const bool ok = run_once(g, s, t, t->spec.instances, &t->result, NULL);
    judge_trial(s, t);
    return ok;
}

static bool measure_smaller_sizes(const gpu *g, const session *s, trial *t)
{
    bool ok = true;
    for (uint32_t n = t->spec.instances / 4; ok && n > 0 && t->smaller_count < SMALLER_SIZES;
         n /= 4) {
        ok = run_once(g, s, t, n, &t->smaller[t->smaller_count++], NULL);
    }
    return ok;
}

static bool measure_trial(const gpu *g, session *s, trial *t)
{
    s->begun++;
    double seconds_needed = 0;
    if (!run_once(g, s, t, t->spec.instances, &t->result, &seconds_needed)) {
        return false;
    }
    if (seconds_needed > 0) {
        skip_trial(t, "would take about %.0f s; --time-limit 0 runs it", fmax(seconds_needed, 1));
        return true;
    }
    return confirm_regression(g, s, t) &&
           (!s->request->report || !t->spec.charted || measure_smaller_sizes(g, s, t));
}

/* Strongest first, since even one frame without culling can take minutes. */
static bool measure_levels(const gpu *g, session *s)
{
    for (uint32_t i = s->trial_count; i-- > 0;) {
        trial *t = &s->trials[i];
        const bool hopeless = t->spec.level == CULL_NONE && i + 1 < s->trial_count &&
                              is_skipped(t + 1) && s->request->seconds > 0;
        if (hopeless && !is_skipped(t)) {
            skip_trial(t, "draws more than %s; --time-limit 0 runs it", t[1].name);
        }
        if (!is_skipped(t) && !measure_trial(g, s, t)) {
            return false;
        }
        s->baseline = is_skipped(t) ? s->baseline : t;
    }
    for (trial *t = s->trials; s->baseline && t < s->trials + s->trial_count; t++) {
        t->result.baseline_us = s->baseline->result.gpu_us;
        for (uint32_t i = 0; i < t->smaller_count; i++) {
            t->smaller[i].baseline_us = s->baseline->smaller[i].gpu_us;
        }
    }
    return true;
}

static bool measure_cases(const gpu *g, session *s)
{
    bool ok = true;
    for (trial *t = s->trials; ok && t < s->trials + s->trial_count; t++) {
        ok = is_skipped(t) || measure_trial(g, s, t);
    }
    return ok;
}

bool measure_session(const gpu *g, session *s)
{
    for (uint32_t i = 0; i < s->trial_count; i++) {
        s->due += !is_skipped(&s->trials[i]);
    }
    return (s->subject.model ? measure_levels(g, s) : measure_cases(g, s)) &&
           measure_bandwidth(g, &s->gigabytes_a_second);
}
