/* The cloud cases: one frustum cull, against the flat baseline. */
#include "bench/case.h"
#include "bench/flat.h"
#include "bench/race.h"
#include "cli/print.h"
#include "render/camera.h"
#include "render/gpu_model.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080, PROFILED_FRAMES = 21 };

typedef struct culler {
    wn_scene *scene;
    wn_view *view;
    wn_camera camera;

    /* The latest pass times, in a ring. */
    double cull_us[PROFILED_FRAMES], group_us[PROFILED_FRAMES];
    uint32_t profiled;
} culler;

typedef struct cloud {
    gpu_model resident;
    culler plain, timed;
    flat baseline;
} cloud;

/* All that an engine calls in a frame. */
static bool record_cull(VkCommandBuffer cmd, void *user)
{
    culler *c = user;
    TRY(wn_view_set_camera(c->view, &c->camera));
    TRY(wn_cmd_update_scene(cmd, c->scene));
    TRY(wn_cmd_cull(cmd, &c->view, 1, WN_PHASE_ALL));
    return true;
}

static bool record_profiled_cull(VkCommandBuffer cmd, void *user)
{
    culler *c = user;
    wn_view_stats stats;
    if (wn_view_get_stats(c->view, &stats) == WN_OK) {
        c->cull_us[c->profiled % PROFILED_FRAMES] = stats.cull_us;
        c->group_us[c->profiled++ % PROFILED_FRAMES] = stats.group_us;
    }
    return record_cull(cmd, c);
}

static bool set_up(const gpu *g, const bench_case *spec, const model *m, cloud *c)
{
    model_camera camera = m->cameras[0];
    camera.z_far = spec->no_far_plane ? INFINITY : camera.z_far;
    if (!flat_create(g, m, &c->baseline) || !gpu_model_create(g->device, m, &c->resident)) {
        return false;
    }
    flat_set_camera(&c->baseline, &camera, WIDTH, HEIGHT);
    wn_scene *scene = c->resident.scene;
    c->plain = c->timed =
        (culler){.scene = scene, .camera = camera_matrices(&camera, WIDTH, HEIGHT)};
    TRY(wn_scene_set_origin(scene, camera.position));
    TRY(wn_view_create(scene, NULL, &c->plain.view));
    TRY(wn_view_create(scene, &(wn_view_desc){.time_passes = true}, &c->timed.view));
    return true;
}

static bool measure(const gpu *g, uint32_t frames, cloud *c, bench_result *out)
{
    contender contenders[] = {{.record = record_cull, .user = &c->plain},
                              {.record = flat_record, .user = &c->baseline},
                              {.record = record_profiled_cull, .user = &c->timed}};
    uint32_t expected;
    if (!race(g, frames, contenders, COUNT_OF(contenders)) ||
        !flat_survivors(&c->baseline, &expected)) {
        return false;
    }
    wn_view_stats stats;
    TRY(wn_view_get_stats(c->plain.view, &stats));
    /* The two round differently at the frustum's edge, but a fast wrong answer must not count. */
    if (stats.dropped > 0 ||
        llabs((int64_t)stats.instances_drawn - expected) > expected / 500 + 2) {
        return complain("the cull kept %u instances and dropped %u, but the baseline kept %u",
                        stats.instances_drawn, stats.dropped, expected);
    }
    const uint32_t profiled =
        c->timed.profiled < PROFILED_FRAMES ? c->timed.profiled : PROFILED_FRAMES;
    *out = (bench_result){.instances = stats.instances,
                          .drawn = stats.instances_drawn,
                          .commands = stats.commands,
                          .gpu_us = contenders[0].gpu_us,
                          .cpu_us = contenders[0].cpu_us,
                          .baseline_us = contenders[1].gpu_us,
                          .cull_us = median(c->timed.cull_us, profiled),
                          .group_us = median(c->timed.group_us, profiled)};
    return true;
}

bool run_cloud(const gpu *g, const bench_case *spec, uint32_t frames, bench_result *out)
{
    model m;
    failure why;
    if (!model_cloud(spec->instances, spec->meshes, &m, &why)) {
        return complain("%s", why.message);
    }
    cloud c = {0};
    bool ok = set_up(g, spec, &m, &c);
    model_free(&m);
    ok = ok && measure(g, frames, &c, out);

    ok = wn_device_wait(g->device) == WN_OK && ok;
    wn_view_destroy(c.plain.view);
    wn_view_destroy(c.timed.view);
    gpu_model_destroy(&c.resident);
    flat_destroy(&c.baseline);
    return ok;
}
