#include "support/stage.h"

#include "support/stage_vertices.h"

static const uint32_t vertex_code[] =
#include "stage.vert.inc"
    ;
static const uint32_t mesh_code[] =
#include "stage.mesh.inc"
    ;

static void destroy_stage(void *object)
{
    stage *s = object;
    for (int i = 0; i < 4; i++) {
        wn_material_destroy(s->materials[i / 2][i % 2]);
    }
    wn_properties_destroy(s->values);
    wn_view_destroy(s->lens);
}

void stage_set_materials(stage *s, wn_material_desc desc)
{
    wn_context *context = s->fixture->context;
    if (!desc.vertex.words) {
        desc.vertex = (wn_spirv)WN_SPIRV(vertex_code);
        desc.mesh = (wn_spirv)WN_SPIRV(mesh_code);
    }
    if (!(wn_context_features(context) & WN_FEATURE_MESH_SHADER)) {
        desc.mesh = (wn_spirv){0};
    }
    desc.properties = desc.mesh.words ? s->values : NULL;
    for (int i = 0; i < 4; i++) {
        desc.depth_clamp = i / 2;
        desc.cull = i % 2 ? WN_CULL_NONE : WN_CULL_BACK;
        wn_material_destroy(s->materials[i / 2][i % 2]);
        assert_ok(wn_material_create(context, &desc, &s->materials[i / 2][i % 2]));
    }
}

stage *stage_create_empty(fixture *f)
{
    stage *s = fixture_allocate(f, 1, sizeof *s);
    fixture_defer(f, destroy_stage, s);
    s->fixture = f;
    wn_scene_desc options = f->scene_options;
    options.least_expanded_triangles = 1;
    s->world = world_create_with(f, &options);
    assert_ok(wn_properties_create(f->context, sizeof(StageVertices), &s->values));
    stage_set_materials(s, (wn_material_desc){0});
    assert_ok(wn_view_create_camera(f->context, NULL, &s->lens));
    return s;
}

void stage_set_vertices(stage *s, wn_buffer *vertices, uint32_t vertex_size)
{
    s->vertices = vertices;
    s->vertex_size = vertex_size;
    const StageVertices values = {.words = wn_buffer_span(vertices).address, .size = vertex_size};
    assert_ok(wn_properties_set(s->values, 0, &values, sizeof values));
}

stage *stage_create(fixture *f, geometry shapes)
{
    stage *s = stage_create_empty(f);
    const size_t size = (size_t)shapes.vertex_count * shapes.vertex_size;
    stage_set_vertices(s, fixture_buffer(f, WN_BUFFER_VERTEX, shapes.vertices, size),
                       shapes.vertex_size);
    const wn_buffer *indices =
        fixture_buffer(f, WN_BUFFER_INDEX, shapes.indices, shapes.index_count * sizeof(uint32_t));
    s->indices = (wn_index_binding){wn_buffer_span(indices).buffer, 0, VK_INDEX_TYPE_UINT32};
    return s;
}

static void destroy_target(void *target)
{
    wn_target_destroy(target);
}

wn_target *depth_target(fixture *f, wn_target_desc desc)
{
    desc.depth_format = desc.depth_format ? desc.depth_format : VK_FORMAT_D32_SFLOAT;
    wn_target *target = NULL;
    assert_ok(wn_target_create(f->context, &desc, &target));
    fixture_defer(f, destroy_target, target);
    return target;
}

shot shot_create(stage *s, wn_view_desc desc, wn_camera camera)
{
    const wn_target_desc size = {.width = camera.width, .height = camera.height};
    return (shot){.stage = s,
                  .viewer = viewer_create(s->world, &desc),
                  .target = depth_target(s->fixture, size),
                  .cameras = {camera}};
}

wn_depth shot_depth(const shot *s, uint32_t eye)
{
    const wn_target_handles *target = wn_target_get_handles(s->target);
    return (wn_depth){.view = target->depth.view,
                      .format = target->desc.depth_format,
                      .samples = target->desc.samples,
                      .viewport = s->viewports[eye],
                      .margin = s->margin};
}

void shots_begin(const shot *shots, uint32_t count)
{
    world_update(shots->stage->world);
    for (const shot *s = shots; s < shots + count; s++) {
        if (s->stereo) {
            assert_ok(wn_view_set_stereo_cameras(s->viewer->view, &s->cameras[0], &s->cameras[1]));
        } else {
            viewer_aim(s->viewer, s->cameras[0]);
        }
    }
}

static wn_view *const *views_of(const shot *shots, uint32_t count, wn_view **views)
{
    for (uint32_t i = 0; i < count; i++) {
        views[i] = shots[i].viewer->view;
    }
    return views;
}

void shots_cull(const shot *shots, uint32_t count, wn_phase phase)
{
    wn_view *views[WN_MAX_VIEWS];
    VkCommandBuffer cmd = fixture_cmd(shots->stage->fixture);
    assert_ok(wn_cmd_cull(cmd, views_of(shots, count, views), count, phase));
}

void shots_build_pyramids(const shot *shots, uint32_t count)
{
    wn_depth depths[2 * WN_MAX_VIEWS];
    wn_depth *next = depths;
    for (const shot *s = shots; s < shots + count; s++) {
        for (uint32_t eye = 0; eye < shot_eyes(s); eye++) {
            *next++ = shot_depth(s, eye);
        }
    }
    wn_view *views[WN_MAX_VIEWS];
    VkCommandBuffer cmd = fixture_cmd(shots->stage->fixture);
    assert_ok(wn_cmd_build_pyramids(cmd, views_of(shots, count, views), count, depths));
}

void shot_draw_batches(wn_pass *pass, const shot *s, wn_phase phase)
{
    const stage *on = s->stage;
    const wn_vertex_layout layout = {.slots = {{.stride = on->vertex_size}},
                                     .locations = {{.format = VK_FORMAT_R32G32B32_SFLOAT}}};
    assert_ok(wn_set_vertex_layout(pass, &layout));
    assert_ok(wn_set_vertex_buffer(pass, 0, on->vertices, 0, WN_WHOLE_SIZE));
    wn_material *const *materials = on->materials[s->cameras->depth_clamp];
    for (uint32_t batch = 0; batch < STAGE_BATCHES; batch++) {
        assert_ok(wn_set_material(pass, materials[batch != BATCH_SOLID], NULL));
        assert_ok(wn_cmd_draw_view(pass, s->viewer->view, batch, phase));
    }
}

static void draw_eye(VkCommandBuffer cmd, const shot *s, uint32_t eye, wn_phase phase)
{
    const stage *on = s->stage;
    if (s->viewports[eye].width > 0) {
        vkCmdSetViewport(cmd, 0, 1, &s->viewports[eye]);
    }
    assert_ok(wn_view_set_camera(on->lens, &s->cameras[eye]));
    const wn_pass_desc desc = {.camera = on->lens, .target = s->target};
    wn_pass *pass = NULL;
    assert_ok(wn_begin_pass(cmd, on->fixture->context, &desc, &pass));
    shot_draw_batches(pass, s, phase);
    assert_ok(wn_end_pass(pass));
}

void shots_draw(const shot *shots, uint32_t count, wn_phase phase)
{
    VkCommandBuffer cmd = fixture_cmd(shots->stage->fixture);
    for (const shot *s = shots; s < shots + count; s++) {
        const float farthest = s->cameras->depth_test == VK_COMPARE_OP_LESS_OR_EQUAL ? 1 : 0;
        const wn_clear clear = {.depth = s->backdrop > 0 ? s->backdrop : farthest};
        assert_ok(wn_cmd_begin_target(cmd, s->target, phase == WN_PHASE_LATE ? NULL : &clear));
        for (uint32_t eye = 0; eye < shot_eyes(s) && s->backdrop == 0; eye++) {
            draw_eye(cmd, s, eye, phase);
        }
        assert_ok(wn_cmd_end_target(cmd, s->target));
    }
}

void shots_record_first_half(const shot *shots, uint32_t count)
{
    shots_begin(shots, count);
    shots_cull(shots, count, WN_PHASE_EARLY);
    shots_draw(shots, count, WN_PHASE_EARLY);
    shots_build_pyramids(shots, count);
}

void shots_record(const shot *shots, uint32_t count)
{
    shots_record_first_half(shots, count);
    shots_cull(shots, count, WN_PHASE_LATE);
    shots_draw(shots, count, WN_PHASE_LATE);
}

void shots_record_plain(const shot *shots, uint32_t count)
{
    shots_begin(shots, count);
    shots_cull(shots, count, WN_PHASE_ALL);
}

void shots_record_against_depth(const shot *shots, uint32_t count)
{
    shots_begin(shots, count);
    shots_build_pyramids(shots, count);
    shots_cull(shots, count, WN_PHASE_AGAINST_DEPTH);
}

outputs shot_frame(const shot *s)
{
    shots_record(s, 1);
    return outputs_read(s->stage->fixture, s->viewer->view);
}

outputs shot_settle(const shot *s)
{
    for (int frame = 0; frame < 2; frame++) {
        shots_record(s, 1);
        fixture_submit(s->stage->fixture);
    }
    return shot_frame(s);
}
