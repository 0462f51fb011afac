#include "bench/subject.h"

#include <cglm/cglm.h>

static const float FOV_DEGREES = 60, GLANCE_DEGREES = 35;

/* The camera looks to both sides once in a GLANCE, and walks there and back in a ROUND_TRIP. */
enum { GLANCE_FRAMES = 100, ROUND_TRIP_FRAMES = 400 };

static double mean_instance_radius(const model *m)
{
    double sum = 0;
    for (const model_instance *i = m->instances; i < m->instances + m->instance_count; i++) {
        sum += m->meshes[i->mesh].radius * glm_vec3_norm((float *)i->transform.rows[0]);
    }
    return sum / m->instance_count;
}

/* At three times a copy's radius on the ground, there is a clear aisle along the diagonal. */
static double spacing_of(const model *m, const ball *extent)
{
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    return 3 * fmax(hypot(max[0] - min[0], max[2] - min[2]) / 2, extent->radius / 10);
}

static model_camera at_the_aisle(const subject *s)
{
    const double *centre = s->extent.centre;
    const double eye[3] = {centre[0] - s->spacing / 2, centre[1] + s->extent.radius / 4,
                           centre[2] + s->spacing};
    const double target[3] = {eye[0] + s->spacing, eye[1], eye[2] - s->spacing};
    return camera_looking_at(eye, target, glm_rad(FOV_DEGREES));
}

subject subject_of(const model *m, uint32_t instances, const uint32_t size[2], float lod_error)
{
    subject s = {
        .model = m, .size = {size[0], size[1]}, .extent = ball_around(m), .lod_error = lod_error};
    s.spacing = spacing_of(m, &s.extent);
    if (instances > m->instance_count) {
        s.path = "a walk among the copies";
        s.start = at_the_aisle(&s);
        s.reach = s.spacing;
        return s;
    }
    for (uint32_t i = 0; i < m->camera_count; i++) {
        if (!m->cameras[i].fault) {
            s.path = "a walk from its camera";
            s.start = m->cameras[i];
            s.reach = fmax(mean_instance_radius(m), DBL_MIN);
            return s;
        }
    }
    s.path = "a circle around it";
    s.start = camera_overview(&s.extent, glm_rad(FOV_DEGREES), (float)size[0] / (float)size[1]);
    return s;
}

model_instance subject_instance(const subject *s, uint32_t index)
{
    const uint32_t copy = index / s->model->instance_count;
    const uint32_t side = (uint32_t)sqrt(copy);
    const uint32_t along_rim = copy - side * side;
    const uint32_t column = along_rim < side ? along_rim : side;
    const uint32_t row = along_rim < side ? side : along_rim - side;
    model_instance instance = s->model->instances[index % s->model->instance_count];
    instance.transform.rows[0][3] += (float)(column * s->spacing);
    instance.transform.rows[2][3] -= (float)(row * s->spacing);
    return instance;
}

static void turn(model_camera *camera, double radians)
{
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_rotate(camera->axes[axis], (float)radians, GLM_YUP);
    }
}

model_camera subject_camera(const subject *s, uint32_t frame)
{
    const double trip = 2 * GLM_PI * (frame % ROUND_TRIP_FRAMES) / ROUND_TRIP_FRAMES;
    model_camera camera = s->start;
    if (s->reach > 0) {
        for (int i = 0; i < 3; i++) {
            camera.position[i] -= camera.axes[2][i] * s->reach * sin(trip / 2);
        }
        turn(&camera, glm_rad(GLANCE_DEGREES) * sin(trip * ROUND_TRIP_FRAMES / GLANCE_FRAMES));
        return camera;
    }
    const double range = distance_between(camera.position, s->extent.centre);
    turn(&camera, trip);
    for (int i = 0; i < 3; i++) {
        camera.position[i] = s->extent.centre[i] + camera.axes[2][i] * range;
    }
    return camera;
}
