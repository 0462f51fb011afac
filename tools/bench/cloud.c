/* The cloud cases, against the flat baseline: a frustum cull, a pyramid, or both phases. */
#include "bench/case.h"
#include "bench/city.h"
#include "bench/flat.h"
#include "bench/race.h"
#include "cli/print.h"
#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

enum { PROFILED_FRAMES = 21, CITY_FOR_DEPTH = 50000 };

typedef enum work { CULL, PYRAMID, FRAME } work;

typedef struct culler {
    work work;
    wn_scene *scene;
    wn_view *view;
    wn_camera camera;
    wn_depth depth;

    /* The latest pass times, in a ring. */
    double cull_us[PROFILED_FRAMES], group_us[PROFILED_FRAMES];
    uint32_t profiled;
} culler;

typedef struct cloud {
    gpu_model resident;
    wn_target *depth;
    culler plain, timed;
    flat baseline;
} cloud;

/* All that an engine calls in a frame, but for the drawing. */
static bool record_work(VkCommandBuffer cmd, void *user)
{
    culler *c = user;
    TRY(wn_view_set_camera(c->view, &c->camera));
    TRY(wn_cmd_update_scene(cmd, c->scene));
    if (c->work != PYRAMID) {
        TRY(wn_cmd_cull(cmd, &c->view, 1, c->work == CULL ? WN_PHASE_ALL : WN_PHASE_EARLY));
    }
    if (c->work != CULL) {
        TRY(wn_cmd_build_pyramids(cmd, &c->view, 1, &c->depth));
    }
    if (c->work == FRAME) {
        TRY(wn_cmd_cull(cmd, &c->view, 1, WN_PHASE_LATE));
    }
    return true;
}

static bool record_profiled_work(VkCommandBuffer cmd, void *user)
{
    culler *c = user;
    wn_view_stats stats;
    if (wn_view_get_stats(c->view, &stats) == WN_OK) {
        c->cull_us[c->profiled % PROFILED_FRAMES] = stats.cull_us;
        c->group_us[c->profiled++ % PROFILED_FRAMES] = stats.group_us;
    }
    return record_work(cmd, c);
}

static bool create_empty_depth(const gpu *g, wn_target **out)
{
    const wn_target_desc desc = {
        .width = FLAT_WIDTH, .height = FLAT_HEIGHT, .depth_format = VK_FORMAT_D32_SFLOAT};
    VkCommandBuffer cmd;
    TRY(wn_target_create(g->handles->context, &desc, out));
    TRY(wn_device_begin_frame(g->device, &cmd));
    TRY(wn_cmd_begin_target(cmd, *out, &(wn_clear){.depth = 0}));
    TRY(wn_cmd_end_target(cmd, *out));
    return wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK;
}

/* A GPU may keep an image that was only cleared compressed, which would flatter a pyramid. */
static bool create_city_depth(const gpu *g, wn_target **out)
{
    model m;
    if (!load_city(CITY_FOR_DEPTH, &m)) {
        return false;
    }
    const ball extent = ball_around(&m);
    const render_settings settings = {
        .size = {FLAT_WIDTH, FLAT_HEIGHT}, .samples = 1, .cull = CULL_FRUSTUM, .lod_error = 1};
    const model_camera camera = street_camera(0, 0);
    renderer r;
    VkCommandBuffer cmd;
    const bool ok = renderer_create(g->device, &m, &extent, &settings, &r) &&
                    wn_device_begin_frame(g->device, &cmd) == WN_OK &&
                    renderer_draw(cmd, &r, &camera) &&
                    wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK;
    *out = r.target;
    r.target = NULL;
    renderer_destroy(&r);
    model_free(&m);
    return ok;
}

static bool set_up(const gpu *g, const bench_case *spec, work w, const model *m, cloud *c)
{
    model_camera camera = m->cameras[0];
    camera.z_far = spec->no_far_plane ? INFINITY : camera.z_far;
    if (!(w == PYRAMID ? create_city_depth : create_empty_depth)(g, &c->depth)) {
        return false;
    }
    VkImageView depth = wn_target_get_handles(c->depth)->depth.view;
    if (!flat_create(g, m, depth, &c->baseline) || !gpu_model_create(g->device, m, &c->resident)) {
        return false;
    }
    flat_set_camera(&c->baseline, &camera);
    wn_scene *scene = c->resident.scene;
    c->plain = (culler){.work = w,
                        .scene = scene,
                        .camera = camera_matrices(&camera, FLAT_WIDTH, FLAT_HEIGHT),
                        .depth = {.view = depth, .format = VK_FORMAT_D32_SFLOAT}};
    c->plain.camera.depth_test = VK_COMPARE_OP_GREATER;
    c->timed = c->plain;
    wn_view_desc view = {.occlusion = w != CULL};
    TRY(wn_scene_set_origin(scene, camera.position));
    TRY(wn_view_create(scene, &view, &c->plain.view));
    view.time_passes = true;
    return wn_view_create(scene, &view, &c->timed.view) == WN_OK;
}

static bool count_survivors(cloud *c, bench_result *out)
{
    uint32_t expected;
    wn_view_stats stats;
    if (!flat_survivors(&c->baseline, &expected)) {
        return false;
    }
    TRY(wn_view_get_stats(c->plain.view, &stats));
    /* They differ at the frustum's edge, more so as occlusion tests boxes, but a fast wrong answer
     * must not count. */
    const uint32_t tolerance = expected / (c->plain.work == FRAME ? 50 : 500) + 2;
    if (stats.dropped > 0 || llabs((int64_t)stats.instances_drawn - expected) > tolerance) {
        return complain("the cull kept %u instances and dropped %u, but the baseline kept %u",
                        stats.instances_drawn, stats.dropped, expected);
    }
    const uint32_t profiled =
        c->timed.profiled < PROFILED_FRAMES ? c->timed.profiled : PROFILED_FRAMES;
    out->instances = stats.instances;
    out->drawn = stats.instances_drawn;
    out->commands = stats.commands;
    out->cull_us = median(c->timed.cull_us, profiled);
    out->group_us = median(c->timed.group_us, profiled);
    out->passes[0] = (pass_time){"cull", out->cull_us};
    out->passes[1] = (pass_time){"group", out->group_us};
    return true;
}

static bool measure(const gpu *g, race_rules rules, cloud *c, bench_result *out)
{
    bool (*const baselines[])(VkCommandBuffer, void *) = {
        [CULL] = flat_record_cull, [PYRAMID] = flat_record_pyramid, [FRAME] = flat_record_frame};
    const bool culls = c->plain.work != PYRAMID;
    contender contenders[] = {
        {.record = record_work, .user = &c->plain, .warm = !culls},
        {.record = baselines[c->plain.work], .user = &c->baseline, .warm = !culls},
        {.record = record_profiled_work, .user = &c->timed}};
    if (!race(g, rules, contenders, culls ? 3 : 2)) {
        return false;
    }
    *out = result_of(&contenders[0], &contenders[1]);
    return !culls || count_survivors(c, out);
}

/* Of the scene and one view: what destroying them gives back. */
static bool weigh(const gpu *g, cloud *c, bench_result *out)
{
    wn_context *context = g->handles->context;
    wn_view_destroy(c->timed.view);
    c->timed.view = NULL;
    bool ok = let_memory_settle(g);
    const VkDeviceSize with = wn_context_buffer_bytes(context);
    wn_view_destroy(c->plain.view);
    wn_scene_destroy(c->resident.scene);
    c->plain.view = NULL;
    c->resident.scene = NULL;
    ok = ok && let_memory_settle(g);
    const double bytes = (double)(with - wn_context_buffer_bytes(context));
    out->figures[0] = (figure){"bytes_each", bytes / out->instances};
    return ok;
}

static bool run(const gpu *g, const bench_case *spec, work w, race_rules rules, bench_result *out)
{
    model m;
    failure why;
    if (!model_cloud(spec->instances, spec->meshes, &m, &why)) {
        return complain("%s", why.message);
    }
    cloud c = {0};
    bool ok = (!spec->reshape || spec->reshape(&m)) && set_up(g, spec, w, &m, &c);
    model_free(&m);
    ok = ok && measure(g, rules, &c, out) && (!spec->weighed || weigh(g, &c, out));

    ok = wn_device_wait(g->device) == WN_OK && ok;
    wn_view_destroy(c.plain.view);
    wn_view_destroy(c.timed.view);
    gpu_model_destroy(&c.resident);
    flat_destroy(&c.baseline);
    wn_target_destroy(c.depth);
    return ok;
}

bool run_cloud(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, CULL, rules, out);
}

bool run_pyramid(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, PYRAMID, rules, out);
}

bool run_cloud_frame(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, FRAME, rules, out);
}
