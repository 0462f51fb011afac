/* A quarter of a million pyramids, of which the GPU picks and draws those that the camera sees. */
#include "support/example.h"

/* clang-format off */
static const uint32_t vertex_code[] =
#include "pyramid.vert.inc"
;
static const uint32_t fragment_code[] =
#include "pyramid.frag.inc"
;

/* Three units above the origin, looking along -Z, with reversed Z and no far plane. */
static const wn_camera camera = {
    .view = {1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, -3, 0, 1},
    .projection = {2, 0, 0, 0,  0, -3, 0, 0,  0, 0.5F, 0, -1,  0, 0, 0.1F, 0},
    .width = EXAMPLE_WIDTH, .height = EXAMPLE_HEIGHT};
/* clang-format on */

int main(int argc, char **argv)
{
    example e = example_open(argc, argv, "minimal.png");

    wn_scene *scene;
    wn_mesh_id pyramid;
    const wn_lod lod = {.parts = &(wn_part){.count = 12}, .part_count = 1};
    const wn_mesh_desc mesh = {.bounds = {{-1, 0, -1}, {1, 1, 1}}, .lods = &lod, .lod_count = 1};
    MUST(wn_scene_create(e.context, NULL, &scene));
    MUST(wn_scene_add_mesh(scene, &mesh, &pyramid));
    for (int x = -750; x < 750; x += 3) {
        for (int z = -750; z < 750; z += 3) {
            const wn_transform at = {{{1, 0, 0, (float)x}, {0, 1, 0, 0}, {0, 0, 1, (float)z}}};
            MUST(wn_scene_add_instances(scene, &(wn_instance_desc){at, .mesh = pyramid}, 1, NULL));
        }
    }

    wn_view *view;
    wn_material *stone;
    const wn_material_desc shaders = {WN_SPIRV(vertex_code), .fragment = WN_SPIRV(fragment_code)};
    MUST(wn_view_create(scene, NULL, &view));
    MUST(wn_view_set_camera(view, &camera));
    MUST(wn_material_create(e.context, &shaders, &stone));

    VkCommandBuffer cmd;
    MUST(wn_device_begin_frame(e.device, &cmd));
    MUST(wn_cmd_update_scene(cmd, scene));
    MUST(wn_cmd_cull(cmd, &view, 1, WN_PHASE_ALL));

    wn_pass *pass;
    MUST(wn_cmd_begin_target(cmd, e.target, &(wn_clear){{0, 0.02F, 0.06F, 1}, .depth = 0}));
    MUST(wn_begin_pass(cmd, e.context, &(wn_pass_desc){.camera = view, .target = e.target}, &pass));
    MUST(wn_set_material(pass, stone, NULL));
    MUST(wn_cmd_draw_view(pass, view, 0, WN_PHASE_ALL));
    MUST(wn_end_pass(pass));
    MUST(wn_cmd_end_target(cmd, e.target));
    example_save(&e, cmd);

    /* The camera sees an eighth of the field. The pyramid straight ahead is lit; the sky is not. */
    wn_view_stats stats;
    MUST(wn_view_get_stats(view, &stats));
    EXPECT(stats.instances_drawn > stats.instances / 9);
    EXPECT(stats.instances_drawn < stats.instances / 7);
    EXPECT(example_pixel(&e, 400, 370)[0] > 100 && example_pixel(&e, 384, 100)[0] == 0);

    wn_material_destroy(stone);
    wn_view_destroy(view);
    wn_scene_destroy(scene);
    return example_close(&e);
}
