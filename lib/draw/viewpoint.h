/* A view as a camera, which is all that drawing knows of one. */
#ifndef WINNOW_DRAW_VIEWPOINT_H
#define WINNOW_DRAW_VIEWPOINT_H

#include "gpu/gpu.h"

#include <winnow/pass.h>

/* Laid out so that one vector operation tests all four. Normals are of unit length and point in;
 * a plane of zeros rejects nothing. */
typedef struct wn_four_planes {
    float normal[3][4];
    float offset[4];
    float slack[4]; /* How far rounding may move one, per unit from the origin. */
} wn_four_planes;

typedef struct wn_eye {
    float view_projection[16];
    wn_four_planes planes[2]; /* The sides, then the near and far planes. */
} wn_eye;

/* The first member of a wn_view. */
typedef struct wn_viewpoint {
    wn_context *context;
    VkDeviceAddress address; /* Of its WnView. No two views of a frame have the same. */
    bool shadow;
    bool aimed;
    bool stereo;
    uint32_t hidden_layers;
    wn_eye left, right; /* Without stereo, only the left. */
} wn_viewpoint;

static inline const wn_viewpoint *wn_viewpoint_of(const wn_view *view)
{
    return (const wn_viewpoint *)view;
}

/* A wn_visibility that has been checked, and that outlives its camera. */
typedef struct wn_filter {
    VkDeviceAddress camera;
    wn_box bounds;
    float reach; /* The sum of its coordinates' sizes, which rounding follows. 0: no bounds. */
    uint8_t cast_shadows;
    uint8_t layer;
    bool ignore_shadows;
    bool culled; /* A view's survivors: only `camera` can hide them. */
} wn_filter;

wn_result wn_filter_of(const wn_context *context, const wn_visibility *visibility, wn_filter *out);

/* With `clamps_depth`, the near and far planes hide nothing. */
bool wn_viewpoint_sees(const wn_viewpoint *viewpoint, const wn_filter *filter, bool clamps_depth);

#endif
