#include "view/stages.h"

#include "cli/gpu.h"

typedef struct findings {
    placed total;
    wn_view_stats in_frustum, drawn;
} findings;

static survivors drawn_by(const wn_view_stats *stats)
{
    return (survivors){.instances = stats->instances_drawn,
                       .triangles = stats->vertices / 3,
                       .draws = stats->commands};
}

static survivors only_counted(uint32_t count)
{
    return (survivors){.instances = count, .triangles = UNCOUNTED, .draws = UNCOUNTED};
}

static survivors in_scene(const findings *f)
{
    return (survivors){
        .instances = f->drawn.instances, .triangles = f->total.triangles, .draws = f->total.parts};
}

static survivors in_frustum(const findings *f)
{
    return drawn_by(&f->in_frustum);
}

static survivors early(const findings *f)
{
    return only_counted(f->drawn.instances_drawn - f->drawn.instances_late);
}

static survivors late(const findings *f)
{
    return only_counted(f->drawn.instances_late);
}

static survivors meshlets(const findings *f)
{
    return only_counted(f->drawn.meshlets_drawn);
}

static survivors drawn(const findings *f)
{
    return drawn_by(&f->drawn);
}

/* A stage is listed at its own cull level and those above. */
static const struct {
    const char *name;
    cull_level level;
    survivors (*count)(const findings *f);
} table[] = {
    {"in the scene", CULL_NONE, in_scene},
    {"in the frustum", CULL_FRUSTUM, in_frustum},
    {"occlusion, early", CULL_OCCLUSION, early},
    {"occlusion, late", CULL_OCCLUSION, late},
    {"drawn", CULL_NONE, drawn},
    {"their meshlets", CULL_MESHLETS, meshlets},
};

_Static_assert(COUNT_OF(table) <= MOST_STAGES, "every stage has a row");

bool stages_create(const renderer *r, stages *out)
{
    *out = (stages){.renderer = r, .total = count_placed(r->model)};
    return wn_view_create(r->resident.scene, NULL, &out->in_frustum) == WN_OK;
}

void stages_destroy(stages *s)
{
    wn_view_destroy(s->in_frustum);
}

/* False in the first frames at a cull level, when the rows are better left as they were. */
static bool gather(const stages *s, findings *out)
{
    const renderer *r = s->renderer;
    *out = (findings){.total = s->total};
    if (r->surfaces.direct) {
        return renderer_stats(r, &out->drawn);
    }
    const wn_view *in_frustum = r->settings.cull > CULL_FRUSTUM ? s->in_frustum : r->view;
    return wn_view_get_stats(r->view, &out->drawn) == WN_OK &&
           wn_view_get_stats(in_frustum, &out->in_frustum) == WN_OK &&
           out->in_frustum.frame == out->drawn.frame;
}

bool stages_count(VkCommandBuffer cmd, stages *s, const model_camera *camera)
{
    const renderer *r = s->renderer;
    if (r->settings.cull > CULL_FRUSTUM) {
        const wn_camera same = renderer_camera(r, camera);
        TRY(wn_view_set_camera(s->in_frustum, &same));
        TRY(wn_cmd_cull(cmd, &s->in_frustum, 1, WN_PHASE_ALL));
    }
    findings found;
    if (gather(s, &found)) {
        s->row_count = 0;
        for (size_t i = 0; i < COUNT_OF(table); i++) {
            if (table[i].level <= r->settings.cull) {
                s->rows[s->row_count] = table[i].count(&found);
                s->rows[s->row_count++].stage = table[i].name;
            }
        }
    }
    return true;
}
