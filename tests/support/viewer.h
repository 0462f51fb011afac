/* A wn_view of a world, whose every cull is audited against the reference. */
#ifndef WINNOW_TESTS_SUPPORT_VIEWER_H
#define WINNOW_TESTS_SUPPORT_VIEWER_H

#include "support/audit.h"
#include "support/camera.h"

typedef struct viewer {
    world *world;
    wn_view *view;
    wn_view_desc desc;
    wn_camera camera;
} viewer;

/* A cull that has been recorded, and what it should give. */
typedef struct pending_cull {
    expectation expected;
    const pending_outputs *outputs;
} pending_cull;

/* Starts with the default camera, and lasts until fixture_release. `desc` may be NULL. */
viewer *viewer_create(world *w, const wn_view_desc *desc);

void viewer_aim(viewer *v, wn_camera camera);

/* Records an update of the scene and a cull of the view. */
void viewer_record(viewer *v);

/* The two halves of reading a recorded cull; see outputs_request. */
pending_cull viewer_request(const viewer *v);
outputs viewer_collect(const pending_cull *pending);

/* All of the above, waiting for the GPU: for several views in one wn_cmd_cull, for one view, or
 * for a new view with the defaults. */
const outputs *viewers_cull_together(viewer *const *viewers, uint32_t count);
outputs viewer_cull(viewer *v, wn_camera camera);
outputs world_cull(world *w, wn_camera camera);

#endif
