/* Cameras in every convention. With all zero: at the origin, looking down -Z, 90 degrees, 256x256,
 * near 0.1 and no far plane. */
#ifndef WINNOW_TESTS_SUPPORT_CAMERA_H
#define WINNOW_TESTS_SUPPORT_CAMERA_H

#include "support/maths.h"

#include <winnow/view.h>

typedef struct camera_desc {
    vec3 eye; /* Relative to the scene's origin. */
    vec3 forward, up;

    double left, right, bottom, top; /* Tangents or, if orthographic, units. */
    double near_plane, far_plane;    /* An orthographic camera needs a far plane. */
    double tilt_x, tilt_y;           /* Slopes of an oblique near plane. */
    uint32_t width, height;

    bool orthographic, reversed_z, left_handed;
    bool y_up; /* In clip space, as OpenGL has it. Vulkan then shows the picture upside down. */
} camera_desc;

wn_camera make_camera(camera_desc desc);
wn_camera default_camera(void);
wn_camera all_seeing_camera(void); /* The same, ignoring its frustum. */

#endif
