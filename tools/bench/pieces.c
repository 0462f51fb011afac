/* Culling inside meshes alone: a field of dense statues, all in the frustum and at their finest. */
#include "bench/case.h"
#include "bench/flat_pieces.h"
#include "cli/baked.h"
#include "cli/input.h"
#include "cli/print.h"
#include "render/camera.h"
#include "render/gpu_model.h"

#include <stdlib.h>

enum { MESHLETS_EACH = 1 << 12, TRIANGLES_EACH = 1 << 18 };

typedef struct field {
    gpu_model resident; /* For its buffers. */
    wn_scene *scene;
    wn_view *view;
    wn_camera camera;
    flat_pieces baseline;
} field;

static bool record_cull(VkCommandBuffer cmd, void *user)
{
    field *f = user;
    TRY(wn_view_set_camera(f->view, &f->camera));
    TRY(wn_cmd_update_scene(cmd, f->scene));
    return wn_cmd_cull(cmd, &f->view, 1, WN_PHASE_ALL) == WN_OK;
}

/* As much of the statue as the case is named for. The triangles come without their meshlets, so
 * that no cone spares the triangle test any of them. */
static bool cut_statue(const model *m, const field *f, wn_grain grain, wn_part *part,
                       wn_part_detail *detail)
{
    const wn_asset_contents *file = wn_asset_get_contents(m->baked);
    const wn_loaded_asset *loaded = f->resident.baked;
    const wn_asset_part *whole = file->parts;
    if (whole->meshlet_count < MESHLETS_EACH || whole->index_size != 4) {
        return complain("the statue has only %u meshlets", whole->meshlet_count);
    }
    *detail = (wn_part_detail){.positions = wn_buffer_span(loaded->vertices).address,
                               .position_stride = file->vertex_stride};
    *part =
        (wn_part){.indices = {wn_buffer_span(loaded->indices_32).buffer, 0, VK_INDEX_TYPE_UINT32},
                  .count = 3 * TRIANGLES_EACH,
                  .first = whole->first_index,
                  .base_vertex = (int32_t)whole->base_vertex,
                  .detail = detail};
    if (grain == WN_GRAIN_MESHLETS) {
        detail->meshlets = &file->meshlets[whole->first_meshlet];
        detail->meshlet_count = MESHLETS_EACH;
        const wn_meshlet *last = &detail->meshlets[MESHLETS_EACH - 1];
        part->count = last->first_index + 3U * last->triangle_count - part->first;
    }
    return true;
}

static bool set_up(const gpu *g, const model *m, wn_grain grain, field *f)
{
    wn_part part;
    wn_part_detail detail;
    if (!gpu_model_create(g->device, m, &f->resident) || !cut_statue(m, f, grain, &part, &detail)) {
        return false;
    }
    const wn_lod lod = {.parts = &part, .part_count = 1};
    wn_instance_desc instance = {0};
    TRY(wn_scene_create(g->handles->context, NULL, &f->scene));
    TRY(wn_scene_add_mesh(
        f->scene,
        &(wn_mesh_desc){
            .bounds = m->meshes->bounds, .radius = m->meshes->radius, .lods = &lod, .lod_count = 1},
        &instance.mesh));
    for (uint32_t i = 0; i < m->instance_count; i++) {
        instance.transform = m->instances[i].transform;
        TRY(wn_scene_add_instances(f->scene, &instance, 1, NULL));
    }
    TRY(wn_scene_set_origin(f->scene, m->cameras->position));
    TRY(wn_view_create(f->scene, &(wn_view_desc){.grain = grain}, &f->view));
    f->camera = camera_matrices(m->cameras, FLAT_WIDTH, FLAT_HEIGHT);
    f->camera.samples = 1;
    return flat_pieces_create(g, m, &part, wn_buffer_span(f->resident.baked->indices_32).address,
                              &f->baseline);
}

/* A fast wrong answer must not count. The baseline keeps the triangles that lie beside the one
 * sample in their box, which is over half of them, and is careless of rounding. */
static bool check_survivors(const field *f, wn_grain grain, const wn_view_stats *stats)
{
    uint32_t expected;
    if (!flat_survivors(&f->baseline.instances, &expected)) {
        return false;
    }
    const bool meshlets = grain == WN_GRAIN_MESHLETS;
    const double kept = meshlets ? stats->meshlets_drawn : (double)stats->vertices / 3;
    const double ratio = kept / expected;
    const bool agree = meshlets ? ratio > 0.99 && ratio < 1.01 : ratio > 0.25 && ratio < 2;
    return (agree && stats->fallbacks == 0 && stats->instances_drawn == stats->instances) ||
           complain("the cull kept %.0f pieces of %u instances with %u fallbacks, but the baseline "
                    "kept %u",
                    kept, stats->instances_drawn, stats->fallbacks, expected);
}

static bool measure(const gpu *g, race_rules rules, wn_grain grain, field *f, bench_result *out)
{
    contender contenders[] = {{.record = record_cull, .user = f},
                              {.record = flat_pieces_record, .user = &f->baseline}};
    wn_view_stats stats;
    if (!let_room_grow(g, f->view, contenders) ||
        !race(g, rules, contenders, COUNT_OF(contenders))) {
        return false;
    }
    TRY(wn_view_get_stats(f->view, &stats));
    *out = result_of(&contenders[0], &contenders[1]);
    out->instances = stats.instances;
    out->drawn = stats.instances_drawn;
    out->commands = stats.commands;
    out->triangles = stats.vertices / 3;
    return check_survivors(f, grain, &stats);
}

static bool run(const gpu *g, const bench_case *spec, wn_grain grain, race_rules rules,
                bench_result *out)
{
    model m;
    failure why;
    field f = {0};
    bool ok = (model_statue_field(spec->instances, &m, &why) && bake_in_place(&m, false, &why)) ||
              complain("%s", why.message);
    ok = ok && set_up(g, &m, grain, &f) && measure(g, rules, grain, &f, out);
    ok = wn_device_wait(g->device) == WN_OK && ok;
    flat_pieces_destroy(&f.baseline);
    wn_view_destroy(f.view);
    wn_scene_destroy(f.scene);
    gpu_model_destroy(&f.resident);
    close_input(&m);
    return ok;
}

bool run_meshlets(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, WN_GRAIN_MESHLETS, rules, out);
}

bool run_triangles(const gpu *g, const bench_case *spec, race_rules rules, bench_result *out)
{
    return run(g, spec, WN_GRAIN_TRIANGLES, rules, out);
}
