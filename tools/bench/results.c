/* A session as JSON. A NULL value leaves its key out. */
#include "bench/compare.h"

#include <stdlib.h>
#include <string.h>

static json_t *time_if_any(double us)
{
    return us > 0 ? json_real(us) : NULL;
}

static json_t *count_if_any(uint64_t count)
{
    return count > 0 ? json_integer((json_int_t)count) : NULL;
}

/* Rounded as it was typed, so that it is equal to itself once printed and read again. */
static json_t *amount_to_json(float amount)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%g", (double)amount);
    return json_real(strtod(text, NULL));
}

/* A path need not be UTF-8, as JSON must. */
static json_t *path_to_json(const char *path)
{
    json_t *text = json_string(path);
    char *ascii = text ? NULL : strdup(path);
    if (ascii) {
        for (char *c = ascii; *c; c++) {
            *c = (char)(*c & 0x80 ? '?' : *c);
        }
        text = json_string(ascii);
    }
    free(ascii);
    return text;
}

static json_t *passes_to_json(const pass_time *passes)
{
    json_t *object = passes[0].name ? json_object() : NULL;
    for (uint32_t i = 0; i < MOST_PASSES && passes[i].name; i++) {
        (void)json_object_set_new(object, passes[i].name, json_real(passes[i].us));
    }
    return object;
}

static json_t *figures_to_json(const figure *figures)
{
    json_t *object = figures[0].name ? json_object() : NULL;
    for (uint32_t i = 0; i < MOST_FIGURES && figures[i].name; i++) {
        (void)json_object_set_new(object, figures[i].name, json_real(figures[i].value));
    }
    return object;
}

static json_t *smaller_to_json(const trial *t)
{
    json_t *list = t->smaller_count > 0 ? json_array() : NULL;
    for (const bench_result *r = t->smaller; r < t->smaller + t->smaller_count; r++) {
        (void)json_array_append_new(list,
                                    json_pack("{sI sf sf}", "instances", (json_int_t)r->instances,
                                              "gpu_us", r->gpu_us, "baseline_us", r->baseline_us));
    }
    return list;
}

static json_t *trial_to_json(const trial *t)
{
    const bench_result *r = &t->result;
    const bool has_triangles = t->spec.subject || r->triangles > 0;
    const bool compared = t->gpu_change.before_us > 0;
    /* clang-format off */
    return json_pack("{ss sI sI sI sf sf sf sf sf so* so* so* so* so* so* so* so* so* so* so* so*}",
        "name", t->name,
        "instances", (json_int_t)r->instances,
        "drawn", (json_int_t)r->drawn,
        "commands", (json_int_t)r->commands,
        "gpu_us", r->gpu_us,
        "spread_us", r->spread_us,
        "baseline_us", r->baseline_us,
        "cpu_us", r->cpu_us,
        "cpu_spread_us", r->cpu_spread_us,
        "baseline_cpu_us", time_if_any(r->baseline_cpu_us),
        "cull_us", time_if_any(r->cull_us),
        "group_us", time_if_any(r->group_us),
        "passes", passes_to_json(r->passes),
        "baseline_triangles", r->baseline_triangles ? json_integer((json_int_t)r->baseline_triangles) : NULL,
        "figures", figures_to_json(r->figures),
        "triangles_drawn", has_triangles ? json_integer((json_int_t)r->triangles) : NULL,
        "pixel_owners", count_if_any(r->pixel_owners),
        "resized", t->resized ? json_true() : NULL,
        "smaller", smaller_to_json(t),
        "before_us", time_if_any(t->gpu_change.before_us),
        "regressed", compared ? json_boolean(has_regressed(t)) : NULL);
    /* clang-format on */
}

json_t *session_settings(const session *s)
{
    const bench_request *r = s->request;
    const uint32_t *size = s->subject.size;
    /* clang-format off */
    return json_pack("{ss so? so? so? so? so? si sb sb}",
        "device", s->device.deviceName,
        "input", r->input ? path_to_json(r->input) : NULL,
        "size", r->input ? json_sprintf("%ux%u", size[0], size[1]) : NULL,
        "lod_error", r->input ? amount_to_json(r->lod_error) : NULL,
        "instances", count_if_any(r->instances),
        "meshes", count_if_any(r->meshes),
        "frames", (int)s->frames,
        "warm", r->warm,
        "validate", r->gpu.validate);
    /* clang-format on */
}

json_t *session_to_json(const session *s)
{
    json_t *ran = json_array();
    json_t *skipped = json_array();
    bool whole = true;
    for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        json_t *row = is_skipped(t) ? json_pack("{ss ss}", "name", t->name, "reason", t->skipped)
                                    : trial_to_json(t);
        whole &= json_array_append_new(is_skipped(t) ? skipped : ran, row) == 0;
    }
    json_t *results =
        json_pack("{sf ss* so so}", "bandwidth_gb_s", s->gigabytes_a_second, "baseline",
                  s->baseline ? s->baseline->name : NULL, "cases", ran, "skipped", skipped);
    json_t *all = session_settings(s);
    if (json_object_update_new(all, results) != 0 || !whole) {
        json_decref(all);
        return NULL;
    }
    return all;
}
