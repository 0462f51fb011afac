/* A view as the files of this folder see it. */
#ifndef WINNOW_CULL_VIEW_H
#define WINNOW_CULL_VIEW_H

#include "cull/sorted_table.h"
#include "draw/viewpoint.h"
#include "internal/expand.h"
#include "scene/scene.h"

/* A view with occlusion has a second set of commands and counts, for the late phase. */
enum { WN_FIRST_SET, WN_LATE_SET, WN_SETS };

enum {
    WN_TABLE_DRAWS, /* For each wn_draw_kind. Kernels take them for one array. */
    WN_TABLE_EXPANDED_DRAWS = WN_TABLE_DRAWS + WN_DRAW_KINDS,
    WN_TABLE_KEPT, /* Those before outlast a table. */
    WN_TABLE_RANGES = WN_TABLE_KEPT,
    WN_TABLE_EXPANDED_RANGES,
    WN_TABLE_SEGMENTS,
    WN_TABLE_SEGMENT_LEDGER,
    WN_TABLE_COUNTS, /* This and the rest, for each set. */
    WN_TABLE_COMMANDS = WN_TABLE_COUNTS + WN_SETS,
    WN_TABLE_EXPANDED_WORDS = WN_TABLE_COMMANDS + WN_SETS,
    WN_TABLE_ARRAYS = WN_TABLE_EXPANDED_WORDS + WN_SETS
};

/* A batch's ranges are the first set's, of which those that write depth come first, and then the
 * late set's. So each phase draws a slice of them. */
typedef struct wn_batch_ranges {
    uint32_t first;
    uint32_t writing_depth;
    uint32_t up_to[WN_SETS]; /* The end of each set, counted from `first`. */
} wn_batch_ranges;

typedef struct wn_staged_draws {
    wn_transient draws[WN_DRAW_KINDS], details[WN_DRAW_KINDS];
} wn_staged_draws;

/* The ranges of the draw list, and the room to write their commands. A change lays it out anew. */
typedef struct wn_draw_table {
    wn_store store;
    wn_span arrays[WN_TABLE_ARRAYS];
    wn_transient staged_ranges, staged_expanded_ranges;
    wn_staged_draws staged_draws;
    uint64_t list_version, demand_version;

    wn_range *ranges;
    wn_batch_ranges *batches;
    uint32_t range_count; /* In one set, with each expanded one once. */
    uint32_t expanded_range_count;
    uint32_t expanded_draw_count; /* Gaps included. */
    uint32_t batch_count;
    wn_sorted_table sorted;
} wn_draw_table;

enum {
    WN_POOL_INDICES, /* First, as lavapipe ignores an index buffer's offset. */
    WN_POOL_SOURCE_TRIANGLES,
    WN_POOL_ITEMS,
    WN_POOL_ITEM_LEDGER,
    WN_POOL_LISTED,
    WN_POOL_MASKS,
    WN_POOL_MESHLET_LEDGER,
    WN_POOL_ARRAYS
};

/* What all expanded ranges of one set share. */
typedef struct wn_pool {
    wn_buffer *buffer;
    wn_span arrays[WN_POOL_ARRAYS];
    WnRoom room;
    uint32_t mask_words, workgroups;
} wn_pool;

/* The room that completed frames have asked for. */
typedef struct wn_demand {
    WnRoom rooms[WN_SETS];
    uint32_t *commands; /* For each range of a batch. Ranges come and go, but batches stay. */
    size_t batch_capacity;
    uint32_t batch_count;
    uint64_t version; /* Of `commands`. */
} wn_demand;

enum {
    WN_STAMP_START,
    WN_STAMP_CULLED,
    WN_STAMP_GROUPED,
    WN_STAMP_MESHLETS,
    WN_STAMP_END,
    WN_STAMPS
};

/* Where a cull, and the late phase after it, leave their statistics. A view keeps one for each cull
 * in flight, and one more. */
typedef struct wn_report {
    wn_retiree retiree;
    struct wn_report *older;
    wn_buffer *ranges; /* Mapped WnRangeReports for each set, and then the expansions. */
    wn_span expansions[WN_SETS];
    VkQueryPool stamps; /* For each set. */
    uint64_t frame;
    uint32_t sets, range_count, expanded_range_count, instances, capacity;
} wn_report;

enum {
    WN_WALK_LEAF_HISTORY,
    WN_WALK_BRANCH_HISTORY,
    WN_WALK_BRANCHES,
    WN_WALK_SHARES,
    WN_WALK_ARRAYS
};

/* What a view keeps for each node of the tree. It starts zeroed. */
typedef struct wn_walk_memory {
    wn_buffer *buffer;
    wn_span arrays[WN_WALK_ARRAYS];
} wn_walk_memory;

/* The camera, as the cull tests against it. */
typedef struct wn_sight {
    WnCriteria criteria;
    WnFrustum frusta[WN_EYES];

    /* For the finer grains, and the apex for sorting too; see WnExpansion. */
    WnRaster rasters[WN_EYES];
    wn_vec4 apex;
    float apex_radius;
} wn_sight;

/* The cull that last tested against a pyramid, whose findings the next early phase starts from. */
typedef struct wn_history {
    bool usable;
    uint32_t serial; /* Of the last cull of any kind that wrote history. */
    uint64_t order_version;
    WnOrigin origin;
    float eye[3];
    WnFrustum frustum;
} wn_history;

typedef struct wn_pyramid {
    wn_buffer *buffer;
    WnPyramid test;
} wn_pyramid;

/* How far the view has come since its camera was set, in one frame and one state of the scene. */
typedef struct wn_progress {
    uint64_t frame, scene_version;
    bool early, pyramids;
} wn_progress;

struct wn_view {
    wn_viewpoint viewpoint; /* First, so that lib/draw can find it. */
    wn_scene *scene;        /* Null for a camera alone. */
    wn_context *context;
    wn_view_desc desc; /* With the view's own copies of its arrays. */
    bool sorts;        /* Some batch has an order. */
    wn_buffer *header; /* A WnView. */
    bool has_camera;
    wn_camera cameras[WN_EYES];
    wn_sight sight;

    wn_draw_list draws;
    wn_draw_table table;
    wn_buffer *list;
    wn_sorter sorter;
    wn_walk_memory walk;
    wn_pool pools[WN_SETS];
    wn_demand demand;
    wn_report *reports; /* Newest first. */

    wn_history history;
    wn_pyramid pyramids[WN_EYES];
    wn_progress progress;
    bool awaits_late;   /* Its outputs are an early phase's alone. Only a cull changes that. */
    bool recalls_depth; /* That phase could guess from the last frame's pyramids. */

    uint64_t outputs_version; /* Counts the culls that replaced them. */
    wn_retiree retiree;       /* A queue may read the version until the frame ends. */

    struct wn_gathered *gathered; /* See survivors.c. */
};

static inline uint32_t wn_list_capacity(const wn_buffer *list)
{
    return (uint32_t)(wn_buffer_span(list).size / sizeof(uint32_t));
}

static inline wn_span wn_words_at(wn_span array, VkDeviceSize first, VkDeviceSize count)
{
    return wn_subspan(array, first * sizeof(uint32_t), count * sizeof(uint32_t));
}

/* ---- frustum.c ---- */

/* For one camera, or two in stereo. */
wn_result wn_sight_of(const wn_view *view, const wn_camera *const *eyes, uint32_t eye_count,
                      wn_sight *out);

/* 1 if greater depths are nearer, -1 if lesser ones are, and 0 for a test that says neither. */
int wn_nearness_sign(VkCompareOp depth_test);

/* Fills in the matrix and its errors. `left` and `top` are the pyramid's first pixel. */
void wn_project_to_pyramid(const wn_camera *camera, const VkViewport *viewport, int32_t left,
                           int32_t top, WnPyramid *out);

/* ---- phases.c ---- */

/* That these are distinct views of one updated scene, each with a camera. */
wn_result wn_check_views(VkCommandBuffer cmd, wn_view *const *views, uint32_t view_count);
wn_result wn_check_phase(const wn_view *view, uint32_t position, wn_phase phase);

/* That the view's last cull has left all that `phase` draws. */
wn_result wn_check_outputs(const wn_view *view, wn_phase phase);

/* Forgets what was done in an earlier frame or state of the scene. */
wn_progress *wn_current_progress(wn_view *view);

/* Notes that the phase is being recorded, and fills in what the job knows of history. */
void wn_enter_phase(wn_view *view, wn_phase phase, WnCull *job);

/* ---- supplies.c ---- */

/* What a view lacks for the scene as it is now. What it does not lack stays zeroed. */
typedef struct wn_supplies {
    wn_draw_table table;
    wn_buffer *list;
    wn_sorter sorter;
    wn_walk_memory walk;
    wn_pool pools[WN_SETS];
    wn_report *report;
} wn_supplies;

/* `out` starts zeroed. On failure too, it is the caller's to adopt or discard. */
wn_result wn_supplies_gather(wn_view *view, wn_sort_plan sort, wn_supplies *out);
void wn_cmd_adopt_supplies(VkCommandBuffer cmd, wn_view *view, const wn_supplies *fresh);
void wn_supplies_discard(wn_context *context, const wn_supplies *unused);

/* ---- draw_table.c ---- */

/* For the view's draw list. On failure too, `out` is the caller's to adopt or discard. */
wn_result wn_draw_table_create(const wn_view *view, const wn_pool pools[WN_SETS],
                               wn_draw_table *out);
void wn_cmd_adopt_draw_table(VkCommandBuffer cmd, wn_view *view, const wn_draw_table *fresh);

/* Frees all but the buffers that the view has adopted. */
void wn_draw_table_discard(const wn_host *host, const wn_draw_table *table);

static inline uint32_t wn_set_count(const wn_view *view)
{
    return view->desc.occlusion ? WN_SETS : 1;
}

static inline uint32_t wn_set_of(wn_phase phase)
{
    return phase == WN_PHASE_LATE ? WN_LATE_SET : WN_FIRST_SET;
}

/* The GPU always has a range, even an empty one, since a range's report counts the survivors. */
static inline uint32_t wn_gpu_range_count(const wn_draw_table *table)
{
    return WN_MAX(table->range_count, 1);
}

/* ---- draw_records.c ---- */

wn_result wn_stage_draw_records(const wn_view *view, wn_staged_draws *out);

/* Into the view's table. None is stale after it. */
void wn_cmd_write_draw_records(VkCommandBuffer cmd, wn_view *view, const wn_staged_draws *staged);

/* ---- room.c ---- */

static inline bool wn_may_expand(const wn_view *view)
{
    const wn_published *scene = &view->scene->published;
    return view->desc.grain != WN_GRAIN_INSTANCES ? scene->bundle_count > 0
                                                  : scene->has_hierarchy && !view->desc.whole_lods;
}

/* The finest of its expanded ranges. Even a view of instances expands a hierarchy. */
static inline wn_grain wn_expansion_grain(const wn_view *view)
{
    return WN_MAX(view->desc.grain, WN_GRAIN_MESHLETS);
}

static inline VkDeviceSize wn_ledger_size(VkDeviceSize entries)
{
    return WN_LEDGER_HEADER_BYTES + (entries + 1) * WN_LEDGER_ENTRY_BYTES;
}

void wn_cmd_init_ledger(VkCommandBuffer cmd, const wn_context *context, wn_span ledger);

/* The most workgroups that write a ledger. */
static inline uint32_t wn_ledger_chunks(const wn_context *context)
{
    return WN_MIN(wn_workgroup_size(context), WN_LEDGER_CHUNKS);
}

/* Raises the view's demand by the newest completed frame's. */
wn_result wn_heed_demand(wn_view *view);

/* Makes a pool for the set if the view's own will not do. Otherwise `out` is left as it is. */
wn_result wn_pool_grow(const wn_view *view, uint32_t set, wn_pool *out);
void wn_cmd_init_pool(VkCommandBuffer cmd, const wn_context *context, const wn_pool *pool);

/* For a range whose draws could take `weight` commands for one instance each. */
uint32_t wn_commands_wanted(const wn_view *view, uint32_t batch, uint64_t weight,
                            uint64_t total_weight);

/* For all expanded ranges of one set. */
uint32_t wn_command_limit(const wn_view *view);

/* ---- survivors.c ---- */

/* With all that follow it. Accepts NULL. */
void wn_gathered_destroy(wn_context *context, struct wn_gathered *gathered);

/* ---- stats.c ---- */

/* With room for what the table and the pools report. On failure too, it is the caller's to push or
 * destroy. */
wn_result wn_report_acquire(wn_view *view, const wn_draw_table *table, const wn_pool pools[WN_SETS],
                            wn_report **out);
void wn_report_push(wn_view *view, wn_report *report);

/* Where the GPU writes the set's WnRangeReports. */
VkDeviceAddress wn_range_reports(const wn_report *report, uint32_t set);

/* NULL until there is one. */
wn_report *wn_newest_completed(const wn_view *view);
const WnExpansionReports *wn_expansion_reports(const wn_report *report, uint32_t set);

/* With all older ones. Accepts NULL. */
void wn_report_destroy(wn_context *context, wn_report *report);

#endif
