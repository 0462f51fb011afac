/* The part of a cull that goes inside meshes. */
#ifndef WINNOW_CULL_EXPAND_H
#define WINNOW_CULL_EXPAND_H

#include "cull/view.h"

/* For the views of one wn_cmd_cull that have anything to expand. */
typedef struct wn_expansion {
    wn_context *context;
    const wn_published *scene;
    wn_transient jobs;
    wn_span commands[WN_MAX_VIEWS];
    uint32_t job_count;
    wn_grain finest;
    uint32_t workgroups, range_count; /* The most that a job has. */
} wn_expansion;

/* All that can fail. */
wn_result wn_expansion_prepare(wn_view *const *views, uint32_t view_count, wn_expansion *out);

/* Once the view has entered the phase. `cull` is its WnCull. */
void wn_expansion_add(wn_expansion *e, const wn_view *view, wn_phase phase, VkDeviceAddress cull);

/* Each needs a barrier before it, and the last one after. Triangles are for that grain alone. */
void wn_cmd_expand_meshlets(VkCommandBuffer cmd, const wn_expansion *e);
void wn_cmd_expand_triangles(VkCommandBuffer cmd, const wn_expansion *e);

#endif
