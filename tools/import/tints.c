#include "import/builder.h"

/* Muted tints for materials whose real colour is in data that is not read. They say nothing about
 * the model but where one material ends and the next begins. */
static const float STAND_IN_TINTS[][3] = {
    {0.78F, 0.68F, 0.53F}, {0.30F, 0.42F, 0.52F}, {0.66F, 0.29F, 0.18F}, {0.72F, 0.70F, 0.64F},
    {0.33F, 0.47F, 0.27F}, {0.80F, 0.56F, 0.20F}, {0.24F, 0.48F, 0.47F}, {0.58F, 0.36F, 0.38F},
};

static bool is_white(const model_material *material)
{
    const float *rgb = material->tint ? material->tint : material->colour;
    return rgb[0] == 1 && rgb[1] == 1 && rgb[2] == 1;
}

/* White counts as "no colour given" under a texture, and in a file that is mostly white: its
 * colours were in the vertices, or in textures since removed. */
void model_tint(model *m)
{
    uint32_t white_count = 0;
    for (uint32_t i = 0; i < m->material_count; i++) {
        white_count += is_white(&m->materials[i]);
    }
    bool mostly_white = white_count > 1 && white_count > m->material_count / 2;

    for (uint32_t i = 0, tinted = 0; i < m->material_count; i++) {
        model_material *material = &m->materials[i];
        if (is_white(material) && (mostly_white || material->textured)) {
            material->tint = STAND_IN_TINTS[tinted++ % COUNT_OF(STAND_IN_TINTS)];
        }
    }
}
