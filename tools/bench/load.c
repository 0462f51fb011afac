/* From an array of instances to their first culled frame. */
#include "bench/swarm.h"

enum { LOADS = 5 };

typedef struct loader {
    swarm swarm;
    swarm_scene loaded;
} loader;

static bool make_array(VkCommandBuffer cmd, void *user)
{
    (void)cmd;
    loader *l = user;
    swarm_scene_destroy(&l->loaded);
    return swarm_scene_open(&l->swarm, &l->loaded);
}

static bool record_load(VkCommandBuffer cmd, void *user)
{
    loader *l = user;
    return swarm_scene_fill(&l->loaded, l->swarm.ids) && swarm_record_frame(cmd, &l->loaded);
}

/* So that each load allocates all its memory, as a first one does. */
static bool unload(void *user)
{
    loader *l = user;
    swarm_scene_destroy(&l->loaded);
    return let_memory_settle(l->swarm.gpu);
}

bool run_load(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    loader l = {0};
    contender steps[] = {{.record = make_array, .user = &l},
                         {.record = record_load, .inspect = unload, .user = &l}};
    const contender *load = &steps[1];
    rules.frames = LOADS;
    bool ok = swarm_create(g, spec->instances, &l.swarm) && race(g, rules, steps, COUNT_OF(steps));
    *out = result_of(load, &(contender){0});
    out->figures[0] = (figure){"total_ms", (load->cpu_us + load->gpu_us) / 1e3};
    ok = ok && swarm_scene_create(&l.swarm, NULL, &l.loaded) && swarm_check(&l.loaded, out);
    swarm_scene_destroy(&l.loaded);
    swarm_destroy(&l.swarm);
    return ok;
}
