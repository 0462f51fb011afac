#include "view/exhibit.h"

#include "cli/print.h"

#include <stdlib.h>
#include <string.h>

/* From outside, the camera orbits the model. From within, something a few instances ahead. */
static double pivot_range(const camera_request *wanted, const model_camera *camera,
                          const renderer *r)
{
    if (wanted->has_target) {
        return distance_between(wanted->eye, wanted->target);
    }
    const double to_centre = distance_between(camera->position, r->extent.centre);
    return wanted->has_eye || to_centre > r->extent.radius ? to_centre : r->shadow_reach / 10;
}

static bool set_up(wn_device *device, const render_request *request, exhibit *e)
{
    /* With meshlets, since any key may call for them next. */
    if (!load_requested(request, true, &e->model)) {
        return false;
    }
    const ball extent = ball_around(&e->model);
    model_camera camera;
    if (!requested_camera(request, &e->model, &extent, &camera) ||
        !renderer_create(device, &e->model, &extent, &request->settings, &e->renderer)) {
        return false;
    }
    const double range = pivot_range(&request->camera, &camera, &e->renderer);
    e->first_camera = pilot_at(&camera, range, &extent);
    return observer_create(&e->renderer, &e->observer) && stages_create(&e->renderer, &e->stages);
}

exhibit *exhibit_open(wn_device *device, const render_request *request)
{
    const size_t input_size = strlen(request->input) + 1;
    exhibit *e = calloc(1, sizeof *e + input_size);
    if (!e) {
        complain("out of memory");
        return NULL;
    }
    memcpy(e->input, request->input, input_size);
    if (!set_up(device, request, e)) {
        exhibit_close(e);
        return NULL;
    }
    return e;
}

void exhibit_close(exhibit *e)
{
    if (e) {
        stages_destroy(&e->stages);
        observer_destroy(&e->observer);
        renderer_destroy(&e->renderer);
        close_input(&e->model);
        free(e);
    }
}
