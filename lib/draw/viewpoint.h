/* A view as a camera, which is all that drawing knows of one. */
#ifndef WINNOW_DRAW_VIEWPOINT_H
#define WINNOW_DRAW_VIEWPOINT_H

#include "gpu/gpu.h"
#include "winnow/shared.h"

#include <winnow/pass.h>

enum { WN_SIDE_PLANES = 4, WN_VIEWPOINT_PLANES = 6 };

/* The first member of a wn_view. */
typedef struct wn_viewpoint {
    wn_context *context;
    VkDeviceAddress address; /* Of its WnView. No two views of a frame have the same. */
    bool shadow;
    bool aimed;
    uint32_t hidden_layers;
    float view_projection[16];

    /* The sides first. Normals are of unit length and point in. */
    wn_vec4 planes[WN_VIEWPOINT_PLANES];
    float slack[WN_VIEWPOINT_PLANES]; /* How far rounding may move one, per unit from the origin. */
    uint32_t plane_count;
} wn_viewpoint;

static inline const wn_viewpoint *wn_viewpoint_of(const wn_view *view)
{
    return (const wn_viewpoint *)view;
}

/* A wn_visibility that has been checked, and that outlives its camera. */
typedef struct wn_filter {
    wn_box bounds;
    VkDeviceAddress camera;
    wn_shadow_casting cast_shadows;
    uint8_t layer;
    bool bounded;
    bool ignore_shadows;
} wn_filter;

wn_result wn_filter_of(const wn_context *context, const wn_visibility *visibility, wn_filter *out);

/* With `clamps_depth`, the near and far planes hide nothing. */
bool wn_viewpoint_sees(const wn_viewpoint *viewpoint, const wn_filter *filter, bool clamps_depth);

#endif
