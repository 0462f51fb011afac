#include "bench/compare.h"

#include "cli/print.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The notch of a box plot, as a share of the median: about a 95% interval for it. */
static double noise_of(double us, double spread_us, uint32_t samples)
{
    return 1.57 * spread_us / us / sqrt(samples);
}

static bool complain_of_setting(const char *path, const char *key, json_t *then, json_t *now)
{
    char *then_text = json_dumps(then, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    char *now_text = json_dumps(now, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    complain("%s is not comparable: its \"%s\" is %s, and this run's is %s", path, key,
             then_text ? then_text : "missing", now_text ? now_text : "missing");
    free(then_text);
    free(now_text);
    return false;
}

static const char *file_name_in(const json_t *path)
{
    const char *slash = strrchr(json_string_value(path), '/');
    return slash ? slash + 1 : json_string_value(path);
}

/* Another checkout has the same input in another folder. */
static bool is_same_setting(const char *key, const json_t *then, const json_t *now)
{
    if (strcmp(key, "input") == 0 && json_is_string(then) && json_is_string(now)) {
        return strcmp(file_name_in(then), file_name_in(now)) == 0;
    }
    return json_equal(then, now);
}

static bool check_settings(const char *path, json_t *before, const session *s)
{
    json_t *settings = session_settings(s);
    bool same = settings || complain("out of memory");
    const char *key;
    json_t *now;
    json_object_foreach(settings, key, now)
    {
        json_t *then = json_object_get(before, key);
        same =
            same && (is_same_setting(key, then, now) || complain_of_setting(path, key, then, now));
    }
    json_decref(settings);
    return same;
}

static trial *find_trial(session *s, const char *name)
{
    for (trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        if (strcmp(t->name, name) == 0) {
            return t;
        }
    }
    return NULL;
}

static bool load_case(const char *path, json_t *row, session *s)
{
    const char *name = "";
    json_int_t instances = 0;
    double gpu_us = 0, spread_us = 0, cpu_us = 0, cpu_spread_us = 0, baseline_cpu_us = 0;
    json_error_t error;
    if (json_unpack_ex(row, &error, 0, "{ss sI sF sF sF sF s?F}", "name", &name, "instances",
                       &instances, "gpu_us", &gpu_us, "spread_us", &spread_us, "cpu_us", &cpu_us,
                       "cpu_spread_us", &cpu_spread_us, "baseline_cpu_us", &baseline_cpu_us) != 0) {
        return complain("%s has a faulty case: %s", path, error.text);
    }
    if (gpu_us < LEAST_US || cpu_us < 0 || spread_us < 0 || cpu_spread_us < 0) {
        return complain("%s has an impossible time for %s", path, name);
    }
    trial *t = find_trial(s, name);
    if (!t) {
        return s->request->by_name ||
               complain("%s has the case %s, which this run does not; choose others with --case",
                        path, name);
    }
    if (is_skipped(t)) {
        return complain("%s has the case %s, which this run skips: %s", path, name, t->skipped);
    }
    /* A case without a scene, such as the pyramid, reports no instances. */
    if (instances != 0 && instances != t->spec.instances) {
        return complain("%s is not comparable: its %s has %lld instances, and this run's has %u",
                        path, name, (long long)instances, t->spec.instances);
    }
    t->gpu_change = (change){.before_us = gpu_us, .before_spread_us = spread_us};
    if (baseline_cpu_us > 0) {
        t->cpu_change = (change){.before_us = cpu_us, .before_spread_us = cpu_spread_us};
    }
    return true;
}

static bool load_cases(const char *path, json_t *rows, session *s)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (!load_case(path, json_array_get(rows, i), s)) {
            return false;
        }
    }
    for (trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        if (t->gpu_change.before_us == 0 && s->request->by_name) {
            return complain("%s has no case %s to compare with", path, t->name);
        }
        if (t->gpu_change.before_us == 0 && !is_skipped(t)) {
            skip_trial(t, "not in the file to compare with");
        }
    }
    return true;
}

/* As Windows shells and editors write one. Returns the first byte. */
static int skip_byte_order_mark(FILE *file)
{
    const int first = getc(file);
    if (first != 0xEF || getc(file) != 0xBB || getc(file) != 0xBF) {
        (void)ungetc(first, file);
    }
    return first;
}

bool load_comparison(const char *path, session *s)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return complain("cannot read %s: %s", path, strerror(errno));
    }
    json_error_t error;
    const bool is_utf16 = skip_byte_order_mark(file) >= 0xFE;
    json_t *before = json_loadf(file, 0, &error);
    const int cause = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (!before && cause) {
        return complain("cannot read %s: %s", path, strerror(cause));
    }
    if (!before && is_utf16) {
        return complain("%s is in UTF-16; save it as UTF-8", path);
    }
    if (!before) {
        return complain("%s is not JSON: line %d: %s", path, error.line, error.text);
    }
    json_t *rows = json_object_get(before, "cases");
    const bool ok = json_array_size(rows) > 0
                        ? check_settings(path, before, s) && load_cases(path, rows, s)
                        : complain("%s has no cases from `winnow bench --json`", path);
    json_decref(before);
    return ok;
}

static void judge(change *c, double us, double spread_us, uint32_t samples, double tolerance)
{
    if (c->before_us > 0) {
        const double noise =
            noise_of(c->before_us, c->before_spread_us, samples) + noise_of(us, spread_us, samples);
        c->share = us / c->before_us - 1;
        c->allowed_share = fmax(tolerance / 100, noise);
    }
}

void judge_trial(const session *s, trial *t)
{
    const bench_result *r = &t->result;
    const double tolerance = s->request->tolerance;
    judge(&t->gpu_change, r->gpu_us, r->spread_us, r->is_one_frame ? 1 : s->frames, tolerance);
    judge(&t->cpu_change, r->cpu_us, r->cpu_spread_us, s->frames, tolerance);
}

bool has_regressed(const trial *t)
{
    return t->gpu_change.share > t->gpu_change.allowed_share ||
           t->cpu_change.share > t->cpu_change.allowed_share;
}

bool check_no_regression(const session *s)
{
    char names[1024] = "";
    for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        if (has_regressed(t) || (is_skipped(t) && t->gpu_change.before_us > 0)) {
            const size_t end = strlen(names);
            (void)snprintf(names + end, sizeof names - end, "%s%.63s%s", end ? ", " : "", t->name,
                           is_skipped(t) ? " (past the time limit)" : "");
        }
    }
    return !names[0] || complain("slower than in %s: %s", s->request->compare, names);
}
