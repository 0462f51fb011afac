/* The cases in which the cloud moves. A first contender plays the game's part, so that its time is
 * kept apart from Winnow's. */
#include "bench/drift_layout.h"
#include "bench/kernel.h"
#include "bench/swarm.h"
#include "cli/print.h"
#include "import/scenes/random.h"

#include <math.h>
#include <stdlib.h>

static const uint32_t drift_code[] =
#include "drift.comp.inc"
    ;

/* The fastest instances cross the world in this many frames. */
enum { CROSSING_FRAMES = 2000 };

/* Churn runs this many times the usual frames, so that the order has long to decay. */
enum { CHURN_LENGTH = 20 };

/* The GPU would be rendering while the game picks its instances, and would clock down if idle. */
enum { PICKS_A_READ = 500 };

typedef struct motion {
    swarm swarm;
    swarm_scene live, fresh;
    rng rng;

    /* What the CPU moves or replaces this frame: the first `picked` places of `shuffled`. */
    uint32_t picked;
    uint32_t *shuffled;
    wn_instance_id *ids;
    wn_transform *transforms;
    wn_instance_desc *newcomers;
    bool replaces, has_replaced;

    kernel drift;
    DriftPush push;
    wn_buffer *starts, *drifted;

    const contender *upkeep;
    double least_bytes, most_bytes; /* Of the timed frames. */
} motion;

static bool set_up_picks(motion *m)
{
    m->shuffled = calloc(m->swarm.count, sizeof *m->shuffled);
    m->ids = calloc(m->picked + 1, sizeof *m->ids);
    m->transforms = calloc(m->picked + 1, sizeof *m->transforms);
    m->newcomers = calloc(m->picked + 1, sizeof *m->newcomers);
    if (!m->shuffled || !m->ids || !m->transforms || !m->newcomers) {
        return complain("out of memory for %u instances", m->swarm.count);
    }
    for (uint32_t i = 0; i < m->swarm.count; i++) {
        m->shuffled[i] = i;
    }
    return true;
}

static bool upload_starts(motion *m)
{
    const swarm *s = &m->swarm;
    wn_transform *starts = malloc(s->count * sizeof *starts);
    if (!starts) {
        return complain("out of memory for %u instances", s->count);
    }
    for (uint32_t i = 0; i < s->count; i++) {
        starts[i] = s->instances[i].transform;
    }
    VkCommandBuffer cmd;
    bool ok = wn_device_begin_frame(s->gpu->device, &cmd) == WN_OK;
    if (ok) {
        ok = upload_new_buffer(cmd, s->gpu->handles->context, WN_BUFFER_RAW, starts,
                               s->count * sizeof *starts, &m->starts);
        ok = wn_device_submit(s->gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK && ok;
    }
    free(starts);
    return ok;
}

/* A removed instance's index is free only after an update, so its successor takes one more. */
static bool set_up_drift(motion *m)
{
    const wn_device_handles *handles = m->swarm.gpu->handles;
    const uint32_t indices = m->swarm.count + m->picked;
    const kernel_desc desc = {.code = WN_SPIRV(drift_code), .push_size = sizeof m->push};
    if (!kernel_create(handles->device, &desc, &m->drift) || !upload_starts(m)) {
        return false;
    }
    TRY(wn_buffer_create(handles->context,
                         &(wn_buffer_desc){.size = indices * sizeof(wn_transform)}, &m->drifted));
    m->push = (DriftPush){.starts = wn_buffer_span(m->starts).address,
                          .transforms = wn_buffer_span(m->drifted).address,
                          .start_count = m->swarm.count,
                          .count = indices,
                          .half_size = m->swarm.half_size};
    return true;
}

static void note_newcomers(motion *m)
{
    for (uint32_t i = 0; m->has_replaced && i < m->picked; i++) {
        m->swarm.ids[m->shuffled[i]] = m->ids[i];
    }
    m->has_replaced = false;
}

static bool play(VkCommandBuffer cmd, void *user)
{
    motion *m = user;
    swarm *s = &m->swarm;
    const float speed = 2 * s->half_size / CROSSING_FRAMES;
    note_newcomers(m);
    for (uint32_t i = 0; i < m->picked; i++) {
        const uint32_t other = i + random_below(&m->rng, s->count - i);
        const uint32_t chosen = m->shuffled[other];
        m->shuffled[other] = m->shuffled[i];
        m->shuffled[i] = chosen;
        for (int axis = 0; axis < 3; axis++) {
            s->instances[chosen].transform.rows[axis][3] += random_between(&m->rng, -speed, speed);
        }
    }
    for (uint32_t i = 0; i < m->picked; i++) {
        m->ids[i] = s->ids[m->shuffled[i]];
        if (m->replaces) {
            m->newcomers[i] = s->instances[m->shuffled[i]];
        } else {
            m->transforms[i] = s->instances[m->shuffled[i]].transform;
        }
    }
    if (m->drifted) {
        m->push.travelled += speed;
        kernel_dispatch(cmd, &m->drift, &m->push, (m->push.count - 1) / DRIFT_THREADS + 1);
    }
    if (m->upkeep->frame > 0) {
        const double bytes = (double)wn_context_buffer_bytes(s->gpu->handles->context);
        m->least_bytes = fmin(m->least_bytes, bytes);
        m->most_bytes = fmax(m->most_bytes, bytes);
    }
    return true;
}

static bool record_upkeep(VkCommandBuffer cmd, void *user)
{
    motion *m = user;
    wn_scene *scene = m->live.scene;
    if (m->replaces) {
        TRY(wn_scene_remove_instances(scene, m->ids, m->picked));
        TRY(wn_scene_add_instances(scene, m->newcomers, m->picked, m->ids));
        m->has_replaced = true;
    } else {
        TRY(wn_scene_move_instances(scene, m->ids, m->transforms, m->picked));
    }
    if (m->drifted) {
        const wn_transform_source all = {.transforms = m->push.transforms, .count = m->push.count};
        TRY(wn_scene_move_from_gpu(scene, &all));
    }
    return wn_cmd_update_scene(cmd, scene) == WN_OK;
}

/* Brings the swarm up to date with what the GPU made of it. */
static bool read_drift(motion *m)
{
    const swarm *s = &m->swarm;
    wn_device *device = s->gpu->device;
    VkCommandBuffer cmd;
    wn_readback *readback = NULL;
    TRY(wn_device_begin_frame(device, &cmd));
    bool ok = wn_cmd_read_back(cmd, s->gpu->handles->context, wn_buffer_span(m->drifted),
                               &readback) == WN_OK;
    ok = wn_device_submit(device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK && ok &&
         wn_device_wait(device) == WN_OK;
    const wn_transform *drifted = ok ? wn_readback_data(readback) : NULL;
    note_newcomers(m);
    for (uint32_t i = 0; drifted && i < s->count; i++) {
        s->instances[i].transform = drifted[wn_instance_index(s->ids[i])];
    }
    wn_readback_destroy(readback);
    return ok;
}

static bool measure(motion *m, race_rules rules, bench_result *out)
{
    enum { GAME, UPKEEP, CULL, FRESH_CULL, CONTENDERS };
    contender c[CONTENDERS] = {
        [GAME] = {.record = play, .user = m, .extra_reads = m->picked / PICKS_A_READ},
        [UPKEEP] = {.record = record_upkeep, .user = m},
        [CULL] = {.record = swarm_record_cull, .user = &m->live},
        [FRESH_CULL] = {.record = swarm_record_frame, .user = &m->fresh}};
    m->upkeep = &c[UPKEEP];
    if (!race(m->swarm.gpu, rules, c, CONTENDERS)) {
        return false;
    }
    *out = result_of(&c[UPKEEP], &(contender){0});
    const figure figures[] = {{"worst_gpu_us", c[UPKEEP].worst_gpu_us},
                              {"worst_cpu_us", c[UPKEEP].worst_cpu_us},
                              {"cull_us", c[CULL].gpu_us},
                              {"worst_cull_us", c[CULL].worst_gpu_us},
                              {"fresh_cull_us", c[FRESH_CULL].gpu_us},
                              {"least_mib", m->least_bytes / 0x1p20},
                              {"most_mib", m->most_bytes / 0x1p20}};
    _Static_assert(COUNT_OF(figures) <= MOST_FIGURES, "raise MOST_FIGURES");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        out->figures[i] = figures[i];
    }
    return (!m->drifted || read_drift(m)) && swarm_check(&m->live, out);
}

static bool run(const gpu *g, const bench_case *spec, race_rules rules, motion m, bool drifts,
                bench_result *out)
{
    m.least_bytes = INFINITY;
    bool ok = swarm_create(g, spec->instances, &m.swarm) && set_up_picks(&m) &&
              (!drifts || set_up_drift(&m)) && let_memory_settle(g) &&
              swarm_scene_create(&m.swarm, NULL, &m.fresh) &&
              swarm_scene_create(&m.swarm, m.swarm.ids, &m.live) && measure(&m, rules, out);

    ok = wn_device_wait(g->device) == WN_OK && ok;
    swarm_scene_destroy(&m.live);
    swarm_scene_destroy(&m.fresh);
    kernel_destroy(&m.drift);
    wn_buffer_destroy(m.starts);
    wn_buffer_destroy(m.drifted);
    free(m.shuffled);
    free(m.ids);
    free(m.transforms);
    free(m.newcomers);
    swarm_destroy(&m.swarm);
    return ok;
}

bool run_cpu_moves(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    const uint32_t moved = (uint32_t)(100000ULL * spec->instances >> 20);
    return run(g, spec, rules, (motion){.picked = moved}, false, out);
}

bool run_gpu_moves(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, rules, (motion){0}, true, out);
}

bool run_churn(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    rules.frames = (rules.frames - 1) * CHURN_LENGTH;
    return run(g, spec, rules, (motion){.picked = spec->instances / 100, .replaces = true}, true,
               out);
}
