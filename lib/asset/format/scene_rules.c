/* Flags are not checked: a reader ignores the bits that it does not know. */
#include "asset/format/rules.h"

#include <float.h>

#define PI 3.14159265358979323846

static bool is_name(const wn_asset_contents *file, uint32_t name)
{
    return name < file->names_size || name == WN_ASSET_NONE;
}

static wn_result check_material(const wn_host *host, const wn_asset_contents *file, uint32_t i)
{
    const wn_asset_material *material = &file->materials[i];
    WN_VALID(host, is_name(file, material->name), "material %u has a name past the names' end", i);
    WN_VALID(host, material->alpha_mode <= WN_ALPHA_BLEND,
             "material %u has the unknown alpha mode %u", i, material->alpha_mode);
    WN_VALID(host, wn_all_within(material->colour, 4, FLT_MAX) && isfinite(material->alpha_cutoff),
             "material %u must have a finite colour and cutoff", i);
    return WN_OK;
}

static wn_result check_instance(const wn_host *host, const wn_asset_contents *file, uint32_t i)
{
    const wn_asset_instance *instance = &file->instances[i];
    WN_VALID(host, instance->mesh < file->mesh_count, "instance %u names mesh %u, of only %u", i,
             instance->mesh, file->mesh_count);
    WN_VALID(host, instance->node < file->node_count || instance->node == WN_ASSET_NONE,
             "instance %u names node %u, of only %u", i, instance->node, file->node_count);
    for (int row = 0; row < 3; row++) {
        WN_VALID(host, wn_all_within(instance->transform.rows[row], 4, WN_MAX_COORDINATE),
                 "instance %u must have a finite transform, within WN_MAX_COORDINATE", i);
    }
    return WN_OK;
}

static bool has_pose(const wn_asset_camera *camera)
{
    bool valid = true;
    for (int i = 0; i < 3; i++) {
        valid &= fabs(camera->position[i]) <= WN_MAX_COORDINATE;
        valid &= wn_all_within(camera->axes[i], 3, FLT_MAX);
    }
    return valid;
}

static bool has_lens(const wn_asset_camera *camera)
{
    const bool deep = isfinite(camera->z_near) && camera->z_far > camera->z_near;
    if (camera->type == WN_CAMERA_ORTHOGRAPHIC) {
        return deep && isfinite(camera->z_far) && isfinite(camera->half_height) &&
               camera->half_height > 0;
    }
    return camera->type == WN_CAMERA_PERSPECTIVE && deep && camera->z_near > 0 &&
           camera->y_fov > 0 && camera->y_fov < PI;
}

wn_result wn_check_asset_scene(const wn_host *host, const wn_asset_contents *contents)
{
    WN_VALID(host, contents->names_size == 0 || contents->names[contents->names_size - 1] == '\0',
             "the last name must end with a zero byte");
    for (uint32_t i = 0; i < contents->material_count; i++) {
        WN_TRY(check_material(host, contents, i));
    }
    for (uint32_t i = 0; i < contents->node_count; i++) {
        WN_VALID(host, is_name(contents, contents->nodes[i].name),
                 "node %u has a name past the names' end", i);
    }
    for (uint32_t i = 0; i < contents->instance_count; i++) {
        WN_TRY(check_instance(host, contents, i));
    }
    for (uint32_t i = 0; i < contents->camera_count; i++) {
        const wn_asset_camera *camera = &contents->cameras[i];
        WN_VALID(host, camera->type == WN_CAMERA_UNUSABLE || (has_pose(camera) && has_lens(camera)),
                 "camera %u must have a finite pose and a possible lens", i);
    }
    return WN_OK;
}
