/* A camera and four shadow cascades over the city: in one call, against a call for each. */
#include "bench/case.h"
#include "bench/city.h"
#include "bench/race.h"
#include "cli/print.h"
#include "render/cascades.h"
#include "render/gpu_model.h"

enum { VIEWS = 1 + CASCADE_COUNT };

typedef struct frame_views {
    wn_scene *scene;
    ball extent;
    double reach;
    wn_view *views[VIEWS];
    uint32_t views_a_call;
} frame_views;

static bool record_culls(VkCommandBuffer cmd, void *user)
{
    const frame_views *f = user;
    const model_camera from = street_camera(0, 0);
    wn_camera cameras[VIEWS] = {camera_matrices(&from, CITY_WIDTH, CITY_HEIGHT)};
    fit_cascades(&from, &cameras[0], &f->extent, f->reach, &cameras[1]);
    for (uint32_t i = 0; i < VIEWS; i++) {
        TRY(wn_view_set_camera(f->views[i], &cameras[i]));
    }
    TRY(wn_scene_set_origin(f->scene, from.position));
    TRY(wn_cmd_update_scene(cmd, f->scene));
    for (uint32_t i = 0; i < VIEWS; i += f->views_a_call) {
        TRY(wn_cmd_cull(cmd, &f->views[i], f->views_a_call, WN_PHASE_ALL));
    }
    return true;
}

static bool compare(const frame_views ways[2], bench_result *out)
{
    for (uint32_t i = 0; i < VIEWS; i++) {
        wn_view_stats together;
        wn_view_stats apart;
        TRY(wn_view_get_stats(ways[0].views[i], &together));
        TRY(wn_view_get_stats(ways[1].views[i], &apart));
        if (together.instances_drawn != apart.instances_drawn || together.dropped > 0) {
            return complain("view %u kept %u instances in one call, but %u alone", i,
                            together.instances_drawn, apart.instances_drawn);
        }
        out->instances = together.instances;
        out->drawn += together.instances_drawn;
        out->commands += together.commands;
    }
    return true;
}

static bool measure(const gpu *g, race_rules rules, frame_views ways[2], bench_result *out)
{
    contender contenders[2];
    for (uint32_t way = 0; way < 2; way++) {
        contenders[way] = (contender){.record = record_culls, .user = &ways[way]};
        for (uint32_t i = 0; i < VIEWS; i++) {
            TRY(wn_view_create(ways[way].scene, &(wn_view_desc){.shadow = i > 0},
                               &ways[way].views[i]));
        }
    }
    const bool ok = race(g, rules, contenders, 2);
    *out = result_of(&contenders[0], &contenders[1]);
    return ok && compare(ways, out);
}

bool run_views(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    model m;
    if (!load_city(spec->instances, &m)) {
        return false;
    }
    gpu_model resident = {0};
    bool ok = gpu_model_create(g->device, &m, &resident);
    frame_views ways[2] = {{.scene = resident.scene, .extent = ball_around(&m)}};
    ways[0].reach = shadow_reach(&m, &ways[0].extent);
    ways[1] = ways[0];
    ways[0].views_a_call = VIEWS;
    ways[1].views_a_call = 1;
    ok = ok && measure(g, rules, ways, out);
    for (uint32_t i = 0; i < 2 * VIEWS; i++) {
        wn_view_destroy(ways[i / VIEWS].views[i % VIEWS]);
    }
    gpu_model_destroy(&resident);
    model_free(&m);
    return ok;
}
