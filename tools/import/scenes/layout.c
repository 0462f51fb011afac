#include "import/scenes/layout.h"

layout layout_begin(builder *b, uint32_t instance_count, float tile_size)
{
    model_instance *instances = builder_add_instances(b, instance_count);
    return (layout){.next = instances,
                    .end = instances ? instances + instance_count : NULL,
                    .tile_size = tile_size};
}

bool layout_is_full(const layout *l)
{
    return l->next == l->end;
}

/* The diagonals cut the plane in four, and in each quarter the spiral runs one way. */
void layout_next_tile(layout *l)
{
    int32_t x = l->tile_x;
    int32_t z = l->tile_z;
    if (x >= z && x >= -z) {
        l->tile_z--;
    } else if (x > z) {
        l->tile_x--;
    } else if (x < -z) {
        l->tile_z++;
    } else {
        l->tile_x++;
    }
}

void layout_place(layout *l, uint32_t mesh, vec3s position, float yaw, vec3s scale)
{
    if (layout_is_full(l)) {
        return;
    }
    vec3s heading = xyz(sinf(yaw), 0, cosf(yaw));
    for (uint32_t turn = 0; turn < l->turns; turn++) {
        heading = xyz(heading.z, 0, -heading.x);
        position = xyz(position.z, position.y, -position.x);
    }
    float x = (float)l->tile_x * l->tile_size + position.x;
    float z = (float)l->tile_z * l->tile_size + position.z;
    *l->next++ = (model_instance){
        .transform = {{{heading.z * scale.x, 0, heading.x * scale.z, x},
                       {0, scale.y, 0, position.y},
                       {-heading.x * scale.x, 0, heading.z * scale.z, z}}},
        .mesh = mesh,
        .node = MODEL_UNNAMED,
    };
}

void layout_plant(layout *l, uint32_t mesh, vec3s position, float smallest, float largest)
{
    float yaw = random_between(&l->random, -GLM_PIf, GLM_PIf);
    float size = random_between(&l->random, smallest, largest);
    float height = size * random_between(&l->random, 0.9F, 1.2F);
    float width = random_chance(&l->random, 0.5F) ? -size : size;
    layout_place(l, mesh, position, yaw, xyz(width, height, size));
}

model_camera *add_camera(builder *b, vec3s eye, vec3s target, float fov_degrees)
{
    model_camera *camera = builder_allocate(b, 1, sizeof *camera);
    if (camera) {
        *camera = (model_camera){.position = {eye.x, eye.y, eye.z},
                                 .y_fov = glm_rad(fov_degrees),
                                 .z_near = 0.1F,
                                 .z_far = INFINITY};
        glm_vec3_normalize_to(glms_vec3_sub(eye, target).raw, camera->axes[2]);
        glm_vec3_crossn(GLM_YUP, camera->axes[2], camera->axes[0]);
        glm_vec3_cross(camera->axes[2], camera->axes[0], camera->axes[1]);
        b->model->cameras = camera;
        b->model->camera_count = 1;
    }
    return camera;
}
