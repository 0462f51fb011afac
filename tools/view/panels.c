#include "view/panels.h"

#include "cli/gpu.h"
#include "view/shaders/values.h"

#include <math.h>

static const uint32_t panel_vert[] =
#include "panel.vert.inc"
    ;
static const uint32_t picture_frag[] =
#include "picture.frag.inc"
    ;
static const uint32_t pyramid_frag[] =
#include "pyramid.frag.inc"
    ;

static const wn_vec4 areas[] = {
    [PANEL_WHOLE] = {-1, -1, 1, 1}, [PANEL_INSET] = {0.38F, 0.38F, 0.98F, 0.98F}};

/* Black is this many times as far off as white. */
static const double GREY_RANGE = 1000;

bool panels_create(wn_context *context, panels *out)
{
    *out = (panels){0};
    TRY(wn_properties_create(context, sizeof(PanelValues), &out->values));
    wn_material_desc desc = {.vertex = WN_SPIRV(panel_vert),
                             .fragment = WN_SPIRV(picture_frag),
                             .cull = WN_CULL_NONE,
                             .properties = out->values};
    TRY(wn_material_create(context, &desc, &out->picture));
    desc.fragment = (wn_spirv)WN_SPIRV(pyramid_frag);
    return wn_material_create(context, &desc, &out->pyramid) == WN_OK;
}

void panels_destroy(panels *p)
{
    wn_material_destroy(p->picture);
    wn_material_destroy(p->pyramid);
    wn_properties_destroy(p->values);
}

static bool draw(wn_pass *pass, const panels *p, const wn_material *material,
                 const PanelValues *values)
{
    TRY(wn_properties_set(p->values, 0, values, sizeof *values));
    const wn_procedural strip = {.material = material, .topology = WN_TRIANGLE_STRIP};
    return wn_draw_procedural(pass, &strip, 4, 1) == WN_OK;
}

bool panels_draw_picture(wn_pass *pass, const panels *p, panel_place place, const wn_target *target)
{
    const wn_texture picture = {.view = wn_target_get_handles(target)->resolved_colour.view,
                                .sampling = place == PANEL_WHOLE ? WN_SAMPLING_NEAREST
                                                                 : WN_SAMPLING_LINEAR};
    TRY(wn_properties_set_texture(p->values, 0, &picture));
    return draw(pass, p, p->picture, &(PanelValues){.area = areas[place]});
}

static float depth_at(const wn_camera *camera, double distance)
{
    const float *p = camera->projection;
    return (float)((p[14] - p[10] * distance) / (p[15] - p[11] * distance));
}

bool panels_draw_pyramid(wn_pass *pass, const panels *p, panel_place place, const renderer *r,
                         const model_camera *camera, uint32_t level)
{
    const wn_camera matrices = renderer_camera(r, camera);
    const double farthest = 0.99 * deepest_sight(camera, &r->extent); /* Short of depth 0. */
    const double gap = distance_between(camera->position, r->extent.centre) - r->extent.radius;
    const double nearest = fmin(fmax(gap, farthest / GREY_RANGE), farthest / 2);
    const wn_pyramid_level shown = wn_view_pyramid_level(r->view, 0, level);
    const PanelValues values = {.area = areas[place],
                                .texels = shown.texels.address,
                                .pitch = shown.pitch,
                                .level = level,
                                .width = matrices.width,
                                .height = matrices.height,
                                .white = depth_at(&matrices, nearest),
                                .black = depth_at(&matrices, farthest)};
    return draw(pass, p, p->pyramid, &values);
}
