#include "import/gltf/reader.h"

#include <math.h>
#include <string.h>

/* Muted tints for materials whose real colour is in data that is not read. They say nothing about
 * the model but where one material ends and the next begins. */
static const float STAND_IN_TINTS[][3] = {
    {0.78F, 0.68F, 0.53F}, {0.30F, 0.42F, 0.52F}, {0.66F, 0.29F, 0.18F}, {0.72F, 0.70F, 0.64F},
    {0.33F, 0.47F, 0.27F}, {0.80F, 0.56F, 0.20F}, {0.24F, 0.48F, 0.47F}, {0.58F, 0.36F, 0.38F},
};

static gltf_item surface_of(gltf *g, uint32_t material)
{
    return gltf_object(g, gltf_element(g, "materials", material), "pbrMetallicRoughness");
}

static model_material read_material(gltf *g, uint32_t index)
{
    gltf_item item = gltf_element(g, "materials", index);
    gltf_item glossy =
        gltf_object(g, gltf_object(g, item, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    double colour[4] = {1, 1, 1, 1};
    gltf_numbers(g, glossy, "diffuseFactor", colour, COUNT_OF(colour));
    gltf_numbers(g, surface_of(g, index), "baseColorFactor", colour, COUNT_OF(colour));

    model_material material = {.double_sided = gltf_flag(g, item, "doubleSided")};
    for (uint32_t c = 0; c < COUNT_OF(colour); c++) {
        material.colour[c] = (float)fmin(fmax(colour[c], 0), 1);
    }
    return material;
}

static bool is_white(const model_material *material)
{
    return material->colour[0] == 1 && material->colour[1] == 1 && material->colour[2] == 1;
}

/* White counts as "no colour given" under a texture, and in a file that is mostly white: its
 * colours were in the vertices, or in textures since removed. */
static void tint_colourless_materials(gltf *g)
{
    model *m = g->out.model;
    uint32_t white_count = 0;
    for (uint32_t i = 0; i < m->material_count; i++) {
        white_count += is_white(&m->materials[i]);
    }
    bool mostly_white = white_count > 1 && white_count > m->material_count / 2;

    for (uint32_t i = 0, tinted = 0; i < m->material_count; i++) {
        if (is_white(&m->materials[i]) &&
            (mostly_white || gltf_has(surface_of(g, i), "baseColorTexture"))) {
            memcpy(m->materials[i].colour, STAND_IN_TINTS[tinted++ % COUNT_OF(STAND_IN_TINTS)],
                   sizeof STAND_IN_TINTS[0]);
        }
    }
}

void gltf_read_materials(gltf *g)
{
    uint32_t count = gltf_count(g, "materials");
    for (uint32_t i = 0; i < count && gltf_ok(g); i++) {
        builder_add_material(&g->out, read_material(g, i));
    }
    tint_colourless_materials(g);
}
