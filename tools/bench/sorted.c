/* The cloud in one batch that is sorted back to front, against the same cull unsorted. */
#include "bench/case.h"
#include "bench/flat.h"
#include "cli/print.h"
#include "render/camera.h"
#include "render/gpu_model.h"

#include <math.h>

/* Just far enough for 100,000 of the full cloud. */
static const float FAR_PLANE = 257;

enum { SORTED, UNSORTED, WAYS };

typedef struct culler {
    wn_scene *scene;
    wn_view *view;
    wn_camera camera;
} culler;

static bool record_cull(VkCommandBuffer cmd, void *user)
{
    const culler *c = user;
    TRY(wn_view_set_camera(c->view, &c->camera));
    TRY(wn_cmd_update_scene(cmd, c->scene));
    return wn_cmd_cull(cmd, &c->view, 1, WN_PHASE_ALL) == WN_OK;
}

/* The camera is at zero, and a rock's centre at its origin. */
static double distance_of(const model *m, uint32_t entry)
{
    const float(*rows)[4] = m->instances[wn_list_entry_decode(entry).index].transform.rows;
    return hypotf(hypotf(rows[0][3], rows[1][3]), rows[2][3]);
}

/* A fast wrong answer must not count. */
static bool check_order(const gpu *g, const model *m, const wn_view *view, uint32_t count)
{
    const wn_range *range = wn_view_ranges(view, 0, WN_PHASE_ALL, NULL);
    VkCommandBuffer cmd;
    wn_readback *list;
    TRY(wn_device_begin_frame(g->device, &cmd));
    TRY(wn_cmd_read_back(cmd, g->handles->context, range->list, &list));
    bool ok = wn_device_submit(g->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK &&
              wn_device_wait(g->device) == WN_OK;
    const uint32_t *entries = wn_readback_data(list);
    for (uint32_t i = 1; ok && i < count; i++) {
        ok = (entries[i] != entries[i - 1] &&
              distance_of(m, entries[i]) <= distance_of(m, entries[i - 1]) * (1 + 1e-6)) ||
             complain("entry %u of the sorted list is out of order", i);
    }
    wn_readback_destroy(list);
    return ok;
}

static bool measure(const gpu *g, const model *m, race_rules rules, culler ways[WAYS],
                    bench_result *out)
{
    const wn_order order = WN_ORDER_BACK_TO_FRONT;
    contender contenders[WAYS];
    for (uint32_t way = 0; way < WAYS; way++) {
        const wn_view_desc desc = {.batch_orders = &order, .batch_order_count = way == SORTED};
        TRY(wn_view_create(ways[way].scene, &desc, &ways[way].view));
        contenders[way] = (contender){.record = record_cull, .user = &ways[way]};
    }
    if (!race(g, rules, contenders, WAYS)) {
        return false;
    }
    wn_view_stats sorted;
    wn_view_stats unsorted;
    TRY(wn_view_get_stats(ways[SORTED].view, &sorted));
    TRY(wn_view_get_stats(ways[UNSORTED].view, &unsorted));
    if (sorted.dropped > 0 || sorted.vertices != unsorted.vertices) {
        return complain("the sorted view does not draw what the unsorted one does");
    }
    *out = result_of(&contenders[SORTED], &contenders[UNSORTED]);
    out->instances = sorted.instances;
    out->drawn = sorted.instances_drawn;
    out->commands = sorted.commands;
    return check_order(g, m, ways[SORTED].view, sorted.instances_drawn);
}

bool run_sorted(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    model m;
    failure why;
    if (!model_cloud(spec->instances, spec->meshes, &m, &why)) {
        return complain("%s", why.message);
    }
    model_camera from = m.cameras[0];
    from.z_far = FAR_PLANE;
    gpu_model resident = {0};
    bool ok = gpu_model_create(g->device, &m, &resident);
    const culler each = {resident.scene, .camera = camera_matrices(&from, FLAT_WIDTH, FLAT_HEIGHT)};
    culler ways[WAYS] = {each, each};
    ok = ok && measure(g, &m, rules, ways, out);
    for (uint32_t way = 0; way < WAYS; way++) {
        wn_view_destroy(ways[way].view);
    }
    gpu_model_destroy(&resident);
    model_free(&m);
    return ok;
}
