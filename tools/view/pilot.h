/* A camera under the mouse and keyboard: it flies, and it orbits a pivot straight ahead. */
#ifndef WINNOW_VIEW_PILOT_H
#define WINNOW_VIEW_PILOT_H

#include "render/camera.h"
#include "view/window.h"

typedef struct pilot {
    model_camera camera;
    double range; /* To the pivot. It sets the pace too, so that any unit of length suits. */
    double least_range, most_range;
} pilot;

/* The pivot is `range` ahead. `extent` encloses the model. */
pilot pilot_at(const model_camera *camera, double range, const ball *extent);

/* Without any input, the camera stays the same bit for bit. */
void pilot_steer(pilot *p, const window *w);

#endif
