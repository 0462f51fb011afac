#version 460

#include "placement.glsl"

layout(location = 2) flat out vec3 albedo;

const vec3 palette[PALETTE_SIZE] = PALETTE;

// Fibonacci hashing, so that instances made one after another differ.
vec3 colour_of_instance(uint index)
{
    uint hash = index * 2654435769u;
    return mix(palette[hash >> 28], palette[hash >> 16 & 15], 0.25);
}

void main()
{
    SurfaceValues values = wn_properties(SurfaceValues);
    WnInstance instance = place_vertex(values);
    albedo = values.colour;
    if (values.albedo == ALBEDO_BY_INSTANCE) {
        albedo = colour_of_instance(instance.index);
    } else if (values.albedo == ALBEDO_BY_LOD) {
        albedo = palette[instance.lod];
    } else if (BLENDED && values.albedo == ALBEDO_BY_GLASS) {
        albedo = glass_material(values).colour;
    }
}
