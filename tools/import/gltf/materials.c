#include "import/gltf/reader.h"

#include <math.h>
#include <string.h>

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

    model_material material = {.double_sided = gltf_flag(g, item, "doubleSided"),
                               .textured = gltf_has(surface_of(g, index), "baseColorTexture")};
    for (uint32_t c = 0; c < COUNT_OF(colour); c++) {
        material.colour[c] = (float)fmin(fmax(colour[c], 0), 1);
    }
    return material;
}

void gltf_read_materials(gltf *g)
{
    uint32_t count = gltf_count(g, "materials");
    for (uint32_t i = 0; i < count && gltf_ok(g); i++) {
        builder_add_material(&g->out, read_material(g, i));
    }
    model_tint(g->out.model);
}
