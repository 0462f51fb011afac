/* Drawing inside an engine: its render pass, its dynamic rendering and its pipelines. */
#include "support/dispatch.h"
#include "support/easel.h"
#include "support/viewer.h"
#include "winnow/draw.h"

#include "bench/plain_pipeline.h"

static wn_attachments formats_of(const easel *e)
{
    const wn_target_desc *desc = &wn_target_get_handles(e->target)->desc;
    return (wn_attachments){{desc->colour_format}, .depth_format = desc->depth_format};
}

static void draw_dots(const easel *e, wn_attachments attachments)
{
    const wn_procedural draw = easel_dots(e);
    wn_pass *pass = NULL;
    assert_ok(wn_begin_pass(e->fixture->cmd, e->fixture->context,
                            &(wn_pass_desc){.attachments = attachments}, &pass));
    assert_ok(wn_draw_procedural(pass, &draw, 4, 3));
    assert_ok(wn_end_pass(pass));
}

static void render_passes_share_pipelines_by_key(void **state)
{
    fixture *f = *state;
    easel *easels[] = {easel_create(f), easel_create(f)};
    easels[1]->dots = easels[0]->dots;
    const uint32_t pipelines[] = {1, 2, 3, 3};
    for (uint32_t i = 0; i < LENGTH(pipelines); i++) {
        const easel *e = easels[i % 2];
        wn_attachments attachments = formats_of(e);
        attachments.render_pass = wn_target_get_handles(e->target)->render_pass;
        attachments.render_pass_key = i / 2;
        assert_ok(wn_cmd_begin_target(fixture_cmd(f), e->target, &e->clear));
        draw_dots(e, attachments);
        assert_ok(wn_cmd_end_target(f->cmd, e->target));
        assert_int_equal(covered(easel_picture(e)), 12);
        assert_int_equal(wn_material_pipeline_count(e->dots), pipelines[i]);
    }
}

static void change_layout(VkCommandBuffer cmd, VkImage image, VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

#define FUNCTION(f, name) ((PFN_##name)vkGetDeviceProcAddr((f)->handles->device, #name))

static void dynamic_rendering(void **state)
{
    fixture *f = *state;
    if (!f->handles->dynamic_rendering) {
        skip();
    }
    easel *e = easel_create(f);
    VkCommandBuffer cmd = fixture_cmd(f);
    assert_ok(wn_cmd_begin_target(cmd, e->target, &e->clear)); /* It also sets the viewport. */
    assert_ok(wn_cmd_end_target(cmd, e->target));

    const wn_target_image colour = wn_target_get_handles(e->target)->colour;
    const VkRenderingAttachmentInfoKHR attachment = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO_KHR, .imageView = colour.view,
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkRenderingInfoKHR rendering = {
        VK_STRUCTURE_TYPE_RENDERING_INFO_KHR, .renderArea.extent = {EASEL_SIZE, EASEL_SIZE},
        .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &attachment};
    const VkImageLayout resting = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    change_layout(cmd, colour.image, resting, attachment.imageLayout);
    FUNCTION(f, vkCmdBeginRenderingKHR)(cmd, &rendering);
    draw_dots(e, (wn_attachments){.colour_formats = {VK_FORMAT_R8G8B8A8_UNORM}});
    FUNCTION(f, vkCmdEndRenderingKHR)(cmd);
    change_layout(cmd, colour.image, attachment.imageLayout, resting);
    assert_int_equal(covered(easel_picture(e)), 12);
}

/* An easel's colour image, with a layer for each eye. */
typedef struct eye_images {
    VkDevice device;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} eye_images;

static void destroy_eye_images(void *object)
{
    const eye_images *eyes = object;
    vkDestroyImageView(eyes->device, eyes->view, NULL);
    vkDestroyImage(eyes->device, eyes->image, NULL);
    vkFreeMemory(eyes->device, eyes->memory, NULL);
}

static const eye_images *create_eye_images(fixture *f)
{
    eye_images *eyes = fixture_allocate(f, 1, sizeof *eyes);
    VkDevice device = eyes->device = f->handles->device;
    fixture_defer(f, destroy_eye_images, eyes);
    const VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = VK_FORMAT_R8G8B8A8_UNORM,
                                     .extent = {EASEL_SIZE, EASEL_SIZE, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 2,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    assert_int_equal(vkCreateImage(device, &image, NULL, &eyes->image), VK_SUCCESS);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, eyes->image, &needs);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1U)) {
        memory.memoryTypeIndex++;
    }
    assert_int_equal(vkAllocateMemory(device, &memory, NULL, &eyes->memory), VK_SUCCESS);
    assert_int_equal(vkBindImageMemory(device, eyes->image, eyes->memory, 0), VK_SUCCESS);
    const VkImageViewCreateInfo view = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = eyes->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = image.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 2}};
    assert_int_equal(vkCreateImageView(device, &view, NULL, &eyes->view), VK_SUCCESS);
    return eyes;
}

/* Replays the easel's queue under multiview. The right eye's rows follow the left's. */
static picture replay_to_both_eyes(const easel *e)
{
    fixture *f = e->fixture;
    const eye_images *eyes = create_eye_images(f);
    const wn_buffer *pixels = fixture_buffer(f, 0, NULL, 2 * PICTURE_SIZE);
    assert_ok(wn_cmd_prepare_queue(f->cmd, e->queue));
    assert_ok(wn_cmd_begin_target(f->cmd, e->target, &e->clear)); /* For the viewport. */
    assert_ok(wn_cmd_end_target(f->cmd, e->target));

    const VkRenderingAttachmentInfoKHR attachment = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO_KHR, .imageView = eyes->view,
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfoKHR rendering = {
        VK_STRUCTURE_TYPE_RENDERING_INFO_KHR, .renderArea.extent = {EASEL_SIZE, EASEL_SIZE},
        .viewMask = 3, .colorAttachmentCount = 1, .pColorAttachments = &attachment};
    const wn_pass_desc desc = {.camera = e->camera,
                               .attachments = {{VK_FORMAT_R8G8B8A8_UNORM}, .view_mask = 3}};
    wn_pass *pass = NULL;
    change_layout(f->cmd, eyes->image, VK_IMAGE_LAYOUT_UNDEFINED, attachment.imageLayout);
    FUNCTION(f, vkCmdBeginRenderingKHR)(f->cmd, &rendering);
    assert_ok(wn_begin_pass(f->cmd, f->context, &desc, &pass));
    assert_ok(wn_draw_queue(pass, e->queue));
    assert_ok(wn_end_pass(pass));
    FUNCTION(f, vkCmdEndRenderingKHR)(f->cmd);
    change_layout(f->cmd, eyes->image, attachment.imageLayout,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);

    const wn_span to = wn_buffer_span(pixels);
    const VkBufferImageCopy copy = {to.offset,
                                    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 2},
                                    .imageExtent = {EASEL_SIZE, EASEL_SIZE, 1}};
    vkCmdCopyImageToBuffer(f->cmd, eyes->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.buffer, 1,
                           &copy);
    return (picture)words_in(f, pixels);
}

static void multiview_gives_each_eye_its_matrix(void **state)
{
    fixture *f = *state;
    if (!f->handles->dynamic_rendering) {
        skip();
    }
    enum { SHIFT = EASEL_SIZE / 2 };
    easel *e = easel_create(f);
    const wn_camera left = easel_lens();
    wn_camera right = left;
    right.view[12] = 1; /* It sees x from -2 to 0. */
    wn_view *camera = easel_camera(e, false, left);
    e->camera = camera;
    const wn_box bounds[] = {{{0.5F, 0, 0}, {0.6F, 1, 1}},   /* Seen by the left eye, */
                             {{-1.6F, 0, 0}, {-1.5F, 1, 1}}, /* the right, */
                             {{1.5F, 0, 0}, {1.6F, 1, 1}}};  /* and neither. */

    for (uint32_t rows = 2; rows > 0; rows--) {
        const bool stereo = rows == 2;
        assert_ok(stereo ? wn_view_set_stereo_cameras(camera, &left, &right)
                         : wn_view_set_camera(camera, &left));
        wn_pass *pass = easel_begin(e, QUEUED);
        for (uint32_t i = 0; i < LENGTH(bounds); i++) {
            wn_set_visibility(pass, &(wn_visibility){.bounds = bounds[i]});
            wn_draw(pass, 3, 1, 0, i);
        }
        picture seen = replay_to_both_eyes(e);
        for (size_t eye = 0; eye < 2; eye++) {
            picture p = seen + eye * EASEL_SIZE;
            const VkDrawIndirectCommand dots = {3, rows, stereo && eye ? SHIFT : 0, 0};
            assert_int_equal(covered(p), assert_dots(p, dots, 0));
        }
    }
}

static void destroy_pipeline(void *pipeline)
{
    plain_pipeline_destroy(pipeline);
}

/* The easel's shaders, drawing dots. */
static const plain_pipeline *own_pipeline(const easel *e)
{
    if (!(wn_context_features(e->fixture->context) & WN_FEATURE_DRAW_PARAMETERS)) {
        skip(); /* They read gl_DrawID, which only Winnow's own pipelines can do without. */
    }
    const wn_material_desc shaders = easel_shaded((wn_material_desc){0}, NULL);
    const plain_pipeline_desc desc = {shaders.vertex, shaders.fragment,
                                      VK_PRIMITIVE_TOPOLOGY_POINT_LIST, e->target,
                                      sizeof(WnDrawConstants)};
    plain_pipeline *pipeline = fixture_allocate(e->fixture, 1, sizeof *pipeline);
    fixture_defer(e->fixture, destroy_pipeline, pipeline);
    assert_int_equal(plain_pipeline_create(e->fixture->handles->device, &desc, pipeline),
                     VK_SUCCESS);
    return pipeline;
}

static void the_hosts_pipelines_mix_with_winnows(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    const plain_pipeline *own = own_pipeline(e);
    wn_material_desc desc = {.host = {{own->pipeline}, WN_POINTS, own->layout},
                             .properties = easel_properties(e, (Sketch){.ink = 3})};
    const wn_material *pushed_for = easel_own_material(e, desc);
    desc.host.layout = VK_NULL_HANDLE;
    const wn_material *pushing = easel_own_material(e, desc);
    const Sketch sketch = {.ink = 4};
    const VkDeviceAddress values =
        wn_buffer_span(fixture_buffer(f, 0, &sketch, sizeof sketch)).address;
    const WnDrawConstants constants = {
        {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}},
        .properties = values,
        .right_eye = wn_buffer_span(fixture_buffer(f, 0, NULL, sizeof(WnEye))).address};

    wn_pass *pass = easel_begin(e, IN_PLACE);
    const wn_material *order[] = {e->dots, pushed_for, e->dots, pushing, e->dots};
    for (uint32_t i = 0; i < LENGTH(order); i++) {
        if (order[i] == pushing) {
            vkCmdPushConstants(f->cmd, own->layout, PLAIN_STAGES, 0, sizeof constants, &constants);
        }
        wn_set_material(pass, order[i], NULL);
        wn_draw(pass, 1, 1, i, 0);
    }
    assert_refused(f, wn_draw_procedural(pass, &(wn_procedural){.material = pushing}, 3, 1),
                   WN_ERROR_INVALID_OPERATION, "host.topology");
    picture p = easel_end(e);
    const uint32_t inks[] = {0, 3, 0, 4, 0};
    for (uint32_t i = 0; i < LENGTH(inks); i++) {
        assert_int_equal(p[0][i] & ~MARK_RECEIVES_SHADOWS, MARK_DRAWN | inks[i]);
    }
}

static void a_view_needs_only_the_pipelines_in_use(void **state)
{
    fixture *f = *state;
    easel *e = easel_create(f);
    const plain_pipeline *own = own_pipeline(e);
    const wn_material *normal_only = easel_own_material(
        e, (wn_material_desc){.host = {{own->pipeline}, WN_POINTS, own->layout}});

    world *w = world_create(f);
    const wn_part parts[] = {{.count = 2}, {.batch = 1, .count = 5, .first = 10}};
    const wn_mesh_id plain =
        world_add_ball_with(w, 1, &(wn_lod){.parts = &parts[0], .part_count = 1}, 1);
    const wn_mesh_id mixed =
        world_add_ball_with(w, 1, &(wn_lod){.parts = &parts[1], .part_count = 1}, 1);
    world_place(w, plain, at(0, 0, -9));
    world_place(w, mixed, at(0, 0, -9));
    world_place(w, mixed, transform_of(diagonal(xyz(-1, 1, 1)), xyz(0, 0, -9)));
    viewer *v = viewer_create(w, NULL);
    e->camera = easel_camera(e, false, easel_lens());

    for (route how = IN_PLACE; how < ROUTE_COUNT; how++) {
        viewer_record(v);
        wn_pass *pass = easel_begin(e, how);
        wn_set_material(pass, normal_only, NULL);
        wn_set_visibility(pass, &(wn_visibility){.camera = e->camera});
        assert_ok(wn_cmd_draw_view(pass, v->view, 0, WN_PHASE_ALL));
        assert_refused(f, wn_cmd_draw_view(pass, v->view, 1, WN_PHASE_ALL),
                       WN_ERROR_INVALID_OPERATION, "WN_FACING_MIRRORED");
        assert_ok(wn_cmd_draw_view(pass, v->view, 99, WN_PHASE_ALL));
        assert_int_equal(covered(easel_end(e)), 2);
    }
}

static void requirements_leave_out_what_is_disabled(void **state)
{
    wn_context_desc desc = fixture_context_desc(*state);
    wn_requirements r;
    assert_ok(wn_get_requirements(&desc, &r));
    const bool narrow = r.optional_features & WN_FEATURE_INDEX_UINT8;
    const bool mesh = r.optional_features & WN_FEATURE_MESH_SHADER;
    void *const after_narrow = mesh ? &r.mesh_shader : NULL;
    const bool control = r.optional_features & WN_FEATURE_SUBGROUP_CONTROL;
    assert_int_equal(r.extension_count, narrow + mesh + control);
    assert_int_equal(r.subgroup_control.computeFullSubgroups, control);
    assert_ptr_equal(r.features.pNext, control ? (void *)&r.subgroup_control : &r.vulkan11);
    assert_int_equal(r.mesh_shader.meshShader, mesh);
    assert_int_equal(r.index_uint8.indexTypeUint8, narrow);
    assert_ptr_equal(r.vulkan12.pNext, narrow ? &r.index_uint8 : after_narrow);

    desc.disabled_features = ALL_FEATURES;
    assert_ok(wn_get_requirements(&desc, &r));
    assert_int_equal(r.optional_features | r.extension_count, 0);
    assert_false(r.vulkan11.shaderDrawParameters || r.features.features.depthClamp);
    assert_ptr_equal(r.features.pNext, &r.vulkan11);
    assert_null(r.vulkan12.pNext);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(render_passes_share_pipelines_by_key),
        fixture_test(dynamic_rendering),
        fixture_test(multiview_gives_each_eye_its_matrix),
        fixture_test(the_hosts_pipelines_mix_with_winnows),
        fixture_test(a_view_needs_only_the_pipelines_in_use),
        fixture_test(requirements_leave_out_what_is_disabled),
    };
    return run_fixture_tests(tests);
}
