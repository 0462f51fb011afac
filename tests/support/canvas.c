#include "support/canvas.h"

#include <string.h>

static const uint32_t vertex_code[] =
#include "probe.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "probe.frag.inc"
    ;

static VkPipelineShaderStageCreateInfo load_stage(VkDevice device, VkShaderStageFlagBits stage,
                                                  const uint32_t *code, size_t size)
{
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main"};
    assert_int_equal(vkCreateShaderModule(device, &module, NULL, &info.module), VK_SUCCESS);
    return info;
}

static void create_pipeline(canvas *c, const VkPipelineShaderStageCreateInfo stages[2],
                            wn_facing facing)
{
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineColorBlendAttachmentState overwrite = {.colorWriteMask = 0xF};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .cullMode = facing == WN_FACING_BOTH ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
                .frontFace = facing == WN_FACING_MIRRORED ? VK_FRONT_FACE_CLOCKWISE
                                                          : VK_FRONT_FACE_COUNTER_CLOCKWISE,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = 1,
                .pAttachments = &overwrite},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = LENGTH(dynamic),
                .pDynamicStates = dynamic},
        .layout = c->layout,
        .renderPass = wn_target_get_handles(c->target)->render_pass};
    assert_int_equal(vkCreateGraphicsPipelines(c->fixture->handles->device, VK_NULL_HANDLE, 1,
                                               &info, NULL, &c->pipelines.facing[facing]),
                     VK_SUCCESS);
}

static void create_pipelines(canvas *c)
{
    VkDevice device = c->fixture->handles->device;
    const VkPushConstantRange push = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Probe)};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &push};
    assert_int_equal(vkCreatePipelineLayout(device, &layout, NULL, &c->layout), VK_SUCCESS);

    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(device, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        load_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code)};
    for (int facing = 0; facing < WN_FACING_COUNT; facing++) {
        create_pipeline(c, stages, (wn_facing)facing);
    }
    vkDestroyShaderModule(device, stages[0].module, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
}

static void destroy_canvas(void *object)
{
    canvas *c = object;
    VkDevice device = c->fixture->handles->device;
    for (int facing = 0; facing < WN_FACING_COUNT; facing++) {
        vkDestroyPipeline(device, c->pipelines.facing[facing], NULL);
    }
    vkDestroyPipelineLayout(device, c->layout, NULL);
    wn_target_destroy(c->target);
}

canvas *canvas_create(fixture *f, uint32_t size, const float *positions, uint32_t vertex_count)
{
    const wn_buffer *vertices = fixture_buffer(f, 0, positions, vertex_count * sizeof(float[3]));
    canvas *c = fixture_allocate(f, 1, sizeof *c);
    *c = (canvas){.fixture = f, .size = size, .positions = wn_buffer_span(vertices).address};
    fixture_defer(f, destroy_canvas, c);
    const wn_target_desc target = {
        .width = size, .height = size, .colour_format = VK_FORMAT_R8G8B8A8_UNORM};
    assert_ok(wn_target_create(f->context, &target, &c->target));
    create_pipelines(c);
    return c;
}

wn_camera canvas_camera(const canvas *c)
{
    return make_camera((camera_desc){.orthographic = true,
                                     .right = c->size,
                                     .top = c->size,
                                     .near_plane = -100,
                                     .far_plane = 100,
                                     .width = c->size,
                                     .height = c->size});
}

void canvas_begin(const canvas *c, const viewer *v, uint32_t question)
{
    Probe probe = {.view = wn_view_address(v->view),
                   .scene = wn_scene_address(v->world->scene),
                   .positions = c->positions,
                   .question = question};
    float product[16] = {0};
    for (int i = 0; i < 16; i++) {
        for (int k = 0; k < 4; k++) {
            product[i] += v->camera.projection[k * 4 + i % 4] * v->camera.view[i / 4 * 4 + k];
        }
    }
    memcpy(probe.view_projection, product, sizeof product);

    VkCommandBuffer cmd = fixture_cmd(c->fixture);
    assert_ok(wn_cmd_begin_target(cmd, c->target, &(wn_clear){.colour = {1, 1, 1, 1}}));
    vkCmdPushConstants(cmd, c->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof probe, &probe);
}

const wn_readback *canvas_end(const canvas *c)
{
    wn_readback *picture = NULL;
    assert_ok(wn_cmd_end_target(c->fixture->cmd, c->target));
    assert_ok(wn_cmd_read_colour(c->fixture->cmd, c->target, &picture));
    return fixture_own_readback(c->fixture, picture);
}

const wn_readback *canvas_record(const canvas *c, const viewer *v, uint32_t question)
{
    canvas_begin(c, v, question);
    for (uint32_t batch = 0; batch < wn_view_batch_count(v->view); batch++) {
        assert_ok(wn_cmd_draw_view(c->fixture->cmd, v->view, batch, &c->pipelines));
    }
    return canvas_end(c);
}

const uint32_t *canvas_draw(const canvas *c, const viewer *v, uint32_t question)
{
    const wn_readback *picture = canvas_record(c, v, question);
    fixture_finish(c->fixture);
    return wn_readback_data(picture);
}

uint32_t canvas_pixel(const canvas *c, const uint32_t *picture, uint32_t x, uint32_t y)
{
    return picture[(c->size - 1 - y) * c->size + x];
}

uint32_t canvas_covered(const canvas *c, const uint32_t *picture)
{
    uint32_t covered = 0;
    for (uint32_t i = 0; i < c->size * c->size; i++) {
        covered += picture[i] != BLANK;
    }
    return covered;
}
