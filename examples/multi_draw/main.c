/* Six polygons share a vertex buffer and an index buffer. One call draws each a different number of
 * times, and the shader tells the draws apart by their id. */
#include "support/example.h"

#include <math.h>

/* clang-format off */
static const uint32_t vertex_code[] =
#include "polygon.vert.inc"
;
static const uint32_t fragment_code[] =
#include "polygon.frag.inc"
;
/* clang-format on */

enum { DRAWS = 6, COLUMNS = 9, CORNERS = 3 + 4 + 5 + 6 + 7 + 8 };

static const int32_t counts[DRAWS] = {3, 4, 5, 6, 7, 8};
static const int32_t instance_counts[DRAWS] = {9, 7, 0, 4, 6, 8};

/* Each instance has its cell, and only a triangle leaves the foot of it bare. */
static void check_picture(const example *e)
{
    for (uint32_t row = 0; row < DRAWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            const uint32_t x = (2 * column + 1) * EXAMPLE_WIDTH / (2 * COLUMNS);
            const uint32_t y = (2 * row + 1) * EXAMPLE_HEIGHT / (2 * DRAWS);
            const bool drawn = (int32_t)column < instance_counts[row];
            EXPECT((example_pixel(e, x, y)[0] > 0) == drawn);
            EXPECT((example_pixel(e, x, y + 25)[0] > 0) == (drawn && counts[row] > 3));
        }
    }
}

int main(int argc, char **argv)
{
    float corners[CORNERS][2];
    uint16_t fans[CORNERS];
    int32_t offsets[DRAWS];
    for (int32_t draw = 0, at = 0; draw < DRAWS; draw++) {
        offsets[draw] = at * (int32_t)sizeof fans[0]; /* Bytes, as in WebGL. */
        for (int32_t i = 0; i < counts[draw]; i++, at++) {
            const float angle = 6.2831853F * (float)i / (float)counts[draw];
            corners[at][0] = -sinf(angle);
            corners[at][1] = -cosf(angle);
            fans[at] = (uint16_t)at;
        }
    }

    example e = example_open(argc, argv, "multi_draw.png");
    wn_buffer *vertices, *indices;
    wn_material *material;
    const wn_material_desc desc = {.vertex = WN_SPIRV(vertex_code),
                                   .fragment = WN_SPIRV(fragment_code)};
    MUST(wn_material_create(e.context, &desc, &material));
    MUST(wn_buffer_create(e.context, &(wn_buffer_desc){sizeof corners, .usage = WN_BUFFER_VERTEX},
                          &vertices));
    MUST(wn_buffer_create(e.context, &(wn_buffer_desc){sizeof fans, .usage = WN_BUFFER_INDEX},
                          &indices));

    VkCommandBuffer cmd;
    MUST(wn_device_begin_frame(e.device, &cmd));
    MUST(wn_cmd_upload(cmd, vertices, 0, corners, sizeof corners));
    MUST(wn_cmd_upload(cmd, indices, 0, fans, sizeof fans));

    wn_pass *pass;
    const wn_vertex_layout layout = {.slots[0].stride = sizeof corners[0],
                                     .locations[0].format = VK_FORMAT_R32G32_SFLOAT};
    MUST(wn_cmd_begin_target(cmd, e.target, &(wn_clear){.colour = {0, 0, 0.01F, 1}, .depth = 1}));
    MUST(wn_begin_pass(cmd, e.context, &(wn_pass_desc){.target = e.target}, &pass));
    wn_set_material(pass, material, NULL);
    wn_set_vertex_layout(pass, &layout);
    wn_set_vertex_buffer(pass, 0, vertices, 0, WN_WHOLE_SIZE);
    wn_set_index_buffer(pass, indices, WN_INDEX_UINT16, 0, WN_WHOLE_SIZE);
    MUST(wn_multi_draw_elements_instanced(pass, WN_TRIANGLE_FAN, WN_LIST(counts), WN_INDEX_UINT16,
                                          WN_LIST(offsets), WN_LIST(instance_counts), DRAWS));
    MUST(wn_end_pass(pass));
    MUST(wn_cmd_end_target(cmd, e.target));
    example_save(&e, cmd);
    check_picture(&e);

    wn_material_destroy(material);
    wn_buffer_destroy(vertices);
    wn_buffer_destroy(indices);
    return example_close(&e);
}
