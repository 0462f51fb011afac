/* An input that the viewer has open: the model, and all on the GPU that depends on it. */
#ifndef WINNOW_VIEW_EXHIBIT_H
#define WINNOW_VIEW_EXHIBIT_H

#include "render/request.h"
#include "view/observer.h"
#include "view/pilot.h"
#include "view/stages.h"

typedef struct exhibit {
    model model;
    pilot first_camera;
    renderer renderer;
    observer observer;
    stages stages;
    char input[]; /* As the request had it. */
} exhibit;

/* NULL after a failure, which leaves the device usable. */
exhibit *exhibit_open(wn_device *device, const render_request *request);

/* Accepts NULL. */
void exhibit_close(exhibit *e);

#endif
