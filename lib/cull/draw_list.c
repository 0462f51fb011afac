#include "cull/draw_list.h"

#include <stdlib.h>

#define ORDER_BY(field)                                                                            \
    if (a->field != b->field) {                                                                    \
        return (uint64_t)a->field < (uint64_t)b->field ? -1 : 1;                                   \
    }

static int compare_pipelines(const wn_listed_draw *a, const wn_listed_draw *b)
{
    ORDER_BY(batch)
    ORDER_BY(late_only)
    ORDER_BY(facing)
    return 0;
}

static int compare_state(const wn_listed_draw *a, const wn_listed_draw *b)
{
    ORDER_BY(grain)
    ORDER_BY(loses_back_faces)
    ORDER_BY(part->draw.indices.buffer)
    ORDER_BY(part->draw.indices.type)
    ORDER_BY(pieces->draw.indices.buffer)
    ORDER_BY(pieces->draw.indices.type)
    return compare_pipelines(a, b);
}

bool wn_same_state(const wn_listed_draw *a, const wn_listed_draw *b)
{
    return compare_state(a, b) == 0;
}

static int by_state(const void *left, const void *right)
{
    const wn_listed_draw *a = left;
    const wn_listed_draw *b = right;
    const int order = compare_state(a, b);
    return order != 0 ? order : (a->part > b->part) - (a->part < b->part);
}

static int by_leader(const void *left, const void *right)
{
    const wn_listed_draw *a = left;
    const wn_listed_draw *b = right;
    const int order = compare_pipelines(a, b);
    if (order != 0) {
        return order;
    }
    ORDER_BY(leader)
    ORDER_BY(mesh) /* Before the part, which a mesh shares with its guises. */
    ORDER_BY(part)
    ORDER_BY(mirrored)
    return 0;
}

/* Buffer handles differ from run to run, so they may group the draws but not order the groups. */
static void sort_draws(wn_listed_draw *draws, uint32_t count)
{
    qsort(draws, count, sizeof *draws, by_state);
    for (uint32_t i = 0; i < count; i++) {
        const bool follows = i > 0 && wn_same_state(&draws[i - 1], &draws[i]);
        draws[i].leader = follows ? draws[i - 1].leader : draws[i].part;
    }
    qsort(draws, count, sizeof *draws, by_leader);
}

/* The view's own if the part has what that takes, or else the nearest that it has. */
static wn_grain grain_for(wn_grain wanted, const wn_scene_part *part)
{
    if (wanted == WN_GRAIN_INSTANCES || part->grains >> wanted & 1U) {
        return wanted;
    }
    return part->grains >> WN_GRAIN_MESHLETS & 1U ? WN_GRAIN_MESHLETS : WN_GRAIN_INSTANCES;
}

static wn_listed_draw draw_of(const wn_view *view, const wn_scene_part *part, wn_facing facing)
{
    const bool cuts = part->stand_in_meshlets > 0 && !view->desc.whole_lods;
    const wn_scene_part *pieces = cuts ? &view->scene->parts[part->stand_in] : part;
    const wn_grain grain = grain_for(cuts ? wn_expansion_grain(view) : view->desc.grain, pieces);
    const bool keeps_backs = facing == WN_FACING_BOTH || view->desc.keep_back_faces ||
                             view->desc.grain == WN_GRAIN_INSTANCES || pieces->double_sided;
    return (wn_listed_draw){.part = part,
                            .pieces = pieces,
                            .meshlet_count = cuts ? part->stand_in_meshlets : part->meshlet_count,
                            .facing = facing,
                            .late_only = part->draw.no_depth_write,
                            .grain = grain,
                            .loses_back_faces = grain != WN_GRAIN_INSTANCES && !keeps_backs};
}

static wn_listed_draw whole_draw_of(const wn_scene_part *part, wn_facing facing)
{
    return (wn_listed_draw){
        .part = part, .pieces = part, .facing = facing, .late_only = part->draw.no_depth_write};
}

static wn_listed_draw sorted_draw_of(const wn_scene_part *part, wn_facing facing, wn_order order)
{
    return (wn_listed_draw){.part = part,
                            .pieces = part,
                            .order = order,
                            .facing = facing == WN_FACING_BOTH ? facing : WN_FACING_MIXED,
                            .late_only =
                                part->draw.no_depth_write || order == WN_ORDER_BACK_TO_FRONT};
}

static wn_listed_draw draw_in_batch(const wn_view *view, const wn_mesh *mesh,
                                    const wn_scene_part *part, wn_facing facing, uint32_t batch)
{
    const wn_view_desc *desc = &view->desc;
    const wn_order order =
        batch < desc->batch_order_count ? desc->batch_orders[batch] : WN_ORDER_ANY;
    wn_listed_draw draw = order != WN_ORDER_ANY ? sorted_draw_of(part, facing, order)
                          : mesh->whole         ? whole_draw_of(part, facing)
                                                : draw_of(view, part, facing);
    draw.batch = batch;
    draw.mirrored = facing == WN_FACING_MIRRORED;
    return draw;
}

/* Returns the new count. With NULL for `draws`, it only counts. */
static uint32_t list_mesh(const wn_view *view, const wn_mesh *mesh, wn_facing facing,
                          wn_listed_draw *draws, uint32_t count)
{
    for (uint32_t lod = 0; lod < mesh->lod_count; lod++) {
        for (uint32_t p = mesh->first_part[lod]; p < mesh->first_part[lod + 1]; p++) {
            const wn_scene_part *part = &view->scene->parts[p];
            const uint32_t own = wn_batch_of(mesh, part);
            const uint32_t batch =
                own < view->desc.batch_map_count ? view->desc.batch_map[own] : own;
            if (batch != WN_NO_BATCH && draws) {
                draws[count] = draw_in_batch(view, mesh, part, facing, batch);
                draws[count].mesh = mesh;
                draws[count].lod = lod;
                draws[count].bucket = wn_bucket_of(mesh, lod, facing);
            }
            count += batch != WN_NO_BATCH;
        }
    }
    return count;
}

static uint32_t list_scene(const wn_view *view, wn_listed_draw *draws)
{
    const wn_facing last = view->desc.shadow ? WN_FACING_BOTH : WN_FACING_MIRRORED;
    uint32_t count = 0;
    for (uint32_t m = 0; m < view->scene->published.mesh_count; m++) {
        const wn_mesh *mesh = &view->scene->meshes[m];
        for (uint32_t facing = 0; facing <= last; facing++) {
            if (mesh->published_facings >> facing & 1U) {
                count = list_mesh(view, mesh, (wn_facing)facing, draws, count);
            }
        }
    }
    return count;
}

wn_listed_draw *wn_list_draws(const wn_view *view, uint32_t *count)
{
    *count = list_scene(view, NULL);
    wn_listed_draw *draws = wn_allocate(&view->context->host, *count, sizeof *draws);
    if (draws) {
        list_scene(view, draws);
        sort_draws(draws, *count);
    }
    return draws;
}

uint32_t wn_range_length(const wn_listed_draw *first, uint32_t count)
{
    const uint32_t longest = WN_MIN(count, WN_MAX_RANGE_DRAWS);
    uint32_t length = 1;
    while (length < longest && wn_same_state(first, first + length)) {
        length++;
    }
    return length;
}
