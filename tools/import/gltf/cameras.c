#include "import/gltf/reader.h"

#include <cglm/vec3.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

static float lens_field(gltf *g, gltf_item lens, const char *key)
{
    double value = gltf_number(g, lens, key, INFINITY);
    return fabs(value) <= FLT_MAX ? (float)value : value > 0 ? INFINITY : -INFINITY;
}

static void read_lens(gltf *g, gltf_item item, model_camera *camera)
{
    const char *type = gltf_string(g, item, "type");
    camera->orthographic = strcmp(type, "orthographic") == 0;
    if (!camera->orthographic && strcmp(type, "perspective") != 0) {
        gltf_fail(g, item, "type must be perspective or orthographic");
    }
    gltf_item lens = gltf_object(g, item, type);
    camera->z_near = lens_field(g, lens, "znear");
    camera->z_far = lens_field(g, lens, "zfar");

    if (camera->orthographic) {
        camera->half_height = fabsf(lens_field(g, lens, "ymag"));
        if (!isnormal(camera->half_height)) {
            gltf_fail(g, item, "needs a ymag other than 0");
        }
        if (!isfinite(camera->z_near) || !isfinite(camera->z_far)) {
            gltf_fail(g, item, "needs a znear and a zfar");
        }
    } else {
        camera->y_fov = lens_field(g, lens, "yfov");
        if (camera->y_fov <= 0 || camera->y_fov >= GLM_PIf) {
            gltf_fail(g, item, "needs a yfov between 0 and pi");
        }
        if (camera->z_near <= 0 || isinf(camera->z_near)) {
            gltf_fail(g, item, "needs a znear above 0");
        }
    }
    if (camera->z_far <= camera->z_near) {
        gltf_fail(g, item, "zfar must be beyond znear");
    }
}

static void unit_column(const affine *world, int column, vec3 out)
{
    double length =
        hypot(hypot(world->rows[0][column], world->rows[1][column]), world->rows[2][column]);
    for (int row = 0; row < 3; row++) {
        out[row] = length > 0 ? (float)(world->rows[row][column] / length) : 0;
    }
}

/* Keeps the line of sight and, as nearly as it can, up. Scale, shear and mirroring are dropped. */
static void read_pose(gltf *g, gltf_item node, const affine *world, model_camera *camera)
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
    if (!usable) {
        gltf_fail(g, node, "its camera's transform is flat or not finite");
    }
}

void gltf_read_cameras(gltf *g, const gltf_node *nodes)
{
    model *m = g->out.model;
    uint32_t count = gltf_count(g, "cameras");
    m->cameras = builder_allocate(&g->out, count, sizeof *m->cameras);
    gltf_item *first_placed_by = builder_allocate(&g->out, count, sizeof *first_placed_by);

    for (uint32_t n = 0; n < m->node_count && gltf_ok(g); n++) {
        gltf_item node = gltf_element(g, "nodes", n);
        gltf_item camera = gltf_follow(g, node, "camera", "cameras");
        if (camera.json && nodes[n].in_scene && !first_placed_by[camera.index].json) {
            first_placed_by[camera.index] = node;
        }
    }
    for (uint32_t c = 0; c < count && gltf_ok(g); c++) {
        gltf_item node = first_placed_by[c];
        if (node.json) {
            model_camera *camera = &m->cameras[m->camera_count++];
            read_lens(g, gltf_element(g, "cameras", c), camera);
            read_pose(g, node, &nodes[node.index].world, camera);
        }
    }
    free(first_placed_by);
}
