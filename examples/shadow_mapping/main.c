/* One vertex buffer, one uint16 index buffer and one queue of draws serve both a shadow pass and a
 * colour pass. The red box casts and receives, the green one casts no shadow, and the shadow on
 * the right belongs to a box that only the light sees. */
#include "support/example.h"
#include "values.h"

/* clang-format off */
static const uint32_t vertex_code[] =
#include "box.vert.inc"
;
static const uint32_t fragment_code[] =
#include "box.frag.inc"
;

static const float corners[8][3] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const uint16_t faces[36] = {4, 5, 7, 4, 7, 6,  1, 0, 2, 1, 2, 3,  5, 1, 3, 5, 3, 7,
                                   0, 4, 6, 0, 6, 2,  6, 7, 3, 6, 3, 2,  0, 1, 5, 0, 5, 4};

static const struct {
    Box box;
    wn_shadow_casting casting;
} boxes[] = {
    {{{0, -0.1F, 0}, {6, 0.1F, 4}, {0.8F, 0.8F, 0.75F}}, WN_SHADOWS_ON},
    {{{-4, 1, -1}, {0.6F, 1, 0.6F}, {0.9F, 0.15F, 0.1F}}, WN_SHADOWS_ON},
    {{{-0.5F, 1, -1}, {0.6F, 1, 0.6F}, {0.15F, 0.7F, 0.2F}}, WN_SHADOWS_OFF},
    {{{3, 1, -1}, {0.6F, 1, 0.6F}, {0, 0, 0}}, WN_SHADOWS_ONLY},
};

/* From above and in front, 13 units from the origin. Both have standard Z. */
static const wn_camera eye = {
    .view = {1, 0, 0, 0,  0, 0.8F, 0.6F, 0,  0, -0.6F, 0.8F, 0,  0, 0, -13, 1},
    .projection = {1.5F, 0, 0, 0,  0, -2.25F, 0, 0,  0, 0, -1, -1,  0, 0, -1, 0},
    .width = EXAMPLE_WIDTH, .height = EXAMPLE_HEIGHT};

/* Orthographic, from behind and to the left: towards it is (-0.48, 0.6, -0.64). */
static const wn_camera sun = {
    .view = {-0.8F, 0.36F, -0.48F, 0,  0, 0.8F, 0.6F, 0,  0.6F, 0.48F, -0.64F, 0,  0, 0, 0, 1},
    .projection = {0.125F, 0, 0, 0,  0, -0.125F, 0, 0,  0, 0, -0.0625F, 0,  0, 0, 0.5F, 1},
    .width = 2048, .height = 2048};
/* clang-format on */

/* How bright the picture is at a point of the ground. */
static int ground_at(const example *e, double x, double z)
{
    const double distance = 13 - 0.8 * z;
    return example_pixel(e, (uint32_t)((1 + 1.5 * x / distance) * EXAMPLE_WIDTH / 2),
                         (uint32_t)((1 + 2.25 * 0.6 * z / distance) * EXAMPLE_HEIGHT / 2))[1];
}

static void check_picture(const example *e)
{
    const int lit = ground_at(e, 0, 3.5);
    EXPECT(lit > 150);
    EXPECT(ground_at(e, -4 + 1.2, 0.6) < lit - 50);
    EXPECT(ground_at(e, -0.5 + 1.2, 0.6) == lit);
    EXPECT(ground_at(e, 3 + 1.2, 0.6) < lit - 50);
    EXPECT(ground_at(e, 3, -2.5) == lit); /* The last box would hide this. */
}

static wn_buffer *upload(VkCommandBuffer cmd, wn_context *context, uint32_t usage, const void *data,
                         size_t size)
{
    wn_buffer *buffer;
    MUST(wn_buffer_create(context, &(wn_buffer_desc){.size = size, .usage = usage}, &buffer));
    MUST(wn_cmd_upload(cmd, buffer, 0, data, size));
    return buffer;
}

static void draw_view(VkCommandBuffer cmd, wn_context *context, const wn_queue *queue,
                      const wn_camera *camera, wn_target *target)
{
    wn_view *view;
    wn_pass *pass;
    MUST(wn_view_create_camera(context, &(wn_view_desc){.shadow = camera == &sun}, &view));
    MUST(wn_view_set_camera(view, camera));
    MUST(wn_cmd_begin_target(cmd, target, &(wn_clear){{0.1F, 0.16F, 0.3F, 1}, .depth = 1}));
    MUST(wn_begin_pass(cmd, context, &(wn_pass_desc){.camera = view, .target = target}, &pass));
    MUST(wn_draw_queue(pass, queue));
    MUST(wn_end_pass(pass));
    MUST(wn_cmd_end_target(cmd, target));
    wn_view_destroy(view);
}

int main(int argc, char **argv)
{
    example e = example_open(argc, argv, "shadow_mapping.png");
    wn_target *shadow_map;
    const wn_target_desc map = {sun.width, sun.height, .depth_format = VK_FORMAT_D16_UNORM};
    MUST(wn_target_create(e.context, &map, &shadow_map));

    wn_properties *lighting, *own;
    const wn_texture shadows = {.view = wn_target_get_handles(shadow_map)->depth.view,
                                .sampling = WN_SAMPLING_SHADOW};
    MUST(wn_properties_create(e.context, sizeof(Values), &lighting));
    MUST(wn_properties_create(e.context, sizeof(Values), &own));
    MUST(wn_properties_set(lighting, offsetof(Values, light_view), sun.view, sizeof sun.view));
    MUST(wn_properties_set(lighting, offsetof(Values, light_projection), sun.projection,
                           sizeof sun.projection));
    MUST(wn_properties_set_texture(lighting, 0, &shadows));

    wn_material *caster, *surface;
    const wn_material_desc depth_only = {
        .vertex = WN_SPIRV(vertex_code), .depth_bias = 4, .depth_bias_slope = 2};
    MUST(wn_material_create(e.context, &depth_only, &caster));
    const wn_material_desc shaded = {.vertex = WN_SPIRV(vertex_code),
                                     .fragment = WN_SPIRV(fragment_code),
                                     .properties = lighting,
                                     .shadow_caster = caster};
    MUST(wn_material_create(e.context, &shaded, &surface));

    VkCommandBuffer cmd;
    MUST(wn_device_begin_frame(e.device, &cmd));
    wn_buffer *vertices = upload(cmd, e.context, WN_BUFFER_VERTEX, corners, sizeof corners);
    wn_buffer *indices = upload(cmd, e.context, WN_BUFFER_INDEX, faces, sizeof faces);

    /* An error in these makes the pass invalid, and preparing the queue reports it. */
    wn_queue *queue;
    wn_pass *queued;
    MUST(wn_queue_create(e.context, &queue));
    MUST(wn_begin_queue(queue, &queued));
    wn_set_vertex_layout(queued,
                         &(wn_vertex_layout){.slots[0].stride = sizeof corners[0],
                                             .locations[0].format = VK_FORMAT_R32G32B32_SFLOAT});
    wn_set_vertex_buffer(queued, 0, vertices, 0, WN_WHOLE_SIZE);
    wn_set_index_buffer(queued, indices, WN_INDEX_UINT16, 0, WN_WHOLE_SIZE);
    for (size_t i = 0; i < sizeof boxes / sizeof boxes[0]; i++) {
        MUST(wn_properties_set(own, offsetof(Values, box), &boxes[i].box, sizeof(Box)));
        wn_set_material(queued, surface, own);
        wn_set_visibility(queued, &(wn_visibility){.cast_shadows = boxes[i].casting});
        wn_draw_indexed(queued, 36, 1, 0, 0, 0);
    }
    MUST(wn_cmd_prepare_queue(cmd, queue));

    draw_view(cmd, e.context, queue, &sun, shadow_map);
    draw_view(cmd, e.context, queue, &eye, e.target);
    example_save(&e, cmd);
    check_picture(&e);

    wn_queue_destroy(queue);
    wn_buffer_destroy(vertices);
    wn_buffer_destroy(indices);
    wn_material_destroy(surface);
    wn_material_destroy(caster);
    wn_properties_destroy(lighting);
    wn_properties_destroy(own);
    wn_target_destroy(shadow_map);
    return example_close(&e);
}
