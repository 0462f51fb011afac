/* winnow view: shows a scene until the window closes, and then ends as `render` does. */
#include "render/outcome.h"
#include "view/viewer.h"

#include <stdio.h>
#include <string.h>

/* The request as the keys and any dropped file have changed it. */
static render_request current_request(const render_request *first, const viewer *v)
{
    render_request request = *first;
    request.input = v->exhibit->input;
    request.settings = effective_settings(&v->controls);
    return request;
}

static void open_dropped(viewer *v, const render_request *first, const char *path)
{
    render_request request = *first;
    request.input = path;
    request.settings = v->controls.settings;
    request.camera = (camera_request){.y_fov = first->camera.y_fov};
    v->notice = viewer_open(v, &request) ? NULL : "That file did not open; the terminal says why.";
}

typedef struct title {
    char text[512];
} title;

static title title_for(const viewer *v)
{
    const controls *c = &v->controls;
    title t;
    (void)snprintf(t.text, sizeof t.text, "%.400s - %ux%u, cull %s, by %s%s - Winnow",
                   v->exhibit->input, c->settings.size[0], c->settings.size[1],
                   cull_level_name(c->settings.cull), paint_name(c->settings.paint),
                   c->frozen ? ", frozen" : "");
    return t;
}

static bool show(viewer *v, window *w, const render_request *request)
{
    title shown = {0};
    for (uint32_t frames = 0; request->frames == 0 || frames < request->frames;) {
        const bool open = window_poll(w);
        if (w->events.dropped) {
            open_dropped(v, request, w->events.dropped);
        }
        controls_update(&v->controls, w);
        if (!open || v->controls.quits) {
            break;
        }
        bool got_image;
        if (!swapchain_acquire(&v->swapchain, w->pixels, &got_image) ||
            (got_image && !viewer_draw(v, w->content_scale))) {
            return false;
        }
        frames += got_image;
        const title fresh = title_for(v);
        if (strcmp(fresh.text, shown.text) != 0) {
            shown = fresh;
            glfwSetWindowTitle(w->glfw, shown.text);
        }
    }
    return true;
}

/* One more frame, offscreen, gives the files and the report. */
static bool conclude(viewer *v, const render_request *first)
{
    render_request request = current_request(first, v);
    request.frames = 1;
    exhibit *e = v->exhibit;
    outcome result;
    return renderer_configure(&e->renderer, &request.settings) &&
           draw_and_save(&request, &e->renderer, culling_camera(&v->controls), &result) &&
           report_outcome(&request, &e->model, &result);
}

static bool view_in(window *w, render_request *request)
{
    gpu g;
    request->gpu.presentation = window_presentation(w);
    if (!gpu_open(&request->gpu, &g)) {
        return false;
    }
    viewer v;
    const bool succeeded = viewer_create(g.device, &v) && viewer_open(&v, request) &&
                           show(&v, w, request) && conclude(&v, request);
    viewer_destroy(&v);
    return gpu_close(&g, succeeded);
}

status view_command(int argc, char **argv)
{
    static const render_usage use = {
        .command = "view",
        .description = "Shows a scene in a window, to fly through and watch being culled. The "
                       "window lists the keys.\nWhen it closes, the outputs are of what the "
                       "culling camera saw last.",
        .frames_help = "Close after N frames (default: stay open)"};
    render_request request;
    const status parsed = parse_render_request(&use, argc, argv, &request);
    if (parsed != STATUS_OK) {
        return parsed;
    }
    window w;
    const bool succeeded = window_open(request.settings.size, &w) && view_in(&w, &request);
    window_close(&w);
    return succeeded ? STATUS_OK : STATUS_FAILED;
}
