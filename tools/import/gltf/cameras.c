/* A fault in a camera harms only those who look through it, so it is noted and fails nothing. */
#include "import/camera.h"
#include "import/gltf/reader.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Infinite if absent or too large, and NaN if it is not a number. */
static float lens_field(const json_t *lens, const char *key)
{
    const json_t *field = json_object_get(lens, key);
    if (!json_is_number(field)) {
        return field ? NAN : INFINITY;
    }
    double value = json_number_value(field);
    return fabs(value) <= FLT_MAX ? (float)value : value > 0 ? INFINITY : -INFINITY;
}

/* Returns the fault, if any. */
static const char *read_lens(const json_t *json, model_camera *camera)
{
    const char *type = json_string_value(json_object_get(json, "type"));
    camera->orthographic = type && strcmp(type, "orthographic") == 0;
    if (!type || (!camera->orthographic && strcmp(type, "perspective") != 0)) {
        return "is neither perspective nor orthographic";
    }
    const json_t *lens = json_object_get(json, type);
    camera->z_near = lens_field(lens, "znear");
    camera->z_far = lens_field(lens, "zfar");
    if (camera->orthographic) {
        camera->half_height = fabsf(lens_field(lens, "ymag"));
    } else {
        camera->y_fov = lens_field(lens, "yfov");
    }
    return camera_check_lens(camera);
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
        if (!camera.json || !nodes[n].in_scene) {
            continue;
        }
        if (first_placed_by[camera.index].json) {
            m->left_out |= MODEL_CAMERA_PLACEMENTS;
        } else {
            first_placed_by[camera.index] = node;
        }
    }
    for (; m->camera_count < count && gltf_ok(g); m->camera_count++) {
        model_camera *camera = &m->cameras[m->camera_count];
        gltf_item node = first_placed_by[m->camera_count];
        camera->fault =
            node.json ? camera_place(&nodes[node.index].world, camera) : CAMERA_UNPLACED;
        if (!camera->fault) {
            camera->fault = read_lens(gltf_element(g, "cameras", m->camera_count).json, camera);
        }
    }
    free(first_placed_by);
}
