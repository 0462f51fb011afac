#include "render/camera.h"

#include <cglm/cglm.h>
#include <string.h>

double distance_between(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

ball ball_around(const model *m)
{
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    const double radius = distance_between(min, max) / 2;
    return (ball){.centre = {(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2},
                  .radius = radius > 0 ? radius : 1};
}

double deepest_sight(const model_camera *camera, const ball *scene)
{
    const double far_side = distance_between(camera->position, scene->centre) + scene->radius;
    return fmin(fmax(far_side, 2.0 * camera->z_near), camera->z_far);
}

model_camera camera_looking_at(const double eye[3], const double target[3], float y_fov)
{
    /* Reversed Z loses nothing to a close near plane, so it can suit a model of any size. */
    const double range = distance_between(eye, target);
    model_camera camera = {
        .y_fov = y_fov, .z_near = (float)fmin(0.1, range / 1000), .z_far = INFINITY};
    float *right = camera.axes[0];
    float *up = camera.axes[1];
    float *back = camera.axes[2];
    for (int i = 0; i < 3; i++) {
        camera.position[i] = eye[i];
        back[i] = (float)((eye[i] - target[i]) / range);
    }
    const bool vertical = hypotf(back[0], back[2]) < 1e-6F;
    glm_vec3_crossn(vertical ? (vec3){0, 0, -back[1]} : GLM_YUP, back, right);
    glm_vec3_cross(back, right, up);
    return camera;
}

model_camera camera_overview(const ball *scene, float y_fov, float aspect)
{
    static const double direction[3] = {0.48, 0.36, 0.8}; /* Of unit length. */
    const double narrower_half_angle = atan(tan(y_fov / 2.0) * fmin(aspect, 1));
    const double range = scene->radius / sin(narrower_half_angle);
    double eye[3];
    for (int i = 0; i < 3; i++) {
        eye[i] = scene->centre[i] + direction[i] * range;
    }
    return camera_looking_at(eye, scene->centre, y_fov);
}

/* The near plane goes to depth 1 and the far plane, which may be at infinity, to 0. */
static void project(const model_camera *camera, double aspect, mat4 out)
{
    const double z_near = camera->z_near;
    const double z_far = camera->z_far;
    const double half_height =
        camera->orthographic ? camera->half_height : tan(camera->y_fov / 2.0);
    glm_mat4_zero(out);
    out[0][0] = (float)(1 / (half_height * aspect));
    out[1][1] = (float)(-1 / half_height);
    if (camera->orthographic) {
        out[2][2] = (float)(1 / (z_far - z_near));
        out[3][2] = (float)(z_far / (z_far - z_near));
        out[3][3] = 1;
    } else {
        out[2][2] = (float)(z_near / (z_far - z_near));
        out[3][2] = (float)(z_near / (1 - z_near / z_far));
        out[2][3] = -1;
    }
}

wn_camera camera_matrices(const model_camera *camera, uint32_t width, uint32_t height)
{
    mat3 axes;
    memcpy(axes, camera->axes, sizeof axes);
    mat4 view = GLM_MAT4_IDENTITY_INIT;
    glm_mat4_ins3(axes, view);
    glm_mat4_transpose(view);
    mat4 projection;
    project(camera, (double)width / height, projection);

    wn_camera result = {
        .width = width, .height = height, .depth_test = VK_COMPARE_OP_GREATER_OR_EQUAL};
    memcpy(result.view, view, sizeof view);
    memcpy(result.projection, projection, sizeof projection);
    return result;
}

/* Solves depth = (p[10] z + p[14]) / (p[11] z + p[15]) for -z. */
float camera_distance(const wn_camera *camera, float depth)
{
    const float *p = camera->projection;
    return (float)(((double)depth * p[15] - p[14]) / ((double)depth * p[11] - p[10]));
}
