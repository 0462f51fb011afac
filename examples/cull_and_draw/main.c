/* A camera culls a field of instances. The count of its survivors is copied into a draw's
 * arguments, and a procedural indirect draw marks them on a map, coloured by LOD. */
#include "support/example.h"
#include "values.h"

#include <math.h>

/* clang-format off */
static const uint32_t vertex_code[] =
#include "marker.vert.inc"
;
static const uint32_t fragment_code[] =
#include "marker.frag.inc"
;

/* At the middle of the map's lower edge, looking up it: 90 degrees, reversed Z, no far plane. */
static const wn_camera camera = {
    .view = {1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  -0.5F * COLUMNS, 0, -1.0F * ROWS, 1},
    .projection = {1, 0, 0, 0,  0, -1, 0, 0,  0, 0, 0, -1,  0, 0, 0.1F, 0},
    .width = 1000, .height = 1000, .draw_distance = 60};
/* clang-format on */

static wn_scene *create_field(wn_context *context)
{
    const wn_part part = {.count = 3};
    const wn_lod lods[] = {{.parts = &part, .part_count = 1},
                           {.error = 0.04F, .parts = &part, .part_count = 1},
                           {.error = 0.08F, .parts = &part, .part_count = 1}};
    const wn_box bounds = {{-0.25F, -0.25F, -0.25F}, {0.25F, 0.25F, 0.25F}};
    wn_scene *scene;
    wn_mesh_id mesh;
    MUST(wn_scene_create(context, NULL, &scene));
    MUST(wn_scene_add_mesh(scene, &(wn_mesh_desc){.bounds = bounds, .lods = lods, .lod_count = 3},
                           &mesh));
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            const wn_transform place = {
                {{1, 0, 0, (float)column + 0.5F}, {0, 1, 0, 0}, {0, 0, 1, (float)row + 0.5F}}};
            MUST(wn_scene_add_instances(
                scene, &(wn_instance_desc){.transform = place, .mesh = mesh}, 1, NULL));
        }
    }
    return scene;
}

/* Every instance well inside the camera's wedge has a marker, and none well outside. */
static void check_picture(const example *e)
{
    const uint32_t side = EXAMPLE_WIDTH / COLUMNS;
    for (uint32_t y = side / 2; y < EXAMPLE_HEIGHT; y += side) {
        for (uint32_t x = side / 2; x < EXAMPLE_WIDTH; x += side) {
            const double across = fabs((double)x / side - 0.5 * COLUMNS);
            const double ahead = ROWS - (double)y / side;
            const double inside = fmin(ahead - across, camera.draw_distance - hypot(across, ahead));
            EXPECT(fabs(inside) < 1 || (example_pixel(e, x, y)[0] > 0) == (inside > 0));
        }
    }
}

int main(int argc, char **argv)
{
    example e = example_open(argc, argv, "cull_and_draw.png");
    wn_scene *scene = create_field(e.context);
    wn_view *view;
    MUST(wn_view_create(scene, NULL, &view));
    MUST(wn_view_set_camera(view, &camera));

    wn_buffer *arguments, *survivors;
    wn_properties *values;
    wn_material *material;
    const VkDrawIndirectCommand one_square_each = {.vertexCount = 4};
    const VkDeviceAddress scene_address = wn_scene_address(scene);
    MUST(wn_buffer_create(
        e.context, &(wn_buffer_desc){.size = sizeof one_square_each, .usage = WN_BUFFER_INDIRECT},
        &arguments));
    MUST(wn_properties_create(e.context, sizeof(Values), &values));
    MUST(wn_properties_set(values, offsetof(Values, scene), &scene_address, sizeof scene_address));
    MUST(wn_material_create(e.context,
                            &(wn_material_desc){.vertex = WN_SPIRV(vertex_code),
                                                .fragment = WN_SPIRV(fragment_code),
                                                .blend = WN_BLEND_ALPHA,
                                                .properties = values},
                            &material));

    VkCommandBuffer cmd;
    MUST(wn_device_begin_frame(e.device, &cmd));
    MUST(wn_cmd_upload(cmd, arguments, 0, &one_square_each, sizeof one_square_each));
    MUST(wn_cmd_update_scene(cmd, scene));
    MUST(wn_cmd_cull(cmd, &view, 1, WN_PHASE_ALL));
    MUST(wn_cmd_gather_survivors(cmd, view, 0, WN_PHASE_ALL, &survivors));
    MUST(wn_cmd_copy_count(cmd, survivors, arguments,
                           offsetof(VkDrawIndirectCommand, instanceCount)));
    MUST(wn_properties_set_buffer(values, offsetof(Values, survivors), survivors));

    wn_pass *pass;
    MUST(wn_cmd_begin_target(cmd, e.target, &(wn_clear){.colour = {0, 0, 0.01F, 1}, .depth = 1}));
    MUST(wn_begin_pass(cmd, e.context, &(wn_pass_desc){.target = e.target}, &pass));
    MUST(wn_draw_procedural_indirect(
        pass, &(wn_procedural){.material = material, .topology = WN_TRIANGLE_STRIP},
        &(wn_arguments){.buffer = arguments}));
    MUST(wn_end_pass(pass));
    MUST(wn_cmd_end_target(cmd, e.target));
    example_save(&e, cmd);
    check_picture(&e);

    wn_material_destroy(material);
    wn_properties_destroy(values);
    wn_buffer_destroy(arguments);
    wn_view_destroy(view);
    wn_scene_destroy(scene);
    return example_close(&e);
}
