#include "bench/flat.h"

#include "cli/print.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t flat_code[] =
#include "flat.comp.inc"
    ;
static const uint32_t pyramid_code[] =
#include "flat_pyramid.comp.inc"
    ;

static FlatInstance flatten_instance(const model_instance *instance)
{
    const float(*rows)[4] = instance->transform.rows;
    mat3 rotation;
    for (int i = 0; i < 9; i++) {
        rotation[i / 3][i % 3] = rows[i % 3][i / 3];
    }
    const float scale = glm_vec3_norm(rotation[0]);
    glm_mat3_scale(rotation, 1 / scale);
    versor q;
    glm_mat3_quat(rotation, q);
    return (FlatInstance){.position = {rows[0][3], rows[1][3], rows[2][3]},
                          .scale = scale,
                          .rotation = {q[0], q[1], q[2], q[3]},
                          .mesh = instance->mesh};
}

static FlatMesh flatten_mesh(const model *m, const model_mesh *mesh)
{
    FlatMesh out = {.radius = mesh->radius, .lod_count = mesh->lod_count};
    for (int axis = 0; axis < 3; axis++) {
        out.centre[axis] = (mesh->bounds.min[axis] + mesh->bounds.max[axis]) / 2;
    }
    for (uint32_t l = 0; l < mesh->lod_count; l++) {
        const model_part *part = &m->parts[mesh->lods[l].first_part];
        out.lods[l] = (FlatLod){mesh->lods[l].error, part->index_count, part->first_index,
                                (int32_t)part->base_vertex};
    }
    return out;
}

static bool upload(flat *f, const model *m, FlatInstance *instances, FlatMesh *meshes)
{
    for (uint32_t i = 0; i < m->instance_count; i++) {
        instances[i] = flatten_instance(&m->instances[i]);
    }
    for (uint32_t i = 0; i < m->mesh_count; i++) {
        meshes[i] = flatten_mesh(m, &m->meshes[i]);
    }
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(f->gpu->device, &cmd));
    vkCmdFillBuffer(cmd, wn_buffer_span(f->visibility).buffer, 0, VK_WHOLE_SIZE, 0);
    TRY(wn_cmd_upload(cmd, f->instances, 0, instances, m->instance_count * sizeof *instances));
    TRY(wn_cmd_upload(cmd, f->meshes, 0, meshes, m->mesh_count * sizeof *meshes));
    TRY(wn_device_submit(f->gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    return true;
}

static bool create_array(const gpu *g, size_t size, wn_buffer **out, uint64_t *address)
{
    const wn_buffer_desc desc = {.size = size, .usage = WN_BUFFER_INDIRECT};
    TRY(wn_buffer_create(g->handles->context, &desc, out));
    *address = wn_buffer_span(*out).address;
    return true;
}

static bool create_kernels(VkDevice device, VkImageView depth, flat *f)
{
    kernel_desc cull = {.code = {flat_code, sizeof flat_code}, .push_size = sizeof(FlatPush)};
    for (; cull.variant < FLAT_PHASES; cull.variant++) {
        if (!kernel_create(device, &cull, &f->culls[cull.variant])) {
            return false;
        }
    }
    const wn_spirv code = {pyramid_code, sizeof pyramid_code};
    const uint32_t push_size = sizeof(FlatPyramidPush);
    return kernel_create(device, &(kernel_desc){code, push_size, true, depth}, &f->first_level) &&
           kernel_create(device, &(kernel_desc){code, push_size, false, depth}, &f->later_level);
}

bool flat_create(const gpu *g, const model *m, VkImageView depth, flat *out)
{
    const size_t count = m->instance_count;
    *out = (flat){.gpu = g, .push.instance_count = m->instance_count};
    FlatPush *push = &out->push;
    if ((depth && !create_kernels(g->handles->device, depth, out)) ||
        !create_array(g, count * sizeof(uint32_t), &out->visibility, &push->visibility) ||
        !create_array(g, sizeof(float) * FLAT_PITCH * FLAT_FIRST_ROW(FLAT_LEVELS), &out->pyramid,
                      &push->pyramid) ||
        !create_array(g, count * sizeof(FlatInstance), &out->instances, &push->instances) ||
        !create_array(g, m->mesh_count * sizeof(FlatMesh), &out->meshes, &push->meshes) ||
        !create_array(g, count * sizeof(FlatCommand), &out->commands, &push->commands) ||
        !create_array(g, sizeof(uint32_t[2]), &out->count, &push->count)) {
        return false;
    }
    FlatInstance *instances = calloc(count, sizeof *instances);
    FlatMesh *meshes = calloc(m->mesh_count, sizeof *meshes);
    const bool ok =
        instances && meshes ? upload(out, m, instances, meshes) : complain("out of memory");
    free(instances);
    free(meshes);
    return ok;
}

void flat_destroy(flat *f)
{
    for (uint32_t phase = 0; phase < FLAT_PHASES; phase++) {
        kernel_destroy(&f->culls[phase]);
    }
    kernel_destroy(&f->first_level);
    kernel_destroy(&f->later_level);
    wn_buffer_destroy(f->visibility);
    wn_buffer_destroy(f->pyramid);
    wn_buffer_destroy(f->instances);
    wn_buffer_destroy(f->meshes);
    wn_buffer_destroy(f->commands);
    wn_buffer_destroy(f->count);
}

void flat_set_camera(flat *f, const model_camera *camera)
{
    vec3 eye = {(float)camera->position[0], (float)camera->position[1], (float)camera->position[2]};
    for (int r = 0; r < 3; r++) {
        vec3 axis;
        glm_vec3_scale((float *)camera->axes[r], r == 2 ? -1 : 1, axis);
        f->push.view[r] = (wn_vec4){axis[0], axis[1], axis[2], -glm_vec3_dot(axis, eye)};
    }
    const float half_y = camera->y_fov / 2;
    const float half_x = atanf(tanf(half_y) * FLAT_WIDTH / FLAT_HEIGHT);
    f->push.sides = (wn_vec4){cosf(half_x), sinf(half_x), cosf(half_y), sinf(half_y)};
    f->push.z_near = camera->z_near;
    f->push.z_far = camera->z_far;
    f->push.pixel = 2 * tanf(half_y) / FLAT_HEIGHT;
}

void flat_record_kernel(VkCommandBuffer cmd, const flat *f, const kernel *k, VkDeviceSize counter,
                        uint32_t workgroups)
{
    FlatPush push = f->push;
    push.count += counter;
    vkCmdFillBuffer(cmd, wn_buffer_span(f->count).buffer, counter, sizeof(uint32_t), 0);
    memory_barrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    kernel_dispatch(cmd, k, &push, workgroups);
    memory_barrier(cmd, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                   VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT);
}

static void record_phase(VkCommandBuffer cmd, const flat *f, uint32_t phase)
{
    flat_record_kernel(cmd, f, &f->culls[phase], phase == FLAT_LATE ? sizeof(uint32_t) : 0,
                       (f->push.instance_count + FLAT_WORKGROUP - 1) / FLAT_WORKGROUP);
}

bool flat_record_cull(VkCommandBuffer cmd, void *user)
{
    record_phase(cmd, user, FLAT_FRUSTUM);
    return true;
}

bool flat_record_pyramid(VkCommandBuffer cmd, void *user)
{
    const flat *f = user;
    const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    memory_barrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, compute);
    for (FlatPyramidPush push = {f->push.pyramid, 0}; push.level < FLAT_LEVELS; push.level++) {
        const uint32_t texels =
            (FLAT_LAST(FLAT_WIDTH, push.level) + 1) * (FLAT_LAST(FLAT_HEIGHT, push.level) + 1);
        kernel_dispatch(cmd, push.level == 0 ? &f->first_level : &f->later_level, &push,
                        (texels + FLAT_WORKGROUP - 1) / FLAT_WORKGROUP);
        memory_barrier(cmd, compute, compute);
    }
    return true;
}

bool flat_record_frame(VkCommandBuffer cmd, void *user)
{
    record_phase(cmd, user, FLAT_EARLY);
    flat_record_pyramid(cmd, user);
    record_phase(cmd, user, FLAT_LATE);
    return true;
}

bool flat_survivors(const flat *f, uint32_t *out)
{
    VkCommandBuffer cmd;
    wn_readback *count;
    TRY(wn_device_begin_frame(f->gpu->device, &cmd));
    TRY(wn_cmd_read_back(cmd, f->gpu->handles->context, wn_buffer_span(f->count), &count));
    const bool ok = wn_device_submit(f->gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE) == WN_OK &&
                    wn_device_wait(f->gpu->device) == WN_OK;
    if (ok) {
        memcpy(out, wn_readback_data(count), sizeof *out);
    }
    wn_readback_destroy(count);
    return ok;
}
