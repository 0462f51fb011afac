#include "draw/viewpoint.h"

#include <float.h>
#include <math.h>

static float size_of(const float point[3])
{
    return fabsf(point[0]) + fabsf(point[1]) + fabsf(point[2]);
}

wn_result wn_filter_of(const wn_context *context, const wn_visibility *visibility, wn_filter *out)
{
    const wn_host *host = &context->host;
    const wn_viewpoint *camera = wn_viewpoint_of(visibility->camera);
    WN_REQUIRE(host, !camera || camera->context == context,
               "visibility.camera must belong to this context");
    WN_REQUIRE(host, visibility->layer < WN_MAX_LAYERS,
               "visibility.layer (%u) must be below WN_MAX_LAYERS", visibility->layer);
    WN_TRY(wn_check_enum(host, visibility->cast_shadows, WN_SHADOWS_ONLY + 1,
                         "visibility.cast_shadows"));
    const float *min = visibility->bounds.min;
    const float *max = visibility->bounds.max;
    const float reach = size_of(min) + size_of(max); /* A NaN spoils it. */
    const bool ordered = min[0] <= max[0] && min[1] <= max[1] && min[2] <= max[2];
    WN_REQUIRE(host, ordered && reach <= FLT_MAX,
               "visibility.bounds must be finite, with min <= max");
    out->bounds = visibility->bounds;
    out->reach = reach;
    out->camera = camera ? camera->address : 0;
    out->cast_shadows = (uint8_t)visibility->cast_shadows;
    out->layer = (uint8_t)visibility->layer;
    out->ignore_shadows = visibility->ignore_shadows;
    out->culled = false;
    return WN_OK;
}

static inline bool within(const wn_four_planes *planes, const wn_filter *filter)
{
    const wn_box *box = &filter->bounds;
    int outside = 0;
    for (int p = 0; p < 4; p++) {
        const float x = planes->normal[0][p];
        const float y = planes->normal[1][p];
        const float z = planes->normal[2][p];
        const float best_corner = WN_MAX(x * box->min[0], x * box->max[0]) +
                                  WN_MAX(y * box->min[1], y * box->max[1]) +
                                  WN_MAX(z * box->min[2], z * box->max[2]) + planes->offset[p];
        outside |= best_corner + planes->slack[p] * filter->reach < 0;
    }
    return !outside;
}

static bool eye_sees(const wn_eye *eye, const wn_filter *filter, bool clamps_depth)
{
    return within(&eye->planes[0], filter) && (clamps_depth || within(&eye->planes[1], filter));
}

bool wn_viewpoint_sees(const wn_viewpoint *viewpoint, const wn_filter *filter, bool clamps_depth)
{
    if (filter->camera && filter->camera != viewpoint->address) {
        return false;
    }
    if (filter->culled) {
        return true;
    }
    const wn_shadow_casting hidden = viewpoint->shadow ? WN_SHADOWS_OFF : WN_SHADOWS_ONLY;
    if ((viewpoint->hidden_layers >> filter->layer & 1U) || filter->cast_shadows == hidden) {
        return false;
    }
    return filter->reach == 0 || eye_sees(&viewpoint->left, filter, clamps_depth) ||
           (viewpoint->stereo && eye_sees(&viewpoint->right, filter, clamps_depth));
}
