/* Finds a state's shelf, keeps the shelves in order, and gives them their places on the GPU. */
#include "cull/draw_list.h"

#include "gpu/store.h"

#include <stdlib.h>
#include <string.h>

/* ---- Finding. Buffer handles differ from run to run, so they may find but never order. ---- */

static bool same_indices(const wn_index_binding *a, const wn_index_binding *b)
{
    return a->buffer == b->buffer && a->type == b->type;
}

/* The order follows from the batch. */
static bool same_state(const wn_draw_state *a, const wn_draw_state *b)
{
    return a->batch == b->batch && a->facing == b->facing && a->grain == b->grain &&
           a->late_only == b->late_only && a->loses_back_faces == b->loses_back_faces &&
           same_indices(&a->indices, &b->indices) &&
           same_indices(&a->piece_indices, &b->piece_indices);
}

static wn_shelf **bin_of(const wn_draw_list *list, const wn_draw_state *state)
{
    const uint64_t golden = 0x9E3779B97F4A7C15;
    uint64_t hash = (uint64_t)state->indices.buffer * golden;
    hash = (hash + (uint64_t)state->piece_indices.buffer) * golden;
    hash = (hash + (uint64_t)state->batch * WN_FACING_COUNT + state->facing) * golden;
    return &list->bins[(hash >> 32) * list->bin_count >> 32];
}

static void put_in_bin(const wn_draw_list *list, wn_shelf *shelf)
{
    wn_shelf **bin = bin_of(list, &shelf->state);
    shelf->next_in_bin = *bin;
    *bin = shelf;
}

static wn_result reserve_shelf(const wn_host *host, wn_draw_list *list)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    WN_TRY(WN_RESERVE(host, list->shelves, list->shelf_capacity, list->shelf_count + 1));
    if (list->bin_count < list->shelf_capacity) {
        wn_shelf **bins = wn_allocate(host, list->shelf_capacity, sizeof(wn_shelf *));
        if (!bins) {
            return WN_ERROR_OUT_OF_MEMORY;
        }
        wn_free(host, list->bins);
        list->bins = bins;
        list->bin_count = (uint32_t)list->shelf_capacity;
        for (uint32_t i = 0; i < list->shelf_count; i++) {
            put_in_bin(list, list->shelves[i]);
        }
    }
    return WN_OK;
}

wn_result wn_find_shelf(const wn_host *host, wn_draw_list *list, const wn_draw_state *state,
                        uint32_t part, wn_shelf **out)
{
    for (*out = list->bins ? *bin_of(list, state) : NULL; *out; *out = (*out)->next_in_bin) {
        if (same_state(&(*out)->state, state)) {
            return WN_OK;
        }
    }
    WN_TRY(reserve_shelf(host, list));
    *out = wn_allocate(host, 1, sizeof **out);
    if (!*out) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    **out = (wn_shelf){.state = *state,
                       .kind = state->order != WN_ORDER_ANY         ? WN_DRAWS_SORTED
                               : state->grain != WN_GRAIN_INSTANCES ? WN_DRAWS_EXPANDED
                                                                    : WN_DRAWS_WHOLE,
                       .serial = list->shelves_made++,
                       .leader = part};
    list->shelves[list->shelf_count++] = *out;
    put_in_bin(list, *out);
    return WN_OK;
}

void wn_shelf_free(const wn_host *host, wn_shelf *shelf)
{
    wn_free(host, shelf->draws);
    wn_free(host, shelf->pages);
    wn_free(host, shelf);
}

void wn_drop_empty_shelves(const wn_host *host, wn_draw_list *list)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        wn_shelf *shelf = list->shelves[i];
        if (shelf->count > 0) {
            list->shelves[kept++] = shelf;
            continue;
        }
        wn_shelf **link = bin_of(list, &shelf->state);
        while (*link != shelf) {
            link = &(*link)->next_in_bin;
        }
        *link = shelf->next_in_bin;
        wn_extents_give_back(&list->records[shelf->kind], shelf->room);
        wn_shelf_free(host, shelf);
    }
    list->shelf_count = kept;
}

/* ---- Ordering ---- */

#define ORDER_BY(field)                                                                            \
    if (a->field != b->field) {                                                                    \
        return a->field < b->field ? -1 : 1;                                                       \
    }

static int as_drawn(const void *left, const void *right)
{
    const wn_shelf *a = *(wn_shelf *const *)left;
    const wn_shelf *b = *(wn_shelf *const *)right;
    ORDER_BY(state.batch)
    ORDER_BY(state.late_only)
    ORDER_BY(state.facing)
    ORDER_BY(leader)
    ORDER_BY(serial)
    return 0;
}

static wn_result merge_new(const wn_host *host, wn_draw_list *list, uint32_t old)
{
    uint32_t left = list->shelf_count - old;
    wn_shelf **fresh = wn_allocate(host, left, sizeof(wn_shelf *));
    if (!fresh) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    wn_shelf **all = list->shelves;
    memcpy(fresh, all + old, left * sizeof(wn_shelf *));
    qsort(fresh, left, sizeof(wn_shelf *), as_drawn);
    for (uint32_t end = list->shelf_count; left > 0;) {
        const bool old_is_later = old > 0 && as_drawn(&all[old - 1], &fresh[left - 1]) > 0;
        all[--end] = old_is_later ? all[--old] : fresh[--left];
    }
    wn_free(host, fresh);
    return WN_OK;
}

/* ---- Placing ---- */

static void spoil_pages(wn_shelf *shelf, uint32_t first, uint32_t count)
{
    for (uint32_t p = first; p < first + count; p++) {
        shelf->pages[p].stale = UINT64_MAX;
    }
}

/* Moving a shelf rewrites it, so one that has changed or is long gets room to spare. */
static void give_room(wn_extents *records, wn_shelf *shelf)
{
    const bool may_grow = shelf->room.count > 0 || shelf->count > WN_PAGE;
    shelf->room = wn_extents_find(records, may_grow ? WN_AMPLE(shelf->count) : shelf->count);
    wn_extents_take(records, shelf->room);
    spoil_pages(shelf, 0, shelf->page_count);
}

static void place_shelves(wn_draw_list *list)
{
    uint64_t live[WN_DRAW_KINDS] = {0};
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        wn_shelf *shelf = list->shelves[i];
        live[shelf->kind] += shelf->count;
        shelf->page_count = wn_divide_up(shelf->count, WN_PAGE);
        if (shelf->count > shelf->room.count || shelf->count < shelf->room.count / 2) {
            wn_extents_give_back(&list->records[shelf->kind], shelf->room);
            give_room(&list->records[shelf->kind], shelf);
        }
    }
    /* Some kernels go through all the records of a kind, gaps included. */
    for (uint32_t kind = 0; kind < WN_DRAW_KINDS; kind++) {
        if (list->records[kind].end > 3 * live[kind]) {
            wn_extents_clear(&list->records[kind]);
            for (uint32_t i = 0; i < list->shelf_count; i++) {
                if (list->shelves[i]->kind == kind) {
                    give_room(&list->records[kind], list->shelves[i]);
                }
            }
        }
    }
}

/* ---- Numbering ---- */

/* An order cannot be cut, so all of a sorted shelf is one range. */
static uint32_t ranges_of(const wn_shelf *shelf, wn_draw_kind kind)
{
    return shelf->kind != kind ? 0 : kind == WN_DRAWS_SORTED ? 1 : shelf->page_count;
}

/* Numbers have no gaps, and a draw's record holds its range's. So ranges keep what they can.
 * `taken` has room for every page. */
static void number_ranges(const wn_draw_list *list, wn_draw_kind kind, bool *taken)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        count += ranges_of(list->shelves[i], kind);
    }
    memset(taken, 0, count * sizeof *taken);
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        for (uint32_t p = 0; p < ranges_of(list->shelves[i], kind); p++) {
            const uint32_t number = list->shelves[i]->pages[p].number;
            if (number < count) {
                taken[number] = true;
            }
        }
    }
    for (uint32_t i = 0, next = 0; i < list->shelf_count; i++) {
        wn_shelf *shelf = list->shelves[i];
        for (uint32_t p = 0; p < ranges_of(shelf, kind); p++) {
            if (shelf->pages[p].number >= count) {
                while (taken[next]) {
                    next++;
                }
                shelf->pages[p].number = next++;
                spoil_pages(shelf, p, kind == WN_DRAWS_SORTED ? shelf->page_count : 1);
            }
        }
    }
}

/* Nothing fails once a shelf has moved, or a retry would put the new ones elsewhere. */
wn_result wn_arrange_shelves(const wn_host *host, wn_draw_list *list, uint32_t first_new)
{
    for (int kind = 0; kind < WN_DRAW_KINDS; kind++) {
        WN_TRY(wn_extents_reserve(host, &list->records[kind], list->shelf_count - first_new));
    }
    if (first_new < list->shelf_count) {
        WN_TRY(merge_new(host, list, first_new));
    }
    size_t pages = 0;
    for (uint32_t i = 0; i < list->shelf_count; i++) {
        pages += list->shelves[i]->page_count;
    }
    bool *taken = wn_allocate(host, pages, sizeof *taken);
    if (!taken) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    place_shelves(list);
    for (wn_draw_kind kind = WN_DRAWS_EXPANDED; kind <= WN_DRAWS_SORTED; kind++) {
        if (list->records[kind].end > 0) {
            number_ranges(list, kind, taken);
        }
    }
    wn_free(host, taken);
    return WN_OK;
}
