#include "bench/swarm.h"

#include "bench/flat_layout.h"
#include "cli/print.h"
#include "render/camera.h"

#include <math.h>
#include <stdlib.h>

static void describe_mesh(const model *m, swarm *s)
{
    const model_mesh *rock = m->meshes;
    for (uint32_t i = 0; i < rock->lod_count; i++) {
        s->parts[i] = (wn_part){.count = m->parts[rock->lods[i].first_part].index_count};
        s->lods[i] = (wn_lod){.error = rock->lods[i].error, .parts = &s->parts[i], .part_count = 1};
    }
    s->mesh = (wn_mesh_desc){.bounds = rock->bounds,
                             .radius = rock->radius,
                             .lods = s->lods,
                             .lod_count = rock->lod_count};
}

static bool describe_instances(const model *m, swarm *s)
{
    s->instances = malloc(s->count * sizeof *s->instances);
    s->ids = calloc(s->count, sizeof *s->ids);
    if (!s->instances || !s->ids) {
        return complain("out of memory for %u instances", s->count);
    }
    for (uint32_t i = 0; i < s->count; i++) {
        s->instances[i] = (wn_instance_desc){.transform = m->instances[i].transform};
        s->half_size = fmaxf(s->half_size, fabsf(m->instances[i].transform.rows[0][3]));
    }
    return true;
}

bool swarm_create(const gpu *g, uint32_t count, swarm *out)
{
    *out = (swarm){.gpu = g, .count = count};
    model m;
    failure why;
    if (!model_cloud(count, 1, &m, &why)) {
        return complain("%s", why.message);
    }
    describe_mesh(&m, out);
    out->camera = camera_matrices(m.cameras, FLAT_WIDTH, FLAT_HEIGHT);
    const bool ok = describe_instances(&m, out);
    model_free(&m);
    return ok;
}

void swarm_destroy(const swarm *s)
{
    free(s->instances);
    free(s->ids);
}

bool swarm_scene_open(const swarm *s, swarm_scene *out)
{
    *out = (swarm_scene){.swarm = s};
    wn_mesh_id mesh;
    TRY(wn_scene_create(s->gpu->handles->context, NULL, &out->scene));
    TRY(wn_scene_add_mesh(out->scene, &s->mesh, &mesh));
    for (uint32_t i = 0; i < s->count; i++) {
        s->instances[i].mesh = mesh;
    }
    return true;
}

bool swarm_scene_fill(swarm_scene *s, wn_instance_id *ids)
{
    TRY(wn_scene_add_instances(s->scene, s->swarm->instances, s->swarm->count, ids));
    return wn_view_create(s->scene, NULL, &s->view) == WN_OK;
}

bool swarm_scene_create(const swarm *s, wn_instance_id *ids, swarm_scene *out)
{
    return swarm_scene_open(s, out) && swarm_scene_fill(out, ids);
}

void swarm_scene_destroy(swarm_scene *s)
{
    wn_view_destroy(s->view);
    wn_scene_destroy(s->scene);
    *s = (swarm_scene){.swarm = s->swarm};
}

bool swarm_record_cull(VkCommandBuffer cmd, void *user)
{
    const swarm_scene *s = user;
    TRY(wn_view_set_camera(s->view, &s->swarm->camera));
    return wn_cmd_cull(cmd, &s->view, 1, WN_PHASE_ALL) == WN_OK;
}

bool swarm_record_frame(VkCommandBuffer cmd, void *user)
{
    const swarm_scene *s = user;
    return wn_cmd_update_scene(cmd, s->scene) == WN_OK && swarm_record_cull(cmd, user);
}

static bool count_survivors(swarm_scene *s, wn_view_stats *out)
{
    wn_device *device = s->swarm->gpu->device;
    VkCommandBuffer cmd;
    TRY(wn_device_begin_frame(device, &cmd));
    const bool recorded = swarm_record_frame(cmd, s);
    TRY(wn_device_submit(device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    TRY(wn_device_wait(device));
    return recorded && wn_view_get_stats(s->view, out) == WN_OK;
}

bool swarm_check(swarm_scene *s, bench_result *out)
{
    swarm_scene fresh;
    wn_view_stats found, expected;
    const bool ok = swarm_scene_create(s->swarm, NULL, &fresh) &&
                    count_survivors(&fresh, &expected) && count_survivors(s, &found);
    swarm_scene_destroy(&fresh);
    if (!ok) {
        return false;
    }
    if (found.instances_drawn != expected.instances_drawn || found.vertices != expected.vertices) {
        return complain("the cull kept %u instances, but a new scene keeps %u or has other LODs",
                        found.instances_drawn, expected.instances_drawn);
    }
    out->instances = found.instances;
    out->drawn = found.instances_drawn;
    out->commands = found.commands;
    return true;
}
