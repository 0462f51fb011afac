#include "draw/viewpoint.h"

#include <math.h>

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
    bool bounded = false;
    for (int i = 0; i < 3; i++) {
        const float low = visibility->bounds.min[i];
        const float high = visibility->bounds.max[i];
        WN_REQUIRE(host, -WN_MAX_COORDINATE <= low && low <= high && high <= WN_MAX_COORDINATE,
                   "visibility.bounds must have min <= max, within WN_MAX_COORDINATE");
        bounded |= low != 0 || high != 0;
    }
    *out = (wn_filter){.bounds = visibility->bounds,
                       .camera = camera ? camera->address : 0,
                       .cast_shadows = visibility->cast_shadows,
                       .layer = (uint8_t)visibility->layer,
                       .bounded = bounded,
                       .ignore_shadows = visibility->ignore_shadows};
    return WN_OK;
}

static bool within_planes(const wn_viewpoint *viewpoint, const wn_box *box, uint32_t plane_count)
{
    float reach = 0;
    for (int i = 0; i < 3; i++) {
        reach += WN_MAX(fabsf(box->min[i]), fabsf(box->max[i]));
    }
    for (uint32_t p = 0; p < plane_count; p++) {
        const wn_vec4 plane = viewpoint->planes[p];
        const float best_corner = plane.x * (plane.x > 0 ? box->max[0] : box->min[0]) +
                                  plane.y * (plane.y > 0 ? box->max[1] : box->min[1]) +
                                  plane.z * (plane.z > 0 ? box->max[2] : box->min[2]) + plane.w;
        if (best_corner + viewpoint->slack[p] * reach < 0) {
            return false;
        }
    }
    return true;
}

bool wn_viewpoint_sees(const wn_viewpoint *viewpoint, const wn_filter *filter, bool clamps_depth)
{
    const wn_shadow_casting hidden = viewpoint->shadow ? WN_SHADOWS_OFF : WN_SHADOWS_ONLY;
    const uint32_t planes =
        clamps_depth ? WN_MIN(viewpoint->plane_count, WN_SIDE_PLANES) : viewpoint->plane_count;
    return (!filter->camera || filter->camera == viewpoint->address) &&
           !(viewpoint->hidden_layers >> filter->layer & 1U) && filter->cast_shadows != hidden &&
           (!filter->bounded || within_planes(viewpoint, &filter->bounds, planes));
}
