/* Takes a changed mesh's draws off their shelves, and puts up those that it has now. */
#include "cull/view.h"

#include <stdlib.h>

static wn_page *page_of(const wn_listed_draw *draw)
{
    return &draw->shelf->pages[draw->place / WN_PAGE];
}

static void lift(const wn_listed_draw *draw)
{
    page_of(draw)->weight -= draw->weight;
}

static void put(wn_draw_list *list, uint32_t number, uint32_t place)
{
    wn_listed_draw *draw = &list->draws[number];
    draw->place = place;
    draw->shelf->draws[place] = number;
    page_of(draw)->weight += draw->weight;
    page_of(draw)->stale |= 1ULL << (place % WN_PAGE / WN_STALE_BLOCK);
}

/* ---- Taking off ---- */

static void fill_gap(wn_draw_list *list, const wn_shelf *shelf, uint32_t place)
{
    const uint32_t last = shelf->draws[shelf->count];
    const uint32_t mesh = list->draws[last].mesh;
    lift(&list->draws[last]);
    put(list, last, place);
    if (!list->meshes[mesh].shuffled) {
        list->meshes[mesh].shuffled = true;
        list->shuffled[list->shuffled_count++] = mesh;
    }
}

static void unlist_mesh(wn_draw_list *list, uint32_t mesh)
{
    uint32_t *first = &list->meshes[mesh].first_draw;
    while (*first != 0) {
        const uint32_t number = *first;
        wn_listed_draw *draw = &list->draws[number];
        wn_shelf *shelf = draw->shelf;
        shelf->part_count -= draw->first_of_part == number;
        shelf->mirrored_count -= draw->facing == WN_FACING_MIRRORED;
        lift(draw);
        if (draw->place != --shelf->count) {
            fill_gap(list, shelf, draw->place);
        }
        *first = draw->next;
        draw->next = list->free_draw;
        list->free_draw = number;
    }
}

static int ascending(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Blending and decals depend on the order of a mesh's parts. So the places that its draws have are
 * sorted, by shelf first, and dealt out again. */
static void unshuffle(wn_draw_list *list, uint32_t mesh)
{
    const wn_listed_draw *draws = list->draws;
    const uint32_t first = list->meshes[mesh].first_draw;
    for (uint32_t d = first; d != 0; d = draws[d].next) {
        draws[d].shelf->cursor = d; /* Any of its draws can name a shelf. */
    }
    uint32_t count = 0;
    for (uint32_t d = first; d != 0; d = draws[d].next) {
        list->places[count++] = (uint64_t)draws[d].shelf->cursor << 32 | draws[d].place;
        lift(&draws[d]);
    }
    qsort(list->places, count, sizeof *list->places, ascending);
    while (count-- > 0) {
        draws[list->places[count] >> 32].shelf->cursor = count;
    }
    for (uint32_t d = first; d != 0; d = draws[d].next) {
        put(list, d, (uint32_t)list->places[draws[d].shelf->cursor++]);
    }
    list->meshes[mesh].shuffled = false;
}

/* ---- Putting up ---- */

static uint32_t commands_for(const wn_view *view, const wn_scene_part *part, wn_grain grain)
{
    uint32_t meshlet_count;
    wn_pieces_of(view, part, &meshlet_count);
    const uint32_t each = grain == WN_GRAIN_MESHLETS ? 2 : WN_BUNDLE * WN_BUNDLES_A_COMMAND;
    return grain == WN_GRAIN_MESH_TASKS ? 0 : wn_divide_up(meshlet_count, each);
}

/* An instance has a key for each part of one LOD. `before` is the mesh's last draw on the shelf. */
static bool adds_key(const wn_listed_draw *draw, const wn_listed_draw *before)
{
    wn_shelf *shelf = draw->shelf;
    const bool same_lod = before && before->lod == draw->lod;
    const uint32_t most_before = before ? shelf->parts_of_mesh : 0;
    shelf->parts_of_lod = same_lod ? shelf->parts_of_lod + (before->part != draw->part) : 1;
    shelf->parts_of_mesh = WN_MAX(most_before, shelf->parts_of_lod);
    shelf->most_parts = WN_MAX(shelf->most_parts, shelf->parts_of_lod);
    return shelf->parts_of_lod > most_before;
}

static wn_result make_room(const wn_host *host, wn_shelf *shelf)
{
    WN_TRY(WN_RESERVE(host, shelf->draws, shelf->draw_capacity, shelf->count + 1));
    if (shelf->count == shelf->page_count * WN_PAGE) {
        WN_TRY(WN_RESERVE(host, shelf->pages, shelf->page_capacity, shelf->page_count + 1));
        shelf->pages[shelf->page_count++] = (wn_page){.number = WN_UNNUMBERED};
    }
    return WN_OK;
}

/* Returns its number. */
static uint32_t append(wn_view *view, wn_listed_draw draw)
{
    wn_draw_list *list = &view->draws;
    wn_shelf *shelf = draw.shelf;
    const uint32_t number = list->free_draw != 0 ? list->free_draw : ++list->last_draw;
    list->free_draw = list->free_draw != 0 ? list->draws[number].next : 0;

    const wn_listed_draw *last =
        shelf->count > 0 ? &list->draws[shelf->draws[shelf->count - 1]] : NULL;
    const wn_listed_draw *before = last && last->mesh == draw.mesh ? last : NULL;
    draw.first_of_part = before && before->part == draw.part ? before->first_of_part : number;
    if (shelf->kind == WN_DRAWS_EXPANDED) {
        draw.weight = commands_for(view, &view->scene->parts[draw.part], shelf->state.grain);
    } else if (shelf->kind == WN_DRAWS_SORTED) {
        draw.adds_key = adds_key(&draw, before);
        draw.weight = draw.adds_key ? view->scene->meshes[draw.mesh].published.instance_room : 0;
    }
    shelf->part_count += draw.first_of_part == number;
    shelf->mirrored_count += draw.facing == WN_FACING_MIRRORED;
    list->draws[number] = draw;
    put(list, number, shelf->count++);
    return number;
}

/* `link` leads to where the number of the mesh's next draw goes. */
static wn_result list_part(wn_view *view, wn_listed_draw draw, uint32_t **link)
{
    const wn_host *host = &view->context->host;
    const wn_mesh *mesh = &view->scene->meshes[draw.mesh];
    const wn_facing last = view->desc.shadow ? WN_FACING_BOTH : WN_FACING_MIRRORED;
    for (draw.facing = 0; draw.facing <= last; draw.facing++) {
        if (!(mesh->published.facings >> draw.facing & 1U)) {
            continue;
        }
        const wn_draw_state state =
            wn_state_of(view, mesh, &view->scene->parts[draw.part], (wn_facing)draw.facing);
        if (state.batch != WN_NO_BATCH) {
            WN_TRY(wn_find_shelf(host, &view->draws, &state, draw.part, &draw.shelf));
            WN_TRY(make_room(host, draw.shelf));
            **link = append(view, draw);
            *link = &view->draws.draws[**link].next;
        }
    }
    return WN_OK;
}

static wn_result list_mesh(wn_view *view, uint32_t index)
{
    const wn_host *host = &view->context->host;
    const wn_mesh *mesh = &view->scene->meshes[index];
    wn_draw_list *list = &view->draws;
    const size_t most = (size_t)mesh->parts.count * wn_buckets_per_lod(mesh->published.facings);
    WN_TRY(WN_RESERVE(host, list->draws, list->draw_capacity, list->last_draw + 1 + most));
    WN_TRY(WN_RESERVE(host, list->places, list->place_capacity, most));
    uint32_t *link = &list->meshes[index].first_draw;
    for (uint8_t lod = 0; most > 0 && lod < mesh->lod_count; lod++) {
        for (uint32_t p = mesh->first_part[lod]; p < mesh->first_part[lod + 1]; p++) {
            WN_TRY(list_part(view, (wn_listed_draw){.mesh = index, .part = p, .lod = lod}, &link));
        }
    }
    return WN_OK;
}

/* ---- Catching up ---- */

/* From `oldest` on, those that have gained more than room for instances. They come in order of
 * bucket, as the GPU finds near ones faster together. */
static wn_result find_changed(wn_view *view, uint32_t oldest, uint32_t *count)
{
    const wn_mesh *meshes = view->scene->meshes;
    wn_draw_list *list = &view->draws;
    *count = 0;
    for (uint32_t m = oldest; m != WN_NO_MESH; m = meshes[m].published.newer) {
        if (meshes[m].published.draws_version > list->mesh_version) {
            WN_TRY(WN_RESERVE(&view->context->host, list->changed, list->changed_capacity,
                              *count + 1));
            list->changed[(*count)++] = (uint64_t)meshes[m].published.first_bucket << 32 | m;
        }
    }
    if (*count > 1) {
        qsort(list->changed, *count, sizeof *list->changed, ascending);
    }
    return WN_OK;
}

static wn_result relist_changed(wn_view *view, uint32_t count)
{
    const wn_host *host = &view->context->host;
    const size_t mesh_count = view->scene->published.meshes.capacity;
    wn_draw_list *list = &view->draws;
    WN_TRY(WN_RESERVE_ZEROED(host, list->meshes, list->mesh_capacity, mesh_count));
    WN_TRY(WN_RESERVE(host, list->shuffled, list->shuffled_capacity, mesh_count));

    list->version++;
    for (uint32_t i = 0; i < count; i++) {
        unlist_mesh(list, (uint32_t)list->changed[i]);
    }
    while (list->shuffled_count > 0) {
        unshuffle(list, list->shuffled[--list->shuffled_count]);
    }
    /* First, as a new index buffer may or may not have the handle of one that is gone. */
    wn_drop_empty_shelves(host, list);
    const uint32_t first_new = list->shelf_count;
    for (uint32_t i = 0; i < count; i++) {
        WN_TRY(list_mesh(view, (uint32_t)list->changed[i]));
    }
    return wn_arrange_shelves(host, list, first_new);
}

static void widen_room(wn_draw_list *list, uint32_t mesh, uint32_t room)
{
    for (uint32_t d = list->meshes[mesh].first_draw; d != 0; d = list->draws[d].next) {
        wn_listed_draw *draw = &list->draws[d];
        if (draw->adds_key && draw->weight < room) {
            page_of(draw)->weight += room - draw->weight;
            draw->weight = room;
            list->version++;
        }
    }
}

wn_result wn_draw_list_catch_up(wn_view *view)
{
    const wn_mesh *meshes = view->scene->meshes;
    wn_draw_list *list = &view->draws;
    const uint32_t oldest = wn_first_mesh_after(view->scene, list->mesh_version);
    uint32_t count;
    WN_TRY(find_changed(view, oldest, &count));
    if (count > 0) {
        WN_TRY(relist_changed(view, count));
    }
    for (uint32_t m = oldest; view->sorts && m != WN_NO_MESH; m = meshes[m].published.newer) {
        widen_room(list, m, meshes[m].published.instance_room);
    }
    list->mesh_version = view->scene->published.mesh_version;
    return WN_OK;
}

void wn_draw_list_destroy(const wn_host *host, const wn_draw_list *list)
{
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        wn_shelf_free(host, list->shelves[i]);
    }
    for (int kind = 0; kind < WN_DRAW_KINDS; kind++) {
        wn_free(host, list->records[kind].gaps);
    }
    wn_free(host, list->shelves);
    wn_free(host, list->bins);
    wn_free(host, list->draws);
    wn_free(host, list->meshes);
    wn_free(host, list->changed);
    wn_free(host, list->shuffled);
    wn_free(host, list->places);
}
