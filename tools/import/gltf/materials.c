#include "import/gltf/reader.h"

#include <math.h>

static model_alpha alpha_of(const char *mode)
{
    return strcmp(mode, "MASK") == 0    ? MODEL_MASKED
           : strcmp(mode, "BLEND") == 0 ? MODEL_BLENDED
                                        : MODEL_OPAQUE;
}

static const char METALLIC[] = "pbrMetallicRoughness";
static const char GLOSSY[] = "KHR_materials_pbrSpecularGlossiness";

gltf_item gltf_base_colour_texture(gltf *g, gltf_item material)
{
    gltf_item base = gltf_object(g, gltf_object(g, material, METALLIC), "baseColorTexture");
    return base.json ? base : gltf_object(g, gltf_extension(g, material, GLOSSY), "diffuseTexture");
}

static void read_material(gltf *g, gltf_item item)
{
    gltf_item metallic = gltf_object(g, item, METALLIC);
    gltf_item glossy = gltf_extension(g, item, GLOSSY);
    double colour[4] = {1, 1, 1, 1};
    gltf_numbers(g, glossy, "diffuseFactor", colour, COUNT_OF(colour));
    gltf_numbers(g, metallic, "baseColorFactor", colour, COUNT_OF(colour));

    model_material material = {
        .alpha = alpha_of(gltf_string(g, item, "alphaMode")),
        .alpha_cutoff = (float)fmin(fmax(gltf_number(g, item, "alphaCutoff", 0.5), 0), 1),
        .double_sided = gltf_flag(g, item, "doubleSided"),
        .textured = gltf_base_colour_texture(g, item).json != NULL};
    builder_add_named_material(&g->out, material, gltf_string(g, item, "name"), colour);
}

void gltf_read_materials(gltf *g)
{
    uint32_t count = gltf_count(g, "materials");
    for (uint32_t i = 0; i < count && gltf_ok(g); i++) {
        read_material(g, gltf_element(g, "materials", i));
    }
}
