/* Decides what a session runs, and at what size. */
#include "bench/ballast.h"
#include "bench/hardware.h"
#include "bench/session.h"
#include "cli/input.h"
#include "render/request.h"

#include <stdarg.h>

enum { GPU_FRAMES = 101 };

/* From the table in docs/integrating.md. */
enum { SCENE_BYTES_EACH = 81, VIEW_BYTES_A_PART = 20, BYTES_A_PIXEL = 14 };

void skip_trial(trial *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(t->skipped, sizeof t->skipped, format, arguments);
    va_end(arguments);
}

static uint64_t bytes_needed(const session *s, const bench_case *spec)
{
    uint64_t bytes = (uint64_t)spec->instances * spec->bytes_each;
    const model *m = s->subject.model;
    if (m) {
        bytes += m->vertex_count * sizeof *m->vertices + m->index_count * sizeof *m->indices +
                 (uint64_t)s->subject.size[0] * s->subject.size[1] * BYTES_A_PIXEL;
    }
    return bytes + (s->request->warm ? 0 : BALLAST_BYTES);
}

static trial *add_trial(session *s, const gpu *g, const bench_case *spec)
{
    trial *t = &s->trials[s->trial_count++];
    t->spec = *spec;
    (void)snprintf(t->name, sizeof t->name, "%s", spec->name);
    const double needed = (double)bytes_needed(s, spec) / 0x1p30;
    const double usable = (double)usable_memory(g) / 0x1p30;
    if (needed > usable) {
        skip_trial(t, "needs about %.1f GiB, and the device has %.1f", needed, usable);
    }
    return t;
}

static void plan_case(session *s, const gpu *g, const bench_case *full)
{
    const bench_request *r = s->request;
    bench_case spec = *full;
    spec.instances = r->instances ? r->instances : spec.instances;
    spec.meshes = r->meshes && spec.meshes ? r->meshes : spec.meshes;
    spec.charted |= r->by_name;
    trial *t = add_trial(s, g, &spec);
    t->resized = spec.instances != full->instances || spec.meshes != full->meshes;
    if (!is_software(g) || r->by_name || r->instances || spec.in_software == spec.instances) {
        return;
    }
    if (!is_skipped(t)) {
        skip_trial(t, "slow in software; --case runs it");
    }
    if (spec.in_software > 0) {
        spec.instances = spec.in_software;
        t = add_trial(s, g, &spec);
        t->resized = true;
        (void)snprintf(t->name, sizeof t->name, "%s@%u", spec.name, spec.instances);
    }
}

static void plan_levels(session *s, const gpu *g, const model *m)
{
    const bench_request *r = s->request;
    const uint32_t *usual_size = is_software(g) ? (uint32_t[]){640, 360} : (uint32_t[]){1920, 1080};
    const uint32_t instances = r->instances ? r->instances : m->instance_count;
    const uint32_t parts_each = (uint32_t)(count_placed(m).parts / m->instance_count) + 1;
    s->subject = subject_of(m, instances, r->size[0] ? r->size : usual_size, r->lod_error);
    for (cull_level level = 0; level < CULL_LEVEL_COUNT; level++) {
        const bench_case spec = {.name = cull_level_name(level),
                                 .description = "whole frames at this cull level",
                                 .run = run_level,
                                 .instances = instances,
                                 .bytes_each = SCENE_BYTES_EACH + VIEW_BYTES_A_PART * parts_each,
                                 .charted = true,
                                 .subject = &s->subject,
                                 .level = level};
        if (!r->by_name || r->levels[level]) {
            add_trial(s, g, &spec);
        }
    }
}

void plan_session(const gpu *g, const model *input, session *s)
{
    const bench_request *request = s->request;
    const uint32_t usual_frames = is_software(g) ? LEAST_FRAMES : GPU_FRAMES;
    s->frames = request->frames ? request->frames : usual_frames;
    s->device = g->handles->properties;
    if (input) {
        plan_levels(s, g, input);
        return;
    }
    for (size_t i = 0; i < case_count; i++) {
        if (!request->by_name || request->cases[i]) {
            plan_case(s, g, &cases[i]);
        }
    }
}
