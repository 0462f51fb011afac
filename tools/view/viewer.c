#include "view/viewer.h"

bool viewer_create(wn_device *device, viewer *out)
{
    const wn_device_handles *handles = wn_device_get_handles(device);
    *out = (viewer){.device = device};
    return swapchain_create(device, &out->swapchain) &&
           stopwatch_create(handles, &out->stopwatch) &&
           panels_create(handles->context, &out->panels) &&
           lettering_create(handles->context, &out->lettering);
}

void viewer_destroy(viewer *v)
{
    swapchain_destroy(&v->swapchain); /* First, as it waits for the GPU. */
    exhibit_close(v->exhibit);
    lettering_destroy(&v->lettering);
    panels_destroy(&v->panels);
    stopwatch_destroy(&v->stopwatch);
}

bool viewer_open(viewer *v, const render_request *request)
{
    exhibit *opened = exhibit_open(v->device, request);
    if (!opened) {
        return false;
    }
    exhibit_close(v->exhibit);
    v->exhibit = opened;
    v->controls.settings = request->settings;
    v->controls.pilot = v->controls.home = opened->first_camera;
    v->controls.frozen = false;
    return true;
}

static bool has_pyramid(const viewer *v, uint32_t level)
{
    return wn_view_pyramid_level(v->exhibit->renderer.view, 0, level).width > 0;
}

static bool draw_scene(VkCommandBuffer cmd, viewer *v)
{
    controls *c = &v->controls;
    exhibit *e = v->exhibit;
    e->renderer.stopwatch = &v->stopwatch; /* Only for frames in which it was started. */
    const bool drawn = renderer_draw(cmd, &e->renderer, culling_camera(c));
    e->renderer.stopwatch = NULL;
    while (has_pyramid(v, 0) && !has_pyramid(v, c->pyramid_level)) {
        c->pyramid_level--;
    }
    if (!drawn || !c->frozen) {
        return drawn;
    }
    const bool observed =
        observer_draw(cmd, &e->observer, &c->frozen_camera, &c->pilot.camera, !c->hides_removed);
    stopwatch_lap(cmd, &v->stopwatch, "from outside");
    return observed;
}

static bool prepare_overlay(VkCommandBuffer cmd, viewer *v, float content_scale)
{
    const overlay_facts facts = {.controls = &v->controls,
                                 .exhibit = v->exhibit,
                                 .times = &v->stopwatch.finished,
                                 .notice = v->notice};
    return stages_count(cmd, &v->exhibit->stages, culling_camera(&v->controls)) &&
           overlay_write(cmd, &v->lettering, &facts, v->swapchain.extent, content_scale);
}

/* What the culling camera sees fills the window or, once it is frozen, a corner. */
static bool draw_panels(wn_pass *pass, const viewer *v)
{
    const controls *c = &v->controls;
    const exhibit *e = v->exhibit;
    if (c->frozen && !panels_draw_picture(pass, &v->panels, PANEL_WHOLE, e->observer.target)) {
        return false;
    }
    const panel_place place = c->frozen ? PANEL_INSET : PANEL_WHOLE;
    return c->shows_pyramid && has_pyramid(v, c->pyramid_level)
               ? panels_draw_pyramid(pass, &v->panels, place, &e->renderer, culling_camera(c),
                                     c->pyramid_level)
               : panels_draw_picture(pass, &v->panels, place, e->renderer.target);
}

static bool draw_window(VkCommandBuffer cmd, const viewer *v)
{
    const wn_pass_desc desc = {.attachments = v->swapchain.attachments};
    wn_pass *pass;
    swapchain_begin_pass(cmd, &v->swapchain);
    TRY(wn_begin_pass(cmd, wn_device_get_handles(v->device)->context, &desc, &pass));
    const bool drawn =
        draw_panels(pass, v) && (v->controls.hides_overlay || lettering_draw(pass, &v->lettering));
    const bool ended = wn_end_pass(pass) == WN_OK;
    vkCmdEndRenderPass(cmd);
    return drawn && ended;
}

bool viewer_draw(viewer *v, float content_scale)
{
    controls *c = &v->controls;
    c->settings.size[0] = v->swapchain.extent.width;
    c->settings.size[1] = v->swapchain.extent.height;
    const render_settings settings = effective_settings(c);
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(v->device, &cmd));
    if (!renderer_configure(&v->exhibit->renderer, &settings) ||
        !stopwatch_start(cmd, &v->stopwatch) || !draw_scene(cmd, v) ||
        !(c->hides_overlay || prepare_overlay(cmd, v, content_scale)) || !draw_window(cmd, v)) {
        return false;
    }
    stopwatch_lap(cmd, &v->stopwatch, "window");
    return swapchain_present(&v->swapchain);
}
