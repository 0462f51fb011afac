#include "render/cascades.h"

#include <cglm/cglm.h>

enum { LEAST_SIZE = 256, MOST_SIZE = 4096 };

/* Each cascade ends this many times farther out than the one before. */
static const double GROWTH = 4;

/* Past this many of its radii, an instance is too small on screen for its shadow to be missed. */
static const double REACH_IN_RADII = 100;

uint32_t cascade_size(uint32_t width, uint32_t height)
{
    uint32_t size = LEAST_SIZE;
    while (size < MOST_SIZE && (size < width || size < height)) {
        size *= 2;
    }
    return size;
}

static double placed_radius(const model *m, const model_instance *instance)
{
    const float(*rows)[4] = instance->transform.rows;
    double scale = 0;
    for (int axis = 0; axis < 3; axis++) {
        scale = fmax(scale, glm_vec3_norm((vec3){rows[0][axis], rows[1][axis], rows[2][axis]}));
    }
    return scale * m->meshes[instance->mesh].radius;
}

/* Models come in any unit, so the measure is the size of their instances. */
double shadow_reach(const model *m, const ball *scene)
{
    double total = 0;
    for (uint32_t i = 0; i < m->instance_count; i++) {
        total += placed_radius(m, &m->instances[i]);
    }
    const double across = 2 * scene->radius;
    return total > 0 ? fmin(REACH_IN_RADII * total / m->instance_count, across) : across;
}

/* A camera that backs out of the scene sees more of it, and soon all. The distance follows in
 * whole doublings, since any change of it moves every texel. */
static double shadow_distance(const model_camera *from, const ball *scene, double reach)
{
    const double gap = fmax(distance_between(from->position, scene->centre) - scene->radius, 0);
    return fmin(reach * exp2(ceil(log2(1 + 3 * gap / reach))), from->z_far);
}

/* The least ball around the view from one distance to another. Turning cannot change its size. */
static ball ball_around_slice(const model_camera *from, double aspect, double start, double end)
{
    const double to_corner = hypot(1, aspect);
    const double slope = from->orthographic ? 0 : tan(from->y_fov / 2.0) * to_corner;
    const double end_radius = from->orthographic ? from->half_height * to_corner : slope * end;
    const double middle = fmin((start + end) / 2 * (1 + slope * slope), end);

    ball around = {.radius = hypot(end - middle, end_radius)};
    for (int i = 0; i < 3; i++) {
        around.centre[i] = from->position[i] - from->axes[2][i] * middle;
    }
    return around;
}

static double along(const float axis[3], const double point[3])
{
    return axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
}

/* Moves in whole texels, so that the edges of shadows do not crawl. */
static wn_camera sun_camera(const ball *lit, const double origin[3], uint32_t size)
{
    model_camera sun = camera_looking_at((double[]){TOWARDS_SUN}, (double[]){0, 0, 0}, 0);
    sun.orthographic = true;
    sun.half_height = sun.z_far = (float)lit->radius;
    sun.z_near = -sun.z_far;

    wn_camera camera = camera_matrices(&sun, size, size);
    const double texel = 2.0 * sun.half_height / size;
    for (int i = 0; i < 3; i++) {
        const double centre = texel * round(along(sun.axes[i], lit->centre) / texel);
        camera.view[12 + i] = (float)(along(sun.axes[i], origin) - centre);
    }
    return camera;
}

void fit_cascades(const model_camera *from, const wn_camera *viewer, const ball *scene,
                  double reach, wn_camera out[CASCADE_COUNT])
{
    const uint32_t size = cascade_size(viewer->width, viewer->height);
    const double aspect = (double)viewer->width / viewer->height;
    const double distance = shadow_distance(from, scene, reach);
    ball everything = *scene;
    everything.radius /= CASCADE_FADE_START;

    double start = 0;
    for (int i = 0; i < CASCADE_COUNT; i++) {
        const double end = distance / pow(GROWTH, CASCADE_COUNT - 1 - i);
        const ball slice = ball_around_slice(from, aspect, start, end);
        out[i] = sun_camera(slice.radius < everything.radius ? &slice : &everything, from->position,
                            size);
        out[i].depth_clamp = true; /* Casters may lie anywhere between the cube and the sun. */
        out[i].ignore_frustum = viewer->ignore_frustum;
        out[i].samples = 1;
        out[i].lod_camera = viewer;
        start = end;
    }
}
