/* Meshes, and the views that keep up with them. */
#include "rig.h"

#include <stdlib.h>

static wn_result update_and_cull(rig *r, wn_scene *scene, wn_view *view)
{
    must(wn_cmd_update_scene(r->cmd, scene));
    return wn_cmd_cull(r->cmd, &view, 1, WN_PHASE_ALL);
}

/* Each batch has `share` meshes, and each mesh one instance. */
static void time_mesh_changes(rig *r, uint32_t batches, uint32_t share)
{
    const uint32_t count = batches * share;
    wn_mesh_id *meshes = must_allocate(count, sizeof *meshes);
    wn_instance_id *ids = must_allocate(count, sizeof *ids);
    wn_scene *scene;
    wn_view *view;
    must(wn_scene_create(r->context, NULL, &scene));
    must(wn_view_create(scene, NULL, &view));
    must(wn_view_set_camera(view, &camera));
    TIME_EACH("wn_scene_add_mesh", count, 0, meshes[i] = add_mesh(r, scene, i / share));
    wn_instance_desc *instances = scatter(meshes, count, count);
    TIME("wn_scene_add_instances, one of each", count * sizeof *instances,
         wn_scene_add_instances(scene, instances, count, ids));
    TIME("wn_cmd_update_scene, the first", 0, wn_cmd_update_scene(r->cmd, scene));
    TIME("wn_cmd_cull, the first", 0, wn_cmd_cull(r->cmd, &view, 1, WN_PHASE_ALL));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        next_frame(r);
        TIME("update and cull, idle", 0, update_and_cull(r, scene, view));
        wn_pass *pass = begin_drawing(r, view);
        TIME_EACH("wn_cmd_draw_view", batches, 0,
                  must(wn_cmd_draw_view(pass, view, i, WN_PHASE_ALL)));
        end_drawing(r, pass);
        next_frame(r);
        const uint32_t m = round * count / ROUNDS;
        must(wn_scene_remove_instances(scene, &ids[m], 1));
        TIME("wn_scene_remove_meshes, one", 0, wn_scene_remove_meshes(scene, &meshes[m], 1));
        instances[m].mesh = meshes[m] = add_mesh(r, scene, m / share);
        must(wn_scene_add_instances(scene, &instances[m], 1, &ids[m]));
        TIME("update and cull, one mesh replaced", 0, update_and_cull(r, scene, view));
    }
    next_frame(r);
    must(wn_scene_remove_instances(scene, ids, count));
    TIME("wn_scene_remove_meshes, all", 0, wn_scene_remove_meshes(scene, meshes, count));
    TIME("update and cull, all removed", 0, update_and_cull(r, scene, view));
    TIME_EACH("destroying both", 1, 0, wn_view_destroy(view), wn_scene_destroy(scene));
    free(instances);
    free(ids);
    free(meshes);
}

void time_meshes(rig *r, uint32_t count)
{
    time_mesh_changes(r, 1, count);
}

void time_batches(rig *r, uint32_t count)
{
    time_mesh_changes(r, count, 10);
}

static void time_phases(rig *r, wn_view *const *views, uint32_t count)
{
    wn_depth depths[WN_MAX_VIEWS];
    for (uint32_t i = 0; i < count; i++) {
        depths[i] = (wn_depth){.view = wn_target_get_handles(r->target)->depth.view,
                               .format = VK_FORMAT_D32_SFLOAT};
    }
    wn_buffer *survivors;
    TIME_EACH("wn_view_set_stereo_cameras", count, 0,
              must(wn_view_set_stereo_cameras(views[i], &camera, &camera)));
    TIME_EACH("wn_view_set_camera", count, 0, must(wn_view_set_camera(views[i], &camera)));
    TIME("wn_cmd_cull, early", 0, wn_cmd_cull(r->cmd, views, count, WN_PHASE_EARLY));
    TIME("wn_cmd_build_pyramids", 0, wn_cmd_build_pyramids(r->cmd, views, count, depths));
    TIME("wn_cmd_cull, late", 0, wn_cmd_cull(r->cmd, views, count, WN_PHASE_LATE));
    TIME_EACH("wn_cmd_gather_survivors", count, 0,
              must(wn_cmd_gather_survivors(r->cmd, views[i], 0, WN_PHASE_ALL, &survivors)));
    next_frame(r);
    wn_view_stats stats;
    uint32_t ranges;
    TIME_EACH("wn_view_get_stats", count, 0, must(wn_view_get_stats(views[i], &stats)));
    TIME_EACH("five getters", count, 0, wn_view_ranges(views[i], 0, WN_PHASE_ALL, &ranges),
              wn_view_list(views[i]), wn_view_batch_count(views[i]), wn_view_address(views[i]),
              wn_view_pyramid_level(views[i], 0, 1));
}

void time_views(rig *r, uint32_t count)
{
    enum { MESHES = 30, INSTANCES = 20000 };
    wn_mesh_id meshes[MESHES];
    wn_view *views[WN_MAX_VIEWS];
    wn_scene *scene;
    must(wn_scene_create(r->context, NULL, &scene));
    for (uint32_t i = 0; i < MESHES; i++) {
        meshes[i] = add_mesh(r, scene, i % 4);
    }
    wn_instance_desc *instances = scatter(meshes, MESHES, INSTANCES);
    must(wn_scene_add_instances(scene, instances, INSTANCES, NULL));
    must(wn_cmd_update_scene(r->cmd, scene));
    TIME_EACH("wn_view_create", count, 0,
              must(wn_view_create(scene, &(wn_view_desc){.occlusion = true}, &views[i])));
    for (int round = 0; round < ROUNDS; round++) {
        time_phases(r, views, count);
    }
    TIME_EACH("wn_view_destroy", count, 0, wn_view_destroy(views[i]));
    wn_scene_destroy(scene);
    free(instances);
}
