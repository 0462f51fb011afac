/* Uploads the records of a view's stale draws. */
#include "cull/view.h"
#include "gpu/patch.h"

#include <string.h>

/* Every draw has a WnDraw, and all but a whole one a record with more. */
static const size_t DETAIL_SIZES[WN_DRAW_KINDS] = {
    [WN_DRAWS_EXPANDED] = sizeof(WnExpandedDraw), [WN_DRAWS_SORTED] = sizeof(WnSortedDraw)};

/* The places in a page's block, if it is stale. */
static wn_extent stale_places(const wn_shelf *shelf, uint32_t page, uint32_t block)
{
    const uint32_t first = page * WN_PAGE + block * WN_STALE_BLOCK;
    const bool stale = shelf->pages[page].stale >> block & 1U && first < shelf->count;
    return (wn_extent){first, stale ? WN_MIN(shelf->count - first, (uint32_t)WN_STALE_BLOCK) : 0};
}

wn_result wn_stage_draw_records(const wn_view *view, wn_staged_draws *out)
{
    const wn_draw_list *list = &view->draws;
    VkDeviceSize counts[WN_DRAW_KINDS] = {0};
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        const wn_shelf *shelf = list->shelves[i];
        for (uint32_t p = 0; p < shelf->page_count; p++) {
            for (uint32_t b = 0; shelf->pages[p].stale && b < WN_PAGE / WN_STALE_BLOCK; b++) {
                counts[shelf->kind] += stale_places(shelf, p, b).count;
            }
        }
    }
    for (int kind = 0; kind < WN_DRAW_KINDS; kind++) {
        WN_TRY(wn_transient_allocate(view->context, WN_MEMORY_UPLOAD, counts[kind] * sizeof(WnDraw),
                                     &out->draws[kind]));
        WN_TRY(wn_transient_allocate(view->context, WN_MEMORY_UPLOAD,
                                     counts[kind] * DETAIL_SIZES[kind], &out->details[kind]));
    }
    return WN_OK;
}

static WnExpandedDraw expanded_record(const wn_view *view, const wn_listed_draw *draw)
{
    const wn_draw_state *state = &draw->shelf->state;
    const wn_scene_part *part = &view->scene->parts[draw->part];
    uint32_t meshlet_count;
    const wn_scene_part *pieces = wn_pieces_of(view, part, &meshlet_count);
    return (WnExpandedDraw){.first_bundle = pieces->first_bundle,
                            .meshlet_count = meshlet_count,
                            .range = draw->shelf->pages[draw->place / WN_PAGE].number,
                            .flags = (state->loses_back_faces ? 0 : WN_DRAW_TWO_SIDED) |
                                     (state->late_only ? WN_DRAW_LATE_ONLY : 0),
                            .first_index = pieces->draw.first,
                            .base_vertex = pieces->draw.base_vertex,
                            .first_twin = pieces->first_twin,
                            .tolerated = part->tolerated,
                            .whole_first_index = part->draw.first,
                            .whole_index_count = part->draw.count,
                            .whole_base_vertex = part->draw.base_vertex,
                            .grain = state->grain};
}

static WnSortedDraw sorted_record(const wn_view *view, const wn_listed_draw *draw)
{
    const wn_shelf *shelf = draw->shelf;
    const wn_mesh *mesh = &view->scene->meshes[draw->mesh];
    const wn_scene_part *part = &view->scene->parts[draw->part];
    WnSortedDraw record = {.range = shelf->pages->number,
                           .part = shelf->room.first + view->draws.draws[draw->first_of_part].place,
                           .batch = wn_batch_of(mesh, part),
                           .count = part->draw.count,
                           .first = part->draw.first,
                           .base_vertex = part->draw.base_vertex,
                           .rough = shelf->state.order == WN_ORDER_FRONT_TO_BACK,
                           .late_only = shelf->state.late_only};
    memcpy(record.centre, mesh->bounds.centre, sizeof record.centre);
    return record;
}

typedef struct writer {
    wn_patch draws, details;
} writer;

static void write_draw(writer *w, const wn_view *view, const wn_listed_draw *draw)
{
    const uint32_t index = draw->shelf->room.first + draw->place;
    const wn_mesh *mesh = &view->scene->meshes[draw->mesh];
    const wn_part *part = &view->scene->parts[draw->part].draw;
    *(WnDraw *)wn_patch_item(&w->draws, index, sizeof(WnDraw)) =
        (WnDraw){wn_bucket_of(mesh, draw->lod, (wn_facing)draw->facing), part->count, part->first,
                 part->base_vertex};
    if (draw->shelf->kind == WN_DRAWS_EXPANDED) {
        *(WnExpandedDraw *)wn_patch_item(&w->details, index, sizeof(WnExpandedDraw)) =
            expanded_record(view, draw);
    } else if (draw->shelf->kind == WN_DRAWS_SORTED) {
        *(WnSortedDraw *)wn_patch_item(&w->details, index, sizeof(WnSortedDraw)) =
            sorted_record(view, draw);
    }
}

static void write_page(writer *w, const wn_view *view, wn_shelf *shelf, uint32_t page)
{
    for (uint32_t b = 0; shelf->pages[page].stale && b < WN_PAGE / WN_STALE_BLOCK; b++) {
        const wn_extent stale = stale_places(shelf, page, b);
        for (uint32_t place = stale.first; place < stale.first + stale.count; place++) {
            write_draw(w, view, &view->draws.draws[shelf->draws[place]]);
        }
    }
    shelf->pages[page].stale = 0;
}

void wn_cmd_write_draw_records(VkCommandBuffer cmd, wn_view *view, const wn_staged_draws *staged)
{
    const wn_draw_table *table = &view->table;
    const wn_span details[WN_DRAW_KINDS] = {
        [WN_DRAWS_EXPANDED] = table->arrays[WN_TABLE_EXPANDED_DRAWS],
        [WN_DRAWS_SORTED] = table->sorted.arrays[WN_SORTED_DRAWS]};
    writer writers[WN_DRAW_KINDS];
    for (int kind = 0; kind < WN_DRAW_KINDS; kind++) {
        writers[kind] = (writer){.draws = {.cmd = cmd,
                                           .context = view->context,
                                           .staged = staged->draws[kind],
                                           .array = table->arrays[WN_TABLE_DRAWS + kind]},
                                 .details = {.cmd = cmd,
                                             .context = view->context,
                                             .staged = staged->details[kind],
                                             .array = details[kind]}};
    }
    for (uint32_t i = 0; i < view->draws.shelf_count; i++) {
        wn_shelf *shelf = view->draws.shelves[i];
        for (uint32_t p = 0; p < shelf->page_count; p++) {
            write_page(&writers[shelf->kind], view, shelf, p);
        }
    }
    for (int kind = 0; kind < WN_DRAW_KINDS; kind++) {
        wn_patch_flush(&writers[kind].draws);
        wn_patch_flush(&writers[kind].details);
    }
}
