/* What the finer grains refuse. */
#include "grain/drawing.h"
#include "grain/grains.h"
#include "grain/sheet.h"

static const uint32_t vertex_code[] =
#include "ids.vert.inc"
    ;
static const uint32_t mesh_code[] =
#include "ids.mesh.inc"
    ;

/* After the statement, which spoils the sheet `s` or its `last` meshlet. */
#define assert_mesh_refused(statement, words)                                                      \
    do {                                                                                           \
        sheet s = good;                                                                            \
        *last = good.detail.meshlets[SHEET_MESHLETS - 1];                                          \
        s.detail.meshlets = meshlets;                                                              \
        statement;                                                                                 \
        assert_invalid(f, sheet_try_mesh(s, &(wn_mesh_id){0}), words);                             \
    } while (0)

AT_EACH_GRAIN(a_faulty_detail_is_refused_and_changes_nothing)
{
    const sheet good = sheet_create(f);
    wn_meshlet *meshlets = fixture_copy(f, good.detail.meshlets, SHEET_MESHLETS, sizeof *meshlets);
    wn_meshlet *last = &meshlets[SHEET_MESHLETS - 1];
    assert_mesh_refused(s.part.indices = (wn_index_binding){0}, "indexed triangle list");
    assert_mesh_refused(s.part.count++, "indexed triangle list");
    assert_mesh_refused(s.detail.meshlets = NULL, "meshlets must not be null");
    assert_mesh_refused(last->centre[2] = NAN, "finite spheres and cones");
    assert_mesh_refused(last->radius = -1, "finite spheres and cones");
    assert_mesh_refused(last->cone_axis[0] = INFINITY, "finite spheres and cones");
    assert_mesh_refused(last->cone_cutoff = NAN, "finite spheres and cones");
    assert_mesh_refused(last->triangle_count = 0, "1 to WN_MAX_MESHLET_TRIANGLES");
    assert_mesh_refused(last->triangle_count = WN_MAX_MESHLET_TRIANGLES + 1,
                        "1 to WN_MAX_MESHLET_TRIANGLES");
    assert_mesh_refused(s.detail.meshlet_count--, "as many triangles as the part");
    assert_mesh_refused(s.detail.meshlet_vertices = 0, "must come together");
    assert_mesh_refused(s.detail.meshlet_count = 0, "and with meshlets");
    assert_mesh_refused(s.detail.meshlet_triangles += 2, "at multiples of 4");
    assert_mesh_refused(s.detail.position_type = WN_COMPONENT_SINT32 + 1, "wn_component_type");
    assert_mesh_refused(s.detail.position_stride = 8, "must hold a position");
    assert_mesh_refused(s.detail.position_stride = 14, "multiple of a component's size");
    assert_mesh_refused(s.detail.positions += 2, "multiple of a component's size");

    sheet_place(good, at(0, 0, 0));
    const shot view = sheet_shot(good, (wn_view_desc){.grain = grain}, sheet_lens());
    assert_int_equal(drawing_of_cull(&view).outputs.stats.vertices, SHEET_INDICES);
}

AT_EACH_GRAIN(a_camera_must_tell_its_depth_test_and_a_real_sample_count)
{
    wn_view *view = viewer_create(world_create(f), &(wn_view_desc){.grain = grain})->view;
    wn_camera camera = default_camera();
    camera.samples = 3;
    assert_invalid(f, wn_view_set_camera(view, &camera), "camera->samples");
    camera.samples = 64;
    assert_ok(wn_view_set_camera(view, &camera));
    camera.depth_test = VK_COMPARE_OP_ALWAYS;
    assert_invalid(f, wn_view_set_camera(view, &camera), "camera->depth_test");
}

static void a_grain_must_exist_on_the_device(void **state)
{
    fixture *f = *state;
    if (wn_context_features(f->context) & WN_FEATURE_MESH_SHADER) {
        f = fixture_without(f, WN_FEATURE_MESH_SHADER);
    }
    wn_view *view = NULL;
    wn_view_desc desc = {.grain = WN_GRAIN_TRIANGLES + 1};
    assert_refused(f, wn_view_create_camera(f->context, &desc, &view), WN_ERROR_INVALID_ENUM,
                   "desc->grain");
    desc.grain = WN_GRAIN_MESH_TASKS;
    assert_refused(f, wn_view_create_camera(f->context, &desc, &view), WN_ERROR_UNSUPPORTED,
                   "WN_FEATURE_MESH_SHADER");
    wn_material *material = NULL;
    const wn_material_desc shaders = {WN_SPIRV(vertex_code), .mesh = WN_SPIRV(mesh_code)};
    assert_refused(f, wn_material_create(f->context, &shaders, &material), WN_ERROR_UNSUPPORTED,
                   "WN_FEATURE_MESH_SHADER");
}

static void assert_draw_refused(const shot *s, const wn_material *material, wn_topology topology,
                                wn_result refusal, const char *words)
{
    fixture *f = s->stage->fixture;
    shots_record_plain(s, 1);
    wn_pass *pass = NULL;
    assert_ok(wn_cmd_begin_target(f->cmd, s->target, &(wn_clear){.depth = 1}));
    assert_ok(wn_begin_pass(f->cmd, f->context,
                            &(wn_pass_desc){.camera = s->viewer->view, .target = s->target},
                            &pass));
    assert_ok(wn_set_material(pass, material, NULL));
    assert_ok(wn_set_topology(pass, topology));
    assert_refused(f, wn_cmd_draw_view(pass, s->viewer->view, BATCH_SOLID, WN_PHASE_ALL), refusal,
                   words);
    assert_ok(wn_end_pass(pass));
    assert_ok(wn_cmd_end_target(f->cmd, s->target));
}

AT_EACH_GRAIN(a_draw_must_suit_the_grain)
{
    const sheet s = sheet_create(f);
    sheet_place(s, at(0, 0, 0));
    const shot view = sheet_shot(s, (wn_view_desc){.grain = grain}, sheet_lens());
    wn_material *const *materials = s.stage->materials[0];
    assert_draw_refused(&view, materials[0], WN_TRIANGLE_STRIP, WN_ERROR_INVALID_OPERATION,
                        "as WN_TRIANGLES");
    assert_draw_refused(&view, materials[1], WN_TRIANGLES, WN_ERROR_INVALID_OPERATION,
                        "must cull back faces");
    if (grain == WN_GRAIN_MESH_TASKS) {
        stage_set_materials(s.stage, (wn_material_desc){.vertex = WN_SPIRV(vertex_code)});
        assert_draw_refused(&view, materials[0], WN_TRIANGLES, WN_ERROR_INVALID_OPERATION,
                            "must have a mesh shader");
        wn_material *material = NULL;
        const wn_material_desc wrong = {WN_SPIRV(vertex_code), .mesh = WN_SPIRV(vertex_code)};
        assert_invalid(f, wn_material_create(f->context, &wrong, &material), "desc->mesh");
    }
}

/* Every command would pass for the first, and so name the wrong triangles. */
static void meshlets_have_no_draw_ids_without_draw_parameters(void **state)
{
    const sheet s = sheet_create(fixture_without(*state, WN_FEATURE_DRAW_PARAMETERS));
    sheet_place(s, at(0, 0, 0));
    stage_set_materials(s.stage, (wn_material_desc){.vertex = WN_SPIRV(vertex_code)});
    const shot view = sheet_shot(s, (wn_view_desc){.grain = WN_GRAIN_MESHLETS}, sheet_lens());
    assert_draw_refused(&view, s.stage->materials[0][0], WN_TRIANGLES, WN_ERROR_UNSUPPORTED,
                        "WN_FEATURE_DRAW_PARAMETERS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_faulty_detail_is_refused_and_changes_nothing),
        fixture_test(a_camera_must_tell_its_depth_test_and_a_real_sample_count),
        fixture_test(a_grain_must_exist_on_the_device),
        fixture_test(a_draw_must_suit_the_grain),
        fixture_test(meshlets_have_no_draw_ids_without_draw_parameters),
    };
    return run_fixture_tests(tests);
}
