/* One mesh of rolling, rough ground, and a camera that stands near its edge. */
#include "import/scenes/layout.h"

#include <string.h>

static const float HALF_SIZE = 1000;
static const float EYE_HEIGHT = 2;

/* Ten octaves of crossed waves, from hills of a kilometre to bumps of two metres. */
static float height_at(float x, float z)
{
    float height = 0;
    float amplitude = 40;
    x /= 160;
    z /= 160;
    for (int octave = 0; octave < 10; octave++) {
        height += amplitude * sinf(x + 1.3F * sinf(0.7F * z)) * sinf(z + 1.1F * sinf(0.9F * x));
        const float turned = 1.6F * x - 1.2F * z + 1.7F;
        z = 1.2F * x + 1.6F * z - 0.6F;
        x = turned;
        amplitude *= 0.47F;
    }
    return height;
}

static void fill_grid(uint32_t cells, model_vertex *vertices, uint32_t *indices)
{
    const uint32_t side = cells + 1;
    const float step = 2 * HALF_SIZE / (float)cells;
    for (uint32_t row = 0, i = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++, i++) {
            const float x = (float)column * step - HALF_SIZE;
            const float z = (float)row * step - HALF_SIZE;
            vertices[i] = (model_vertex){.position = {x, height_at(x, z), z}};
            if (row < cells && column < cells) {
                const uint32_t square[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
                indices = (uint32_t *)memcpy(indices, square, sizeof square) + COUNT_OF(square);
            }
        }
    }
}

bool model_terrain(uint32_t triangle_count, model *out, failure *why)
{
    *out = (model){0};
    builder b = {.model = out, .why = why};
    const uint32_t cells = (uint32_t)ceil(sqrt(triangle_count / 2.0));
    model_vertex *vertices = builder_add_vertices(&b, (uint64_t)(cells + 1) * (cells + 1));
    uint32_t *indices = builder_add_indices(&b, 6ULL * cells * cells);
    if (b.failed) {
        return false;
    }
    fill_grid(cells, vertices, indices);
    const model_part ground = {.material = sketch_add_colour(&(sketch){.out = &b}, 0x8A8F63),
                               .index_count = out->index_count};
    const model_lod finest = {.first_part = builder_add_part(&b, ground), .part_count = 1};
    const uint32_t mesh = builder_add_mesh(&b, &finest, 1);
    layout l = layout_begin(&b, 1, 0);
    layout_place(&l, mesh, xyz(0, 0, 0), 0, xyz(1, 1, 1));

    /* On the highest ground of a line across the near end, so that it sees far. */
    vec3s eye = xyz(0, -INFINITY, 0.9F * HALF_SIZE);
    for (int metre = -300; metre <= 300; metre++) {
        const float y = height_at((float)metre, eye.z) + EYE_HEIGHT;
        eye = y > eye.y ? xyz((float)metre, y, eye.z) : eye;
    }
    add_camera(&b, eye, xyz(0, 0, 0), 60);
    return !b.failed;
}
