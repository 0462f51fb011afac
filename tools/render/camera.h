/* Placing a camera, and turning it into matrices. */
#ifndef WINNOW_RENDER_CAMERA_H
#define WINNOW_RENDER_CAMERA_H

#include "import/model.h"

#include <winnow/view.h>

typedef struct ball {
    double centre[3];
    double radius;
} ball;

/* Encloses the model. Its radius is never zero. */
ball ball_around(const model *m);

double distance_between(const double a[3], const double b[3]);

/* How far along its axis the camera can see anything within `scene`. Past its near plane. */
double deepest_sight(const model_camera *camera, const ball *scene);

/* A perspective camera with +Y up and no far plane. The two points differ. */
model_camera camera_looking_at(const double eye[3], const double target[3], float y_fov);

/* Sees all of `scene` from the front, a little above and to the right. */
model_camera camera_overview(const ball *scene, float y_fov, float aspect);

/* With reversed Z and Y down. The view matrix only turns: it is for a scene whose origin is at the
 * camera, as after wn_scene_set_origin(scene, camera->position). */
wn_camera camera_matrices(const model_camera *camera, uint32_t width, uint32_t height);

/* The distance along the view axis that a value in the depth image stands for. */
float camera_distance(const wn_camera *camera, float depth);

#endif
