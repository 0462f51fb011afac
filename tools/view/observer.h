/* The look from outside at a frozen cull: what it kept, what it removed, and its frustum.
 *
 * The renderer goes on culling and drawing for the frozen camera, so that occlusion still comes
 * from that camera's depth. The observer draws the same commands again through its own. */
#ifndef WINNOW_VIEW_OBSERVER_H
#define WINNOW_VIEW_OBSERVER_H

#include "render/renderer.h"
#include "view/frustum.h"

typedef struct observer {
    const renderer *renderer;
    wn_view *view;     /* All in the observer's frustum, at the frozen camera's LODs. */
    wn_target *target; /* Like the renderer's, from the first draw on. */
    frustum frustum;
} observer;

/* `out` is to be destroyed even after a failure. */
bool observer_create(const renderer *r, observer *out);
void observer_destroy(observer *o);

/* Follows renderer_draw with the camera `frozen`. */
bool observer_draw(VkCommandBuffer cmd, observer *o, const model_camera *frozen,
                   const model_camera *from, bool with_removed);

#endif
