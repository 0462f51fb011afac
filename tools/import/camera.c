#include "import/camera.h"

#include <cglm/vec3.h>
#include <float.h>

const char *camera_check_lens(const model_camera *camera)
{
    if (camera->orthographic) {
        if (!isnormal(camera->half_height)) {
            return "needs a ymag other than 0";
        }
        if (!isfinite(camera->z_near) || !isfinite(camera->z_far)) {
            return "needs a znear and a zfar";
        }
    } else {
        if (!(camera->y_fov >= FLT_MIN && camera->y_fov < GLM_PIf)) {
            return "needs a yfov between 0 and pi";
        }
        if (camera->z_near <= 0 || !isfinite(camera->z_near)) {
            return "needs a znear above 0";
        }
    }
    return camera->z_far > camera->z_near ? NULL : "needs a zfar beyond its znear";
}

static void unit_column(const affine *world, int column, vec3 out)
{
    double length =
        hypot(hypot(world->rows[0][column], world->rows[1][column]), world->rows[2][column]);
    for (int row = 0; row < 3; row++) {
        out[row] = length > 0 ? (float)(world->rows[row][column] / length) : 0;
    }
}

const char *camera_place(const affine *world, model_camera *camera)
{
    vec3 up;
    unit_column(world, 1, up);
    unit_column(world, 2, camera->axes[2]);
    glm_vec3_crossn(up, camera->axes[2], camera->axes[0]);
    glm_vec3_cross(camera->axes[2], camera->axes[0], camera->axes[1]);

    bool usable = glm_vec3_norm(camera->axes[1]) > 0.5F;
    for (int axis = 0; axis < 3; axis++) {
        camera->position[axis] = world->rows[axis][3];
        usable = usable && fabs(camera->position[axis]) <= WN_MAX_COORDINATE;
    }
    return usable ? NULL : "has a transform that is flat or not finite";
}
