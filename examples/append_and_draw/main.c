/* A compute shader appends tiles, their count is copied into a draw's arguments, and a procedural
 * indirect draw shows them. The CPU never learns how many there are. */
#include "support/example.h"
#include "values.h"

/* clang-format off */
static const uint32_t generate_code[] =
#include "generate.comp.inc"
;
static const uint32_t vertex_code[] =
#include "tile.vert.inc"
;
static const uint32_t fragment_code[] =
#include "tile.frag.inc"
;
/* clang-format on */

static void check_picture(const example *e)
{
    const uint32_t side = EXAMPLE_WIDTH / COLUMNS;
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            const uint8_t *centre =
                example_pixel(e, column * side + side / 2, row * side + side / 2);
            EXPECT((centre[0] > 0) == HAS_TILE(column, row));
        }
    }
}

int main(int argc, char **argv)
{
    example e = example_open(argc, argv, "append_and_draw.png");

    wn_buffer *tiles, *arguments;
    const VkDrawIndirectCommand one_quad_each = {.vertexCount = 4};
    MUST(wn_buffer_create(e.context,
                          &(wn_buffer_desc){.size = sizeof(wn_vec4) * COLUMNS * ROWS,
                                            .usage = WN_BUFFER_APPEND,
                                            .stride = sizeof(wn_vec4)},
                          &tiles));
    MUST(wn_buffer_create(
        e.context, &(wn_buffer_desc){.size = sizeof one_quad_each, .usage = WN_BUFFER_INDIRECT},
        &arguments));

    wn_properties *values;
    MUST(wn_properties_create(e.context, sizeof(Values), &values));
    MUST(wn_properties_set_counted_buffer(values, offsetof(Values, tiles), tiles));

    wn_program *generate;
    wn_material *material;
    wn_queue *queue;
    MUST(wn_program_create(e.context, &(wn_program_desc){.shader = WN_SPIRV(generate_code)},
                           &generate));
    MUST(wn_material_create(e.context,
                            &(wn_material_desc){.vertex = WN_SPIRV(vertex_code),
                                                .fragment = WN_SPIRV(fragment_code),
                                                .properties = values},
                            &material));
    MUST(wn_queue_create(e.context, &queue));

    VkCommandBuffer cmd;
    MUST(wn_device_begin_frame(e.device, &cmd));
    MUST(wn_cmd_upload(cmd, arguments, 0, &one_quad_each, sizeof one_quad_each));
    MUST(wn_cmd_set_counter(cmd, tiles, 0));
    MUST(
        wn_cmd_dispatch(cmd, generate, values, COLUMNS / WORKGROUP_SIDE, ROWS / WORKGROUP_SIDE, 1));
    MUST(wn_cmd_copy_count(cmd, tiles, arguments, offsetof(VkDrawIndirectCommand, instanceCount)));

    wn_pass *pass;
    MUST(wn_begin_queue(queue, &pass));
    MUST(wn_draw_procedural_indirect(pass,
                                     &(wn_procedural){.material = material, .topology = WN_QUADS},
                                     &(wn_arguments){.buffer = arguments}));
    MUST(wn_cmd_prepare_queue(cmd, queue));

    MUST(wn_cmd_begin_target(cmd, e.target, &(wn_clear){.colour = {0, 0, 0.01F, 1}, .depth = 1}));
    MUST(wn_begin_pass(cmd, e.context, &(wn_pass_desc){.target = e.target}, &pass));
    MUST(wn_draw_queue(pass, queue));
    MUST(wn_end_pass(pass));
    MUST(wn_cmd_end_target(cmd, e.target));
    example_save(&e, cmd);
    check_picture(&e);

    wn_queue_destroy(queue);
    wn_material_destroy(material);
    wn_program_destroy(generate);
    wn_properties_destroy(values);
    wn_buffer_destroy(arguments);
    wn_buffer_destroy(tiles);
    return example_close(&e);
}
