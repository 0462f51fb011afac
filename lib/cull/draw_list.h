/* Every draw that a view could need, kept in step with the scene mesh by mesh.
 *
 * The draws of one state stand on a shelf, without gaps: a new one goes at the end, and the last
 * takes the place of one that leaves. A shelf has a stretch of the GPU's records, and each of its
 * pages is a range there. The list is the view's own business, so it may be ahead of the table
 * after a cull that failed: what the GPU lacks stays marked as stale. */
#ifndef WINNOW_CULL_DRAW_LIST_H
#define WINNOW_CULL_DRAW_LIST_H

#include "internal/cull.h"
#include "scene/scene.h"

/* Each has records of its own. */
typedef enum wn_draw_kind {
    WN_DRAWS_WHOLE,
    WN_DRAWS_EXPANDED,
    WN_DRAWS_SORTED,
    WN_DRAW_KINDS
} wn_draw_kind;

/* What the draws of a range have in common. */
typedef struct wn_draw_state {
    wn_index_binding indices;
    wn_index_binding piece_indices; /* Those that its meshlets are drawn with. */
    uint32_t batch;
    wn_order order;
    wn_facing facing;
    wn_grain grain;
    bool late_only;
    bool loses_back_faces;
} wn_draw_state;

/* A page's draws go stale in 64 blocks. */
enum { WN_PAGE = WN_MAX_RANGE_DRAWS, WN_STALE_BLOCK = WN_PAGE / 64 };

#define WN_UNNUMBERED UINT32_MAX

typedef struct wn_page {
    uint64_t stale;
    uint64_t weight; /* Of its draws. */
    uint32_t number; /* Of its WnExpandedRange; or in a shelf's first, of its WnSortedRange. */
} wn_page;

typedef struct wn_shelf {
    wn_draw_state state;
    wn_draw_kind kind;
    struct wn_shelf *next_in_bin;
    uint64_t serial;
    uint32_t leader; /* The part that it began with, which orders it among its pipeline's. */
    wn_extent room;  /* Among the records of its kind. */

    uint32_t *draws;
    wn_page *pages;
    size_t draw_capacity, page_capacity;
    uint32_t count, page_count;

    uint32_t part_count, mirrored_count; /* Of its draws: the first of a part; the mirrored. */
    uint32_t most_parts;                 /* That one LOD has ever had here. */

    /* While one mesh is dealt with. */
    uint32_t parts_of_lod, parts_of_mesh, cursor;
} wn_shelf;

/* A part of a mesh LOD with one facing. Draws are numbered from 1. */
typedef struct wn_listed_draw {
    wn_shelf *shelf;
    uint32_t place;
    uint32_t mesh, part;
    uint32_t next;          /* Of its mesh, or of the free ones. */
    uint32_t first_of_part; /* On its shelf: a sorted one has a part's facings together. */
    uint32_t weight; /* If expanded, the most commands of an instance. If sorted, room for keys. */
    uint8_t lod, facing;
    bool adds_key; /* To the most that its mesh's earlier draws on the shelf give an instance. */
} wn_listed_draw;

typedef struct wn_listed_mesh {
    uint32_t first_draw;
    bool shuffled;
} wn_listed_mesh;

/* It starts zeroed. */
typedef struct wn_draw_list {
    uint64_t mesh_version; /* The scene's, when it last caught up. */
    uint64_t version;      /* Changes with its draws. */

    wn_listed_draw *draws;
    size_t draw_capacity;
    uint32_t last_draw, free_draw;

    wn_listed_mesh *meshes;
    uint64_t *changed;  /* While it catches up: meshes, below their first buckets. */
    uint32_t *shuffled; /* Meshes of which a draw has filled a gap. */
    uint64_t *places;   /* Room to sort those of any one mesh. */
    size_t mesh_capacity, changed_capacity, shuffled_capacity, place_capacity;
    uint32_t shuffled_count;

    wn_shelf **shelves; /* In the order that they are drawn, and then the new ones. */
    wn_shelf **bins;    /* A hash table. */
    size_t shelf_capacity;
    uint32_t shelf_count, bin_count;
    uint64_t shelves_made;
    wn_extents records[WN_DRAW_KINDS];
} wn_draw_list;

/* ---- draw_list.c ---- */

/* With the scene as published. A failure leaves the rest to the next call. */
wn_result wn_draw_list_catch_up(wn_view *view);
void wn_draw_list_destroy(const wn_host *host, const wn_draw_list *list);

/* ---- draw_state.c ---- */

/* The batch is WN_NO_BATCH if the view leaves it out. */
wn_draw_state wn_state_of(const wn_view *view, const wn_mesh *mesh, const wn_scene_part *part,
                          wn_facing facing);

/* Whose meshlets a part expands into, its own or a hierarchy's, and how many of them. */
const wn_scene_part *wn_pieces_of(const wn_view *view, const wn_scene_part *part,
                                  uint32_t *meshlet_count);

enum { WN_INDEXED_WORDS = 5, WN_PLAIN_WORDS = 4 };

/* Of a command that draws a part whole. */
static inline uint32_t wn_command_words(const wn_draw_state *state)
{
    return state->indices.buffer ? WN_INDEXED_WORDS : WN_PLAIN_WORDS;
}

/* ---- shelves.c ---- */

/* Makes it if need be, with `part` as its leader. */
wn_result wn_find_shelf(const wn_host *host, wn_draw_list *list, const wn_draw_state *state,
                        uint32_t part, wn_shelf **out);
void wn_drop_empty_shelves(const wn_host *host, wn_draw_list *list);
void wn_shelf_free(const wn_host *host, wn_shelf *shelf);

/* Puts those from `first_new` on in order, and gives all their room and their ranges' numbers. */
wn_result wn_arrange_shelves(const wn_host *host, wn_draw_list *list, uint32_t first_new);

#endif
