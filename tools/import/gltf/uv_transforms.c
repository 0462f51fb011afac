/* KHR_texture_transform. A model has no textures to carry it, and quantized UVs mean nothing
 * without it, so it is applied to the UVs. */
#include "import/gltf/reader.h"

#include <math.h>

static const gltf_uv_transform IDENTITY = {.rows = {{1, 0, 0}, {0, 1, 0}}};

typedef struct choice {
    gltf_uv_transform transform;
    bool has_texture;
    bool settled;
} choice;

bool gltf_same_uv_transform(const gltf_uv_transform *a, const gltf_uv_transform *b)
{
    bool same = true;
    for (int i = 0; i < 6; i++) {
        same = same && a->rows[i / 3][i % 3] == b->rows[i / 3][i % 3];
    }
    return same;
}

static gltf_uv_transform read_transform(gltf *g, gltf_item extension)
{
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    gltf_numbers(g, extension, "offset", offset, COUNT_OF(offset));
    gltf_numbers(g, extension, "scale", scale, COUNT_OF(scale));
    double angle = gltf_number(g, extension, "rotation", 0);
    return (gltf_uv_transform){
        .rows = {{scale[0] * cos(angle), scale[1] * sin(angle), offset[0]},
                 {-scale[0] * sin(angle), scale[1] * cos(angle), offset[1]}}};
}

/* The base colour's texture decides, or else the first with a transform. */
static void weigh_texture(gltf *g, gltf_item texture, bool is_base_colour, choice *c)
{
    gltf_item extension = gltf_extension(g, texture, "KHR_texture_transform");
    uint64_t set =
        gltf_unsigned(g, extension, "texCoord", gltf_unsigned(g, texture, "texCoord", 0));
    if (!texture.json || set != 0) {
        return;
    }
    gltf_uv_transform own = read_transform(g, extension);
    own.disputed =
        c->transform.disputed || (c->has_texture && !gltf_same_uv_transform(&own, &c->transform));
    if (c->settled) {
        c->transform.disputed = own.disputed;
    } else {
        *c = (choice){own, .has_texture = true, .settled = is_base_colour || extension.json};
    }
}

/* glTF and its extensions all have "Texture" in the keys of textures. */
static void weigh_textures_of(gltf *g, gltf_item owner, choice *c)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)owner.json, key, value)
    {
        if (strstr(key, "Texture") && json_is_object(value)) {
            weigh_texture(g, gltf_object(g, owner, key), false, c);
        }
    }
}

static gltf_uv_transform choose_transform(gltf *g, gltf_item material)
{
    choice c = {.transform = IDENTITY};
    weigh_texture(g, gltf_base_colour_texture(g, material), true, &c);
    weigh_textures_of(g, gltf_object(g, material, "pbrMetallicRoughness"), &c);
    weigh_textures_of(g, material, &c);

    json_t *extensions = (json_t *)gltf_object(g, material, "extensions").json;
    const char *name;
    json_t *extension;
    json_object_foreach(extensions, name, extension)
    {
        weigh_textures_of(g, (gltf_item){extension, material.collection, material.index}, &c);
    }
    return c.transform;
}

gltf_uv_transform *gltf_read_uv_transforms(gltf *g)
{
    uint32_t count = gltf_count(g, "materials");
    gltf_uv_transform *all = builder_allocate(&g->out, (size_t)count + 1, sizeof *all);
    for (uint32_t i = 0; i <= count && gltf_ok(g); i++) {
        all[i] = i < count ? choose_transform(g, gltf_element(g, "materials", i)) : IDENTITY;
    }
    return all;
}

uint32_t gltf_uv_omissions(const gltf_uv_transform *transform, const gltf_accessor *uvs)
{
    if (!uvs->item.json) {
        return 0;
    }
    /* Stripping a file of its textures takes the scale with them. */
    bool unscaled = uvs->component_type != GLTF_FLOAT && !uvs->normalised &&
                    gltf_same_uv_transform(transform, &IDENTITY);
    return (transform->disputed ? MODEL_SOME_UV_TRANSFORMS : 0U) | (unscaled ? MODEL_UV_SCALE : 0U);
}

void gltf_transform_uvs(const gltf_uv_transform *transform, float *uvs, uint32_t count)
{
    if (gltf_same_uv_transform(transform, &IDENTITY)) {
        return;
    }
    for (float *uv = uvs; uv < uvs + 2 * (size_t)count; uv += 2) {
        const double u = uv[0];
        const double v = uv[1];
        for (int i = 0; i < 2; i++) {
            const double *row = transform->rows[i];
            uv[i] = (float)(row[0] * u + row[1] * v + row[2]);
        }
    }
}
