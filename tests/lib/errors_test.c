/* A refused call gives its result, logs one sentence that names the argument, and changes nothing.
 * The world is never told of these calls, so a closing cull shows any trace that they left. */
#include "support/viewer.h"

#include <string.h>

static const wn_part triangle = {.count = 3};
static const wn_lod one_lod = {.parts = &triangle, .part_count = 1};

typedef struct mesh_draft {
    wn_mesh_desc desc;
    wn_lod lods[2];
    wn_part part;
} mesh_draft;

/* Each of these spoils one thing in a fresh, sound value, and expects the call to refuse it. */
#define assert_mesh_refused(w, spoil, result, words)                                               \
    (draft_mesh(&mesh), (spoil),                                                                   \
     assert_refused((w)->fixture, wn_scene_add_mesh((w)->scene, &mesh.desc, &id), result, words))
#define assert_second_refused(w, spoil, result, words)                                             \
    (pair[1] = pair[0], (spoil),                                                                   \
     assert_refused((w)->fixture, wn_scene_add_instances((w)->scene, pair, 2, NULL), result,       \
                    words))
#define assert_camera_refused(v, spoil, words)                                                     \
    (camera = make_camera((camera_desc){.forward.z = 1}), (spoil),                                 \
     assert_invalid((v)->world->fixture, wn_view_set_camera((v)->view, &camera), words))

static void draft_mesh(mesh_draft *mesh)
{
    *mesh = (mesh_draft){.desc = {.bounds.max = {1, 1, 1}, .lods = mesh->lods, .lod_count = 2},
                         .lods = {one_lod, {1, &mesh->part, .part_count = 1}},
                         .part = triangle};
}

static world *one_ball(fixture *f)
{
    world *w = world_create(f);
    world_place(w, world_add_ball(w, 1), at(0, 0, -10));
    return w;
}

static void assert_untouched(world *w)
{
    assert_int_equal(world_cull(w, default_camera()).list_length, 1);
}

static void bad_meshes_are_refused(void **state)
{
    const wn_result invalid = WN_ERROR_INVALID_ARGUMENT;
    world *w = one_ball(*state);
    VkBuffer buffer = wn_buffer_span(fixture_buffer(*state, WN_BUFFER_INDEX, NULL, 64)).buffer;
    const wn_index_binding misaligned = {buffer, 2, VK_INDEX_TYPE_UINT32};
    const wn_index_binding bytes = {buffer, 0, VK_INDEX_TYPE_UINT8_EXT};
    mesh_draft mesh;
    wn_mesh_id id = 0;
    assert_mesh_refused(w, mesh.desc.bounds.min[1] = 2, invalid, "bounds");
    assert_mesh_refused(w, mesh.desc.bounds.max[2] = NAN, invalid, "bounds");
    assert_mesh_refused(w, mesh.desc.bounds.max[0] = 2 * WN_MAX_COORDINATE, invalid, "bounds");
    assert_mesh_refused(w, mesh.desc.radius = -1, invalid, "radius");
    assert_mesh_refused(w, mesh.desc.radius = INFINITY, invalid, "radius");
    assert_mesh_refused(w, mesh.desc.lod_count = 0, invalid, "lod_count");
    assert_mesh_refused(w, mesh.desc.lod_count = WN_MAX_LODS + 1, invalid, "lod_count");
    assert_mesh_refused(w, mesh.desc.lods = NULL, invalid, "lods");
    assert_mesh_refused(w, mesh.lods[0].error = -1, invalid, "lods[0].error");
    assert_mesh_refused(w, mesh.lods[0].error = 2, invalid, "lods[1].error");
    assert_mesh_refused(w, mesh.lods[1].error = NAN, invalid, "lods[1].error");
    assert_mesh_refused(w, mesh.lods[1].parts = NULL, invalid, "lods[1].parts");
    assert_mesh_refused(w, mesh.lods[1].part_count = WN_MAX_PARTS, WN_ERROR_LIMIT, "part_count");
    assert_mesh_refused(w, mesh.part.batch = WN_MAX_BATCHES, WN_ERROR_LIMIT, "parts[0].batch");
    assert_mesh_refused(w, mesh.part.first = UINT32_MAX, invalid, "parts[0].first");
    assert_mesh_refused(w, mesh.part.base_vertex = 1, invalid, "parts[0].base_vertex");
    assert_mesh_refused(w, mesh.part.indices = misaligned, invalid, "indices.offset");
    assert_mesh_refused(w, mesh.part.indices = bytes, invalid, "indices.type");
    assert_invalid(w->fixture, wn_scene_add_mesh(w->scene, NULL, &id), "desc");
    assert_int_equal(id, 0);

    draft_mesh(&mesh);
    assert_invalid(w->fixture, wn_scene_add_mesh(w->scene, &mesh.desc, NULL), "out");
    world_add_mesh(w, &mesh.desc);
    assert_untouched(w);
}

static void one_bad_instance_refuses_them_all(void **state)
{
    const wn_result invalid = WN_ERROR_INVALID_ARGUMENT;
    world *w = one_ball(*state);
    wn_instance_desc pair[2] = {w->instances[0].desc};
    assert_second_refused(w, pair[1].mesh = 0, WN_ERROR_STALE_ID, "instances[1].mesh");
    assert_second_refused(w, pair[1].mesh++, WN_ERROR_STALE_ID, "instances[1].mesh");
    assert_second_refused(w, pair[1].layer = WN_MAX_LAYERS, invalid, "instances[1].layer");
    assert_second_refused(w, pair[1].cast_shadows = WN_SHADOWS_ONLY + 1, invalid, "cast_shadows");
    assert_second_refused(w, pair[1].lod_bias = -7.1F, invalid, "instances[1].lod_bias");
    assert_second_refused(w, pair[1].lod_bias = NAN, invalid, "instances[1].lod_bias");
    assert_invalid(w->fixture, wn_scene_add_instances(w->scene, NULL, 1, NULL), "instances");
    assert_refused(w->fixture, wn_scene_add_instances(w->scene, pair, WN_MAX_INSTANCES, NULL),
                   WN_ERROR_LIMIT, "count");
    assert_untouched(w);
}

static void a_transform_must_be_finite_in_every_element(void **state)
{
    world *w = one_ball(*state);
    const wn_instance_id ids[] = {w->instances[0].id, w->instances[0].id};
    wn_instance_desc pair[2] = {w->instances[0].desc};
    const float bad[] = {NAN, INFINITY, -INFINITY, -2 * WN_MAX_COORDINATE};
    for (uint32_t i = 0; i < 12 * LENGTH(bad); i++) {
        wn_transform moves[] = {at(0, 0, 10), at(0, 0, 10)};
        moves[1].rows[i % 3][i / 3 % 4] = bad[i / 12];
        assert_invalid(w->fixture, wn_scene_move_instances(w->scene, ids, moves, 2),
                       "transforms[1]");
        assert_second_refused(w, pair[1].transform = moves[1], WN_ERROR_INVALID_ARGUMENT,
                              "instances[1].transform");
    }

    /* Each is within the limit, but not where one puts the other. */
    assert_second_refused(
        w, (pair[1].mesh = world_add_ball(w, 1e10F), pair[1].transform.rows[0][0] = 1e10F),
        WN_ERROR_INVALID_ARGUMENT, "instances[1].transform");
    assert_untouched(w);
}

static void bad_ids_and_origins_are_refused(void **state)
{
    fixture *f = *state;
    world *w = one_ball(f);
    const wn_instance_id live = w->instances[0].id;
    const wn_transform behind[] = {at(0, 0, 10), at(0, 0, 10)};
    const wn_instance_id nothing[] = {0, live + 1, live + (1ULL << 32), UINT64_MAX};
    for (uint32_t i = 0; i < LENGTH(nothing); i++) {
        const wn_instance_id ids[] = {live, nothing[i]};
        assert_refused(f, wn_scene_move_instances(w->scene, ids, behind, 2), WN_ERROR_STALE_ID,
                       "ids[1]");
        assert_refused(f, wn_scene_remove_instances(w->scene, ids, 2), WN_ERROR_STALE_ID, "ids[1]");
    }
    const wn_instance_id twice[] = {live, live};
    assert_refused(f, wn_scene_remove_instances(w->scene, twice, 2), WN_ERROR_STALE_ID, "ids[1]");
    assert_invalid(f, wn_scene_remove_instances(w->scene, NULL, 1), "ids");
    assert_invalid(f, wn_scene_move_instances(w->scene, &live, NULL, 1), "transforms");
    assert_invalid(f, wn_scene_set_origin(w->scene, NULL), "origin");
    assert_invalid(f, wn_scene_set_origin(w->scene, (const double[]){500, 0, NAN}), "origin");
    assert_invalid(f, wn_cmd_update_scene(NULL, w->scene), "cmd");
    assert_untouched(w);
    world_remove(w, &live, 1);
}

static void a_bad_camera_leaves_the_last_one_in_place(void **state)
{
    viewer *v = viewer_create(one_ball(*state), NULL);
    wn_camera camera;
    assert_camera_refused(v, camera.view[5] = NAN, "view");
    assert_camera_refused(v, camera.view[11] = 1, "view must be affine");
    assert_camera_refused(v, camera.view[0] = 0, "view");
    assert_camera_refused(v, camera.projection[14] = INFINITY, "projection");
    assert_camera_refused(v, memset(camera.projection, 0, sizeof camera.projection), "projection");
    assert_camera_refused(v, camera.width = 0, "width");
    assert_camera_refused(v, camera.height = 0, "height");
    assert_camera_refused(v, camera.lod_error = -0.5F, "lod_error");
    assert_camera_refused(v, camera.lod_error = NAN, "lod_error");
    assert_camera_refused(v, camera.draw_distance = -1, "draw_distance");
    assert_camera_refused(v, camera.draw_distance = NAN, "draw_distance");
    assert_camera_refused(v, camera.min_pixels = -1, "min_pixels");
    assert_invalid(v->world->fixture, wn_view_set_camera(v->view, NULL), "camera");
    assert_int_equal(viewers_cull_together(&v, 1)->list_length, 1);
}

static void bad_scenes_and_views_are_not_created(void **state)
{
    fixture *f = *state;
    wn_scene *scene = NULL;
    assert_invalid(f, wn_scene_create(f->context, NULL, NULL), "out");
    assert_refused(f,
                   wn_scene_create(f->context,
                                   &(wn_scene_desc){.expected_instances = WN_MAX_INSTANCES + 1},
                                   &scene),
                   WN_ERROR_LIMIT, "expected_instances");
    assert_null(scene);

    scene = world_create(f)->scene;
    wn_view *view = NULL;
    wn_view_desc desc = {.batch_map_count = 2};
    assert_invalid(f, wn_view_create(scene, &desc, &view), "batch_map");
    desc.batch_map = (const uint32_t[]){WN_NO_BATCH, WN_MAX_BATCHES};
    assert_refused(f, wn_view_create(scene, &desc, &view), WN_ERROR_LIMIT, "batch_map[1]");
    assert_invalid(f, wn_view_create(scene, NULL, NULL), "out");
    assert_null(view);
}

static void culls_need_distinct_views_of_one_scene(void **state)
{
    fixture *f = *state;
    world *w = one_ball(f);
    wn_view *views[WN_MAX_VIEWS + 1];
    for (uint32_t i = 0; i < LENGTH(views); i++) {
        views[i] = viewer_create(w, NULL)->view;
    }
    world_update(w);
    assert_refused(f, wn_cmd_cull(f->cmd, views, LENGTH(views), WN_PHASE_ALL), WN_ERROR_LIMIT,
                   "view_count");
    assert_invalid(f, wn_cmd_cull(NULL, views, 1, WN_PHASE_ALL), "cmd");
    wn_view *const wrong[] = {NULL, views[0], viewer_create(one_ball(f), NULL)->view};
    for (uint32_t i = 0; i < LENGTH(wrong); i++) {
        views[1] = wrong[i];
        assert_invalid(f, wn_cmd_cull(f->cmd, views, 2, WN_PHASE_ALL), "views[1]");
    }
    fixture_finish(f);
    assert_result(wn_view_get_stats(views[0], &(wn_view_stats){0}), WN_NOT_READY);
    assert_invalid(f, wn_view_get_stats(views[0], NULL), "out");
}

static void steps_out_of_order_name_the_one_that_is_missing(void **state)
{
    const wn_result too_early = WN_ERROR_INVALID_OPERATION;
    fixture *f = *state;
    world *w = one_ball(f);
    VkCommandBuffer cmd = fixture_cmd(f);
    wn_view *aimed = viewer_create(w, NULL)->view;
    assert_refused(f, wn_cmd_cull(cmd, &aimed, 1, WN_PHASE_ALL), too_early, "wn_cmd_update_scene");
    const wn_pass_desc desc = {.attachments.depth_format = VK_FORMAT_D16_UNORM};
    wn_pass *pass = NULL;
    assert_ok(wn_begin_pass(cmd, f->context, &desc, &pass));
    assert_refused(f, wn_cmd_draw_view(pass, aimed, 0, WN_PHASE_ALL), too_early, "wn_cmd_cull");
    assert_ok(wn_end_pass(pass));

    world_update(w);
    wn_view *blind = NULL;
    assert_ok(wn_view_create(w->scene, NULL, &blind));
    assert_refused(f, wn_cmd_cull(cmd, &blind, 1, WN_PHASE_ALL), too_early, "wn_view_set_camera");
    wn_view_destroy(blind);
}

static void a_context_needs_every_handle(void **state)
{
    fixture *f = *state;
    const wn_context_desc sound = fixture_context_desc(f);
    wn_context_desc descs[] = {sound, sound, sound, sound, sound};
    const char *const names[] = {"->instance", "->physical_device", "->device", "->get_proc_addr",
                                 "->gpu_allocator"};
    descs[0].instance = NULL;
    descs[1].physical_device = NULL;
    descs[2].device = NULL;
    descs[3].get_proc_addr = NULL;
    descs[4].gpu_allocator.allocate = NULL;
    wn_context *context = NULL;
    for (uint32_t i = 0; i < LENGTH(descs); i++) {
        assert_invalid(f, wn_context_create(&descs[i], &context), names[i]);
    }
    assert_null(context);
}

/* Every other assertion on a result relies on this. */
static void each_result_has_its_own_name(void **state)
{
    (void)state;
    assert_string_equal(wn_result_name(WN_ERROR_STALE_ID), "WN_ERROR_STALE_ID");
    for (int a = WN_OK; a <= WN_ERROR_VULKAN; a++) {
        for (int b = a + 1; b <= WN_ERROR_VULKAN + 1; b++) {
            assert_string_not_equal(wn_result_name((wn_result)a), wn_result_name((wn_result)b));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(bad_meshes_are_refused),
        fixture_test(one_bad_instance_refuses_them_all),
        fixture_test(a_transform_must_be_finite_in_every_element),
        fixture_test(bad_ids_and_origins_are_refused),
        fixture_test(a_bad_camera_leaves_the_last_one_in_place),
        fixture_test(bad_scenes_and_views_are_not_created),
        fixture_test(culls_need_distinct_views_of_one_scene),
        fixture_test(steps_out_of_order_name_the_one_that_is_missing),
        fixture_test(a_context_needs_every_handle),
        fixture_test(each_result_has_its_own_name),
    };
    return run_fixture_tests(tests);
}
