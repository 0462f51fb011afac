#include "view/observer.h"

#include "cli/gpu.h"

#include <math.h>
#include <string.h>

bool observer_create(const renderer *r, observer *out)
{
    *out = (observer){.renderer = r};
    TRY(wn_view_create(r->resident.scene, NULL, &out->view));
    return frustum_create(renderer_context(r), &out->frustum);
}

void observer_destroy(observer *o)
{
    frustum_destroy(&o->frustum);
    wn_target_destroy(o->target);
    wn_view_destroy(o->view);
}

static bool match_target(observer *o)
{
    const wn_target_desc *wanted = &wn_target_get_handles(o->renderer->target)->desc;
    if (o->target && memcmp(wanted, &wn_target_get_handles(o->target)->desc, sizeof *wanted) == 0) {
        return true;
    }
    wn_target_destroy(o->target);
    o->target = NULL;
    return wn_target_create(renderer_context(o->renderer), wanted, &o->target) == WN_OK;
}

/* The scene's origin stays at the frozen camera, so that the cull is the same bit for bit. */
static bool aim(const observer *o, const model_camera *frozen, model_camera from)
{
    const renderer *r = o->renderer;
    wn_camera lods = renderer_camera(r, frozen);
    lods.draw_distance = lods.min_pixels = 0;

    /* No far plane may hide the frozen camera's. */
    from.z_far = INFINITY;
    if (from.orthographic) {
        from.z_far = (float)(2 * deepest_sight(&from, &r->extent));
    }
    wn_camera camera = camera_matrices(&from, lods.width, lods.height);
    camera.lod_camera = &lods;
    for (int axis = 0; axis < 3; axis++) {
        double offset = 0;
        for (int i = 0; i < 3; i++) {
            offset += from.axes[axis][i] * (frozen->position[i] - from.position[i]);
        }
        camera.view[12 + axis] = (float)offset;
    }
    TRY(wn_view_set_camera(o->view, &camera));
    const float aspect = (float)lods.width / (float)lods.height;
    return surfaces_aim(&r->surfaces, &from, frozen->position, &r->extent) &&
           sky_aim(&r->sky, &from, aspect) && frustum_aim(&o->frustum, frozen, aspect, &r->extent);
}

/* Everything is drawn over the survivors, and fails the depth test wherever it is one of them. That
 * leaves just what was removed, be it an instance or part of one. */
static bool draw_contents(VkCommandBuffer cmd, const observer *o, bool with_removed)
{
    const renderer *r = o->renderer;
    const wn_pass_desc desc = {.camera = o->view, .target = o->target};
    wn_pass *pass;
    TRY(wn_begin_pass(cmd, renderer_context(r), &desc, &pass));
    const bool drawn = renderer_draw_survivors(pass, r) &&
                       (!with_removed || surfaces_draw(pass, &r->surfaces, SURFACE_REMOVED, o->view,
                                                       WN_PHASE_ALL)) &&
                       renderer_draw_sky_and_glass(pass, r) && frustum_draw(pass, &o->frustum);
    return wn_end_pass(pass) == WN_OK && drawn;
}

bool observer_draw(VkCommandBuffer cmd, observer *o, const model_camera *frozen,
                   const model_camera *from, bool with_removed)
{
    if (!match_target(o) || !aim(o, frozen, *from)) {
        return false;
    }
    with_removed &= o->renderer->settings.cull != CULL_NONE;
    if (with_removed) {
        TRY(wn_cmd_cull(cmd, &o->view, 1, WN_PHASE_ALL));
    }
    TRY(wn_cmd_begin_target(cmd, o->target, &(wn_clear){.depth = 0}));
    const bool drawn = draw_contents(cmd, o, with_removed);
    return wn_cmd_end_target(cmd, o->target) == WN_OK && drawn;
}
