/* A view as the files of this folder see it. */
#ifndef WINNOW_CULL_VIEW_H
#define WINNOW_CULL_VIEW_H

#include "draw/viewpoint.h"
#include "internal/cull.h"
#include "scene/scene.h"

enum {
    WN_TABLE_RANGES,
    WN_TABLE_DRAWS,
    WN_TABLE_COUNTS,
    WN_TABLE_COMMANDS,
    WN_TABLE_SPANS,
    WN_TABLE_ARRAYS
};

/* Every command that the view could need, by range, and the room to write them. */
typedef struct wn_draw_table {
    wn_buffer *buffer;
    wn_span arrays[WN_TABLE_ARRAYS];
    wn_span staged_ranges, staged_draws; /* To copy into the arrays before their first use. */
    uint64_t mesh_version;

    wn_range *ranges;
    uint32_t *first_range; /* Of each batch, and the end of the last. */
    uint32_t range_count, batch_count;
} wn_draw_table;

enum { WN_STAMP_START, WN_STAMP_CULLED, WN_STAMP_END, WN_STAMPS };

/* Where one cull leaves its statistics. A view keeps one for each cull in flight, and one more. */
typedef struct wn_report {
    wn_retiree retiree;
    struct wn_report *older;
    wn_buffer *ranges; /* Mapped WnRangeReports. */
    VkQueryPool stamps;
    uint64_t frame;
    uint32_t range_count, instances, capacity;
} wn_report;

struct wn_view {
    wn_viewpoint viewpoint; /* First, so that lib/draw can find it. */
    wn_scene *scene;        /* Null for a camera alone. */
    wn_context *context;
    wn_view_desc desc; /* With the view's own copy of the batch map. */
    wn_buffer *header; /* A WnView. */
    bool has_camera;   /* And a scene, so it can be culled. */
    WnFrustum frustum;

    wn_draw_table table;
    wn_buffer *list;
    wn_sorter sorter;
    wn_report *reports; /* Newest first. */

    struct wn_gathered *gathered; /* See survivors.c. */
};

static inline uint32_t wn_list_capacity(const wn_buffer *list)
{
    return (uint32_t)(wn_buffer_span(list).size / sizeof(uint32_t));
}

/* ---- frustum.c ---- */

wn_result wn_frustum_of(const wn_host *host, const wn_camera *camera, bool shadow, WnFrustum *out);

/* ---- draw_table.c ---- */

/* For the scene as published. On failure too, `out` is the caller's to destroy. */
wn_result wn_draw_table_create(const wn_view *view, wn_draw_table *out);
void wn_draw_table_destroy(wn_context *context, const wn_draw_table *table);

/* The GPU always has a range, even an empty one, since a range's report counts the survivors. */
static inline uint32_t wn_gpu_range_count(const wn_draw_table *table)
{
    return WN_MAX(table->range_count, 1);
}

/* ---- survivors.c ---- */

/* With all that follow it. Accepts NULL. */
void wn_gathered_destroy(wn_context *context, struct wn_gathered *gathered);

/* ---- stats.c ---- */

/* A report with room for that many ranges. On failure too, it is the caller's to push or destroy.
 */
wn_result wn_report_acquire(wn_view *view, uint32_t range_count, wn_report **out);
void wn_report_push(wn_view *view, wn_report *report);

/* With all older ones. Accepts NULL. */
void wn_report_destroy(wn_context *context, wn_report *report);

#endif
