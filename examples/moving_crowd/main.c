/* A compute shader walks a crowd about. Winnow takes the transforms from its buffer and culls them,
 * and the CPU never learns where anyone is. Each walker is coloured by its motion vector. */
#include "support/example.h"
#include "values.h"

#include <math.h>

enum { WALKERS = RINGS * WALKERS_A_RING, FRAMES = 8, PIXELS_A_UNIT = 4 };

/* clang-format off */
static const uint32_t walk_code[] =
#include "walk.comp.inc"
;
static const uint32_t vertex_code[] =
#include "walker.vert.inc"
;
static const uint32_t fragment_code[] =
#include "walker.frag.inc"
;

/* Orthographic, from above the middle, with reversed Z. */
static const wn_camera camera = {
    .view = {1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, -10, 1},
    .projection = {2.0F * PIXELS_A_UNIT / EXAMPLE_WIDTH, 0, 0, 0,
                   0, -2.0F * PIXELS_A_UNIT / EXAMPLE_HEIGHT, 0, 0,  0, 0, 0.05F, 0,  0, 0, 1, 1},
    .width = EXAMPLE_WIDTH, .height = EXAMPLE_HEIGHT};
/* clang-format on */

/* Instances are numbered as they are added, so walker i has index i. */
static wn_scene *create_crowd(wn_context *context)
{
    wn_scene *scene;
    wn_mesh_id arrow;
    const wn_lod lod = {.parts = &(wn_part){.count = 3}, .part_count = 1};
    const wn_mesh_desc mesh = {.bounds = {{-1, -1, 0}, {1, 1, 0}}, .lods = &lod, .lod_count = 1};
    MUST(wn_scene_create(context, &(wn_scene_desc){.previous_transforms = true}, &scene));
    MUST(wn_scene_add_mesh(scene, &mesh, &arrow));
    const wn_instance_desc walker = {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, .mesh = arrow};
    for (uint32_t i = 0; i < WALKERS; i++) {
        MUST(wn_scene_add_instances(scene, &walker, 1, NULL));
    }
    return scene;
}

/* Each walker in the picture has the colour of its direction, and few others were drawn. */
static void check_picture(const example *e, const wn_view *view)
{
    uint32_t seen = 0;
    for (uint32_t i = 0; i < WALKERS; i++) {
        const uint32_t ring = i / WALKERS_A_RING;
        const double radius = RADIUS_OF((float)ring);
        const double angle = 2 * acos(-1) * i / WALKERS_A_RING + FRAMES * SPEED_OF(ring) / radius;
        const double x = EXAMPLE_WIDTH / 2.0 + PIXELS_A_UNIT * radius * cos(angle);
        const double y = EXAMPLE_HEIGHT / 2.0 - PIXELS_A_UNIT * radius * sin(angle);
        if (x >= 0 && x < EXAMPLE_WIDTH && y >= 0 && y < EXAMPLE_HEIGHT) {
            const uint8_t *colour = example_pixel(e, (uint32_t)x, (uint32_t)y);
            const double rightward = -SPEED_OF(ring) * sin(angle);
            EXPECT(fabs(rightward) < 0.05 || colour[rightward > 0 ? 0 : 2] > 100);
            seen++;
        }
    }
    wn_view_stats stats;
    MUST(wn_view_get_stats(view, &stats));
    EXPECT(seen > 1000 && stats.instances_drawn < seen + seen / 10);
}

static void draw(VkCommandBuffer cmd, const example *e, wn_view *view, wn_material *material)
{
    wn_pass *pass;
    MUST(wn_cmd_begin_target(cmd, e->target, &(wn_clear){{0, 0, 0, 1}, .depth = 0}));
    MUST(wn_begin_pass(cmd, e->context, &(wn_pass_desc){.camera = view, .target = e->target},
                       &pass));
    MUST(wn_set_material(pass, material, NULL));
    MUST(wn_cmd_draw_view(pass, view, 0, WN_PHASE_ALL));
    MUST(wn_end_pass(pass));
    MUST(wn_cmd_end_target(cmd, e->target));
}

int main(int argc, char **argv)
{
    example e = example_open(argc, argv, "moving_crowd.png");
    wn_scene *scene = create_crowd(e.context);
    wn_view *view;
    MUST(wn_view_create(scene, NULL, &view));
    MUST(wn_view_set_camera(view, &camera));

    wn_buffer *transforms;
    wn_properties *values;
    wn_program *walk;
    wn_material *material;
    const wn_material_desc shaders = {WN_SPIRV(vertex_code), .fragment = WN_SPIRV(fragment_code)};
    MUST(wn_buffer_create(
        e.context,
        &(wn_buffer_desc){.size = WALKERS * sizeof(wn_transform), .usage = WN_BUFFER_RAW},
        &transforms));
    MUST(wn_properties_create(e.context, sizeof(Values), &values));
    MUST(wn_properties_set_buffer(values, offsetof(Values, transforms), transforms));
    MUST(wn_program_create(e.context, &(wn_program_desc){.shader = WN_SPIRV(walk_code)}, &walk));
    MUST(wn_material_create(e.context, &shaders, &material));

    const wn_transform_source crowd = {.transforms = wn_buffer_span(transforms).address,
                                       .count = WALKERS};
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        VkCommandBuffer cmd;
        MUST(wn_device_begin_frame(e.device, &cmd));
        MUST(wn_properties_set(values, offsetof(Values, time), &(float){(float)frame},
                               sizeof(float)));
        MUST(wn_cmd_dispatch(cmd, walk, values, RINGS, 1, 1));
        MUST(wn_scene_move_from_gpu(scene, &crowd));
        MUST(wn_cmd_update_scene(cmd, scene));
        MUST(wn_cmd_cull(cmd, &view, 1, WN_PHASE_ALL));
        draw(cmd, &e, view, material);
        if (frame < FRAMES) {
            MUST(wn_device_submit(e.device, VK_NULL_HANDLE, VK_NULL_HANDLE));
        } else {
            example_save(&e, cmd);
        }
    }
    check_picture(&e, view);

    wn_material_destroy(material);
    wn_program_destroy(walk);
    wn_properties_destroy(values);
    wn_buffer_destroy(transforms);
    wn_view_destroy(view);
    wn_scene_destroy(scene);
    return example_close(&e);
}
