/* Targets, materials, passes and queues. Blending adds, so a draw that is made twice shows. */
#include "faults/life.h"
#include "gpu/gpu.h"
#include "support/sketch.h"
#include "support/stage_vertices.h"

/* clang-format off */
static const uint32_t sketch_code[] =
#include "sketch.vert.inc"
;
static const uint32_t vertex_code[] =
#include "stage.vert.inc"
;
static const uint32_t mesh_code[] =
#include "stage.mesh.inc"
;
static const uint32_t both_eyes_code[] =
#include "both_eyes.mesh.inc"
;
static const uint32_t tally_code[] =
#include "tally.frag.inc"
;
static const uint32_t probe_code[] =
#include "probe.frag.inc"
;
/* clang-format on */

#define UNSUPPORTED(good, bad) OR(good, bad, WN_ERROR_UNSUPPORTED)
#define OFFSET(good) BAD(BAD(good, 1), UINT64_MAX - 3)
#define PASS OWNER(pass)

static const wn_clear BLACK = {.depth = 1};

static bool has_mesh_shaders(const life *l)
{
    return wn_context_features(l->context) & WN_FEATURE_MESH_SHADER;
}

static void create_targets(life *l)
{
    MUST(wn_target_create(
        OWNER(l->context),
        SET((&(wn_target_desc){UNSUPPORTED(BAD(SIZE, 0), UINT32_MAX), SIZE,
                               BAD(VK_FORMAT_R8G8B8A8_UNORM, INT32_MAX),
                               BAD(VK_FORMAT_D32_SFLOAT, INT32_MAX), BAD(1, UINT32_MAX)})),
        SET(&l->target)));
    MUST(wn_target_create(
        l->context, &(wn_target_desc){1, 1, VK_FORMAT_R8G8B8A8_UNORM, .samples = 4}, &l->texture));
    MUST(wn_cmd_begin_target(CMD, OWNER(l->texture),
                             UNFIT((&(wn_clear){{1.0F / 255, 0, 0, 0}, FINITE(1)}), NULL)));
    MUST(wn_cmd_end_target(CMD, OWNER(UNFIT(l->texture, l->target))));
    assert_null(wn_target_get_handles(NULL));
}

static wn_properties *textured_block(life *l, size_t size)
{
    wn_properties *p = NULL;
    MUST(wn_properties_create(l->context, size, &p));
    MUST(wn_properties_set_texture(
        OWNER(p), BAD(0, UINT32_MAX),
        &(wn_texture){SET(wn_target_get_handles(l->texture)->resolved_colour.view),
                      BAD(WN_SAMPLING_NEAREST, INT32_MAX),
                      .layout = BAD(BAD(0, INT32_MAX), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL)}));
    return p;
}

void draws_create(life *l)
{
    create_targets(l);
    l->values = textured_block(l, sizeof(StageVertices));
    l->sketch = textured_block(l, sizeof(Sketch));
    const wn_spirv mesh = has_mesh_shaders(l) ? (wn_spirv)WN_SPIRV(mesh_code) : (wn_spirv){0};
    MUST(wn_material_create(
        OWNER(l->context),
        SET((&(wn_material_desc){.vertex = {SET(vertex_code), BAD(sizeof vertex_code, 0)},
                                 .fragment = {tally_code, BAD(sizeof tally_code, 24)},
                                 .mesh = mesh,
                                 .cull = ENUM(WN_CULL_BACK),
                                 .depth_test = ENUM(WN_DEPTH_NEARER_OR_EQUAL),
                                 .depth_write = ENUM(WN_DEPTH_WRITE_ON),
                                 .depth_bias = FINITE(0),
                                 .depth_bias_slope = FINITE(0),
                                 .blend = ENUM(WN_BLEND_ADDITIVE),
                                 .host.topology = ENUM(WN_TRIANGLES),
                                 .properties = OPTIONAL_OWN(values),
                                 .shadow_caster = BAD(NULL, l->other->material)})),
        SET(&l->material)));
    MUST(wn_material_create(
        l->context,
        &(wn_material_desc){.vertex = WN_SPIRV(sketch_code),
                            .fragment = WN_SPIRV(probe_code),
                            .constants = SET((const uint32_t[]){FIGURE_WEB}),
                            .constant_count = LIMITED(1, UINT32_MAX),
                            .cull = WN_CULL_NONE,
                            .custom_blend =
                                &(VkPipelineColorBlendAttachmentState){
                                    ENUM(VK_TRUE), VK_BLEND_FACTOR_ONE, ENUM(VK_BLEND_FACTOR_ONE),
                                    ENUM(VK_BLEND_OP_ADD),
                                    .colorWriteMask = ENUM(VK_COLOR_COMPONENT_R_BIT)}},
        &l->sketcher));

    /* A sorted batch may need this one pipeline alone. It is never drawn, so any handle will do. */
    wn_material *hosts = NULL;
    MUST(wn_material_create(l->context,
                            &(wn_material_desc){.host.facing[WN_FACING_MIXED] = SET((VkPipeline)l)},
                            &hosts));
    wn_material_destroy(hosts);
    MUST(wn_queue_create(OWNER(l->context), SET(&l->queue)));
    assert_int_equal(wn_material_pipeline_count(NULL), 0);
}

static wn_pass *begin_pass(life *l, const wn_view *camera, const wn_clear *clear)
{
    wn_pass *pass = NULL;
    MUST(wn_cmd_begin_target(l->cmd, l->target, clear));
    MUST(wn_begin_pass(
        CMD, OWNER(l->context),
        SET((&(wn_pass_desc){.camera = UNFIT(BAD(camera, l->other->views[FINE]), l->lens),
                             .target = UNFIT(OWN(target), l->texture)})),
        SET(&pass)));
    return pass;
}

static void end_pass(life *l, wn_pass *pass)
{
    MUST(wn_end_pass(PASS));
    MUST(wn_cmd_end_target(l->cmd, l->target));
    assert_logged(&l->log, wn_draw(pass, 3, 1, 0, 0), WN_ERROR_INVALID_OPERATION, "not have ended");
}

static wn_pass *begin_queue(life *l)
{
    wn_pass *pass = NULL;
    MUST(wn_begin_queue(OWNER(l->queue), SET(&pass)));
    return pass;
}

/* A replay that fails has made the draws before, so the first one is cleared away. */
static void replay(life *l, const wn_view *camera)
{
    MUST(wn_cmd_prepare_queue(CMD, OWNER(l->queue)));
    for (int i = 0; i < 2; i++) {
        wn_pass *pass = begin_pass(l, camera, &BLACK);
        MUST(wn_draw_queue(PASS, OWN(queue)));
        end_pass(l, pass);
    }
}

static wn_visibility spoilt_visibility(const life *l)
{
    return (wn_visibility){{{0, 0, BAD(0, 1)}, {0, 0, FINITE(0)}},
                           BAD(NULL, l->other->lens),
                           ENUM(WN_SHADOWS_ON),
                           .layer = BAD(0, UINT32_MAX)};
}

static wn_arguments spoilt_arguments(const life *l, bool counted)
{
    return (wn_arguments){BAD(OWN(words), l->counted),
                          OFFSET(0),
                          BAD(0, UINT32_MAX),
                          BAD(2, UINT32_MAX),
                          BAD(BAD(BAD(0, 4), 22), UINT32_MAX - 3),
                          counted ? OPTIONAL_OWN(words) : NULL,
                          counted ? OFFSET(4) : 0,
                          .max_vertices = 8192};
}

static wn_procedural spoilt_procedural(const life *l, wn_topology topology)
{
    return (wn_procedural){
        OWN(sketcher),       OPTIONAL_OWN(sketch),  ENUM(topology), spoilt_visibility(l),
        OPTIONAL_OWN(words), ENUM(WN_INDEX_UINT32), OFFSET(0),      BAD(0, UINT64_MAX - 1)};
}

#define LIST(good)                                                                                 \
    ((wn_list){UNFIT(((const int32_t[]){0, BAD(good, -4)}), NULL), UNFIT(2, 0), UNFIT(0, SIZE_MAX)})
#define DRAWS UNFIT(BAD(2, INT32_MIN), INT32_MAX)

static void multi_draw(wn_pass *pass, wn_topology mode)
{
    const wn_index_format type = WN_INDEX_UINT32;
    const wn_list zeros = WN_LIST(((const int32_t[]){0, 0}));
    MUST(wn_multi_draw_arrays(PASS, ENUM(mode), LIST(1), LIST(8), DRAWS));
    MUST(wn_multi_draw_arrays_instanced(PASS, ENUM(mode), LIST(2), LIST(8), LIST(2), DRAWS));
    MUST(wn_multi_draw_arrays_instanced_base_instance(PASS, ENUM(mode), LIST(3), LIST(8), LIST(1),
                                                      LIST(3), DRAWS));
    MUST(wn_multi_draw_elements(PASS, ENUM(mode), LIST(UNFIT(8, INT32_MAX)), ENUM(type),
                                LIST(UNFIT(4, 2)), DRAWS));
    MUST(wn_multi_draw_elements_instanced(PASS, ENUM(mode), LIST(8), ENUM(type), LIST(8), LIST(2),
                                          DRAWS));
    MUST(wn_multi_draw_elements_instanced_base_vertex_base_instance(
        PASS, ENUM(mode), LIST(8), ENUM(type), LIST(12), LIST(1), zeros, LIST(4), DRAWS));
    MUST(wn_multi_draw_arrays(pass, mode, (wn_list){0}, (wn_list){0}, 0));
}

static void draw_each_kind(life *l, wn_pass *pass, wn_topology topology, bool queued)
{
    MUST_ON(pass, wn_set_material(PASS, OWN(sketcher), OPTIONAL_OWN(sketch)));
    MUST_ON(pass, wn_set_topology(PASS, ENUM(topology)));
    MUST_ON(pass, wn_set_facing(PASS, ENUM(WN_FACING_NORMAL)));
    MUST_ON(pass, wn_set_visibility(PASS, (wn_visibility[]){spoilt_visibility(l)}));
    MUST_ON(pass, wn_set_index_buffer(PASS, BAD(OWN(words), l->counted), ENUM(WN_INDEX_UINT32),
                                      OFFSET(0), BAD(WN_WHOLE_SIZE, UINT64_MAX - 1)));
    MUST_ON(pass, wn_draw(PASS, 8, UNFIT(1, UINT32_MAX), UNFIT(0, UINT32_MAX), 1));
    MUST_ON(pass, wn_draw(pass, 0, 0, 0, 0));
    MUST_ON(pass, wn_draw_indexed(PASS, UNFIT(8, UINT32_MAX), 1, UNFIT(0, UINT32_MAX), 0,
                                  UNFIT(2, UINT32_MAX)));
    MUST_ON(pass, wn_draw_indirect(PASS, SET((wn_arguments[]){spoilt_arguments(l, queued)})));
    MUST_ON(pass,
            wn_draw_indexed_indirect(PASS, SET((wn_arguments[]){spoilt_arguments(l, queued)})));
    MUST(wn_draw_procedural(PASS, SET((wn_procedural[]){spoilt_procedural(l, topology)}),
                            UNFIT(8, UINT32_MAX), 1));
    MUST(wn_draw_procedural_indirect(PASS, SET((wn_procedural[]){spoilt_procedural(l, topology)}),
                                     SET((wn_arguments[]){spoilt_arguments(l, queued)})));
    multi_draw(pass, topology);
}

void draws_of_each_kind(life *l)
{
    wn_pass *pass = begin_queue(l);
    draw_each_kind(l, pass, WN_QUADS, true);
    draw_each_kind(l, pass, WN_LINE_LOOP, true);
    replay(l, NULL);
    pass = begin_pass(l, NULL, NULL);
    draw_each_kind(l, pass, WN_POINTS, false);
    end_pass(l, pass);

    wn_readback *colour = NULL;
    MUST(wn_cmd_read_colour(l->cmd, l->target, &colour));
    device_next_frame(l);
    observe_readback(l, "the draws of each kind", colour, sizeof(uint32_t[SIZE][SIZE]));
}

static void set_geometry(life *l, wn_pass *pass)
{
    const StageVertices values = {.words = wn_buffer_span(l->loaded->vertices).address,
                                  .size = sizeof(float[3])};
    MUST(wn_properties_set(l->values, 0, &values, sizeof values));
    MUST_ON(pass, wn_set_material(pass, l->material, NULL));
    MUST_ON(pass,
            wn_set_vertex_layout(
                PASS, &(wn_vertex_layout){{{.stride = BAD(BAD(values.size, 6), UINT32_MAX - 3)}},
                                          {{UNSUPPORTED(VK_FORMAT_R32G32B32_SFLOAT, INT32_MAX),
                                            BAD(BAD(0, 2), UINT32_MAX - 3), BAD(0, UINT32_MAX)}}}));
    MUST_ON(pass,
            wn_set_vertex_buffer(PASS, BAD(0, UINT32_MAX), BAD(OWN(loaded->vertices), l->counted),
                                 OFFSET(0), BAD(WN_WHOLE_SIZE, UINT64_MAX - 1)));
}

static void draw_batch(life *l, wn_pass *pass, uint32_t view, uint32_t batch, wn_phase phase)
{
    MUST(wn_cmd_draw_view(PASS, UNFIT(OWN(views[view]), l->lens), batch, BAD(phase, INT32_MAX)));
}

void draws_of_views(life *l, wn_phase phase)
{
    /* A new queue has to grow, and does so between the ranges of a batch. */
    wn_queue_destroy(l->queue);
    MUST(wn_queue_create(l->context, &l->queue));
    wn_pass *pass = begin_queue(l);
    set_geometry(l, pass);
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        MUST_ON(pass, wn_set_topology(pass, batch == PLAIN ? WN_LINE_LOOP : WN_TRIANGLES));
        draw_batch(l, pass, SORTED, batch, phase);
    }
    replay(l, l->views[SORTED]);

    pass = begin_pass(l, l->views[FINE], NULL);
    set_geometry(l, pass);
    for (uint32_t batch = 0; batch <= BATCHES; batch++) {
        draw_batch(l, pass, FINE, batch < BATCHES ? batch : UINT32_MAX, phase);
    }
    end_pass(l, pass);
}

/* No render pass is begun, as these draws are all refused. */
void draws_under_multiview(life *l)
{
    wn_pass *pass = NULL;
    MUST(wn_begin_pass(
        l->cmd, l->context,
        &(wn_pass_desc){
            l->views[SORTED],
            .attachments = {.colour_formats = {BAD(BAD(0, INT32_MAX), VK_FORMAT_D16_UNORM)},
                            .depth_format = BAD(BAD(BAD(VK_FORMAT_D16_UNORM, 0), INT32_MAX),
                                                VK_FORMAT_R8_UNORM),
                            .stencil_format = BAD(0, VK_FORMAT_D16_UNORM),
                            .samples = BAD(0, UINT32_MAX),
                            .view_mask =
                                l->context->max_views < 32 ? UNSUPPORTED(3, UINT32_MAX) : 3}},
        &pass));
    if (has_mesh_shaders(l)) {
        set_geometry(l, pass);
        const bool real = l->context->multiview_mesh_shaders;
        const uint32_t real_views = l->context->max_mesh_views;
        l->context->multiview_mesh_shaders = true;
        l->context->max_mesh_views = 1;
        assert_logged(&l->log, wn_cmd_draw_view(pass, l->views[SORTED], SOLID, WN_PHASE_ALL),
                      WN_ERROR_UNSUPPORTED, "within the mesh shaders' 1 views");
        l->context->max_mesh_views = 2;
        assert_logged(&l->log, wn_cmd_draw_view(pass, l->views[SORTED], SOLID, WN_PHASE_ALL),
                      WN_ERROR_INVALID_OPERATION, "must define WN_MESH_MULTIVIEW");
        l->context->multiview_mesh_shaders = false;
        assert_logged(&l->log, wn_cmd_draw_view(pass, l->views[SORTED], SOLID, WN_PHASE_ALL),
                      WN_ERROR_UNSUPPORTED, "lacks multiviewMeshShader");

        const wn_material_desc desc = {WN_SPIRV(vertex_code), .mesh = WN_SPIRV(both_eyes_code)};
        wn_material *material = NULL;
        assert_logged(&l->log, wn_material_create(l->context, &desc, &material),
                      WN_ERROR_UNSUPPORTED, "must not define WN_MESH_MULTIVIEW");
        l->context->multiview_mesh_shaders = real;
        l->context->max_mesh_views = real_views;
        assert_ok(real ? wn_material_create(l->context, &desc, &material) : WN_OK);
        wn_material_destroy(material);
    }
    MUST(wn_end_pass(pass));
}
