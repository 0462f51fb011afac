/* Opens a primitive's accessors. With KHR_draco_mesh_compression they lead to decoded bytes, so
 * nothing after this file knows of Draco. */
#include "import/gltf/draco_bridge.h"
#include "import/gltf/reader.h"

static const struct {
    const char *name;
    uint32_t components;
} SEMANTICS[GLTF_STREAM_COUNT] = {[MODEL_TANGENT] = {"TANGENT", 4},
                                  [MODEL_UV] = {"TEXCOORD_0", 2},
                                  [MODEL_COLOUR] = {"COLOR_0", 4},
                                  [GLTF_POSITION] = {"POSITION", 3},
                                  [GLTF_NORMAL] = {"NORMAL", 3}};

/* About what libdraco holds for each triangle or vertex while it decodes. */
enum { DRACO_BYTES_EACH = 32 };

typedef struct decoded_draco {
    draco_mesh *mesh;
    draco_counts counts;
    gltf_item ids; /* Of the attributes that are in it. */
} decoded_draco;

static decoded_draco decode_draco(gltf *g, gltf_item extension)
{
    decoded_draco draco = {.ids = gltf_object(g, extension, "attributes")};
    gltf_require(g, extension, "bufferView");
    byte_span bytes = gltf_view_bytes(g, gltf_follow(g, extension, "bufferView", "bufferViews"));
    draco_counts claimed = {0};
    if (gltf_ok(g) && !draco_peek(bytes.data, bytes.size, &claimed)) {
        gltf_fail(g, extension, "its Draco data is not a mesh in bitstream 2.2");
    }
    if (builder_claim(&g->out,
                      DRACO_BYTES_EACH * ((uint64_t)claimed.triangles + claimed.vertices))) {
        draco.mesh = draco_decode(bytes.data, bytes.size, &draco.counts);
    }
    if (!draco.mesh || draco.counts.triangles > MODEL_MAX_INDICES / 3) {
        gltf_fail(g, extension, "its Draco data is damaged");
    }
    return draco;
}

/* Counts and types are Draco's own: exporters often leave the accessor's as they were before. */
static gltf_accessor open_draco_attribute(gltf *g, const decoded_draco *draco, gltf_item accessor,
                                          const char *name, uint32_t components)
{
    uint32_t id = (uint32_t)gltf_unsigned(g, draco->ids, name, 0);
    draco_format format = draco_attribute_format(draco->mesh, id);
    if (!format.component_type || format.components != components) {
        gltf_fail(g, draco->ids, "its Draco data has no %s of %u components", name, components);
    }
    gltf_accessor a = {.item = accessor,
                       .count = draco->counts.vertices,
                       .components = components,
                       .component_type = format.component_type,
                       .normalised = gltf_flag(g, accessor, "normalized")};
    a.stride = gltf_element_size(&a);
    uint8_t *elements = gltf_scratch(g, a.count * a.stride);
    if (elements && !draco_copy_attribute(draco->mesh, id, elements)) {
        gltf_fail(g, draco->ids, "its Draco data is damaged");
    }
    a.elements = elements;
    return a;
}

static gltf_accessor open_draco_indices(gltf *g, const decoded_draco *draco, gltf_item primitive)
{
    gltf_accessor a = {.item = primitive,
                       .count = 3 * draco->counts.triangles,
                       .components = 1,
                       .component_type = GLTF_UINT32,
                       .stride = sizeof(uint32_t)};
    void *indices = gltf_scratch(g, a.count * a.stride);
    if (indices) {
        draco_copy_indices(draco->mesh, indices);
    }
    a.elements = indices;
    return a;
}

static void open_streams(gltf *g, gltf_item attributes, const decoded_draco *draco,
                         gltf_primitive *p)
{
    for (int s = 0; s < GLTF_STREAM_COUNT && gltf_ok(g); s++) {
        const char *name = SEMANTICS[s].name;
        gltf_item accessor = gltf_follow(g, attributes, name, "accessors");
        bool is_rgb = s == MODEL_COLOUR && strcmp(gltf_string(g, accessor, "type"), "VEC3") == 0;
        uint32_t components = is_rgb ? 3 : SEMANTICS[s].components;
        p->streams[s] = accessor.json && gltf_has(draco->ids, name)
                            ? open_draco_attribute(g, draco, accessor, name, components)
                            : gltf_open_accessor(g, attributes, name, components);
    }
    for (int s = 0; s < GLTF_STREAM_COUNT; s++) {
        if (p->streams[s].item.json && p->streams[s].count != p->streams[GLTF_POSITION].count) {
            gltf_fail(g, p->item, "a primitive has %u positions but %u of %s",
                      p->streams[GLTF_POSITION].count, p->streams[s].count, SEMANTICS[s].name);
        }
    }
}

static uint32_t omission_of(const char *attribute)
{
    static const struct {
        const char *prefix;
        model_omission omission;
    } families[] = {{"JOINTS_", MODEL_SKINNING},
                    {"WEIGHTS_", MODEL_SKINNING},
                    {"TEXCOORD_", MODEL_FURTHER_UVS},
                    {"COLOR_", MODEL_FURTHER_COLOURS}};
    for (int s = 0; s < GLTF_STREAM_COUNT; s++) {
        if (strcmp(attribute, SEMANTICS[s].name) == 0) {
            return 0;
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(families); i++) {
        if (strncmp(attribute, families[i].prefix, strlen(families[i].prefix)) == 0) {
            return families[i].omission;
        }
    }
    return MODEL_CUSTOM_ATTRIBUTES;
}

static uint32_t omissions(const gltf_primitive *p, gltf_item attributes)
{
    if (p->mode < GLTF_TRIANGLES) {
        return p->mode == GLTF_POINTS ? MODEL_POINTS : MODEL_LINES;
    }
    uint32_t found = json_array_size(json_object_get(p->item.json, "targets")) ? MODEL_MORPHS : 0U;
    const char *name;
    json_t *accessor;
    json_object_foreach((json_t *)attributes.json, name, accessor)
    {
        found |= omission_of(name);
    }
    return found;
}

bool gltf_open_primitive(gltf *g, gltf_item item, gltf_primitive *p)
{
    *p = (gltf_primitive){.item = item, .mode = gltf_unsigned(g, item, "mode", GLTF_TRIANGLES)};
    gltf_require(g, item, "attributes");
    if (p->mode > GLTF_FAN) {
        gltf_fail(g, item, "a primitive's mode must be from 0 to 6");
    }
    gltf_item attributes = gltf_object(g, item, "attributes");
    g->out.model->left_out |= omissions(p, attributes);
    if (p->mode < GLTF_TRIANGLES || !gltf_has(attributes, "POSITION")) {
        return false;
    }

    decoded_draco draco = {0};
    gltf_item compression = gltf_extension(g, item, "KHR_draco_mesh_compression");
    if (compression.json) {
        draco = decode_draco(g, compression);
        p->mode = GLTF_TRIANGLES;
        p->indices = open_draco_indices(g, &draco, item);
    } else {
        p->indices = gltf_open_accessor(g, item, "indices", 1);
    }
    open_streams(g, attributes, &draco, p);
    draco_free(draco.mesh);

    uint32_t corners = p->indices.item.json ? p->indices.count : p->streams[GLTF_POSITION].count;
    p->triangle_count = p->mode == GLTF_TRIANGLES ? corners / 3 : corners >= 3 ? corners - 2 : 0;
    return gltf_ok(g) && p->triangle_count > 0;
}
