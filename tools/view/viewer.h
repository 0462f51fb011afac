/* The viewer's state, and one frame of it. */
#ifndef WINNOW_VIEW_VIEWER_H
#define WINNOW_VIEW_VIEWER_H

#include "view/overlay.h"
#include "view/panels.h"
#include "view/swapchain.h"

typedef struct viewer {
    wn_device *device;
    swapchain swapchain;
    stopwatch stopwatch;
    panels panels;
    lettering lettering;

    exhibit *exhibit;
    controls controls;
    const char *notice; /* For the overlay; optional. */
} viewer;

/* `out` stays where it is until it is destroyed, which it is to be even after a failure. */
bool viewer_create(wn_device *device, viewer *out);
void viewer_destroy(viewer *v);

/* Replaces the exhibit and goes to its first camera. A failure changes nothing. */
bool viewer_open(viewer *v, const render_request *request);

/* Draws and presents a frame. The swapchain has an image for it. */
bool viewer_draw(viewer *v, float content_scale);

#endif
