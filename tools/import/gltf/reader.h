/* What the parts of the glTF reader share.
 *
 * As in the builder, the first failure sticks. A getter that meets a bad value records it and
 * returns a harmless one, so code reads a group of fields and then asks gltf_ok once. */
#ifndef WINNOW_TOOLS_GLTF_READER_H
#define WINNOW_TOOLS_GLTF_READER_H

#include "import/affine.h"
#include "import/source.h"

#include <jansson.h>

typedef struct gltf_buffer {
    byte_span bytes; /* Null until first used. */
    uint8_t *owned;
} gltf_buffer;

/* What takes the first UV set to where a material samples it. */
typedef struct gltf_uv_transform {
    double rows[2][3];
    bool disputed; /* Some of the material's textures have another. */
} gltf_uv_transform;

typedef struct gltf {
    builder out;
    const char *path;
    byte_span binary_chunk;
    json_t *root;
    gltf_buffer *buffers;
    byte_span *decoded_views; /* By buffer view; null until a compressed one is first used. */
    struct {
        void **blocks;
        size_t count, capacity;
    } scratch;
    uint64_t unbacked_elements; /* Claimed so far by accessors that have no bytes behind them. */
} gltf;

static inline bool gltf_ok(const gltf *g)
{
    return !g->out.failed;
}

/* fields.c: checked access to the JSON. */

/* A JSON object, null when absent, and the top-level element that messages about it name. */
typedef struct gltf_item {
    const json_t *json;
    const char *collection; /* Null for the root. */
    uint32_t index;
} gltf_item;

/* Records "accessors[3]: ..." unless something failed before, and returns false. */
bool gltf_fail(gltf *g, gltf_item item, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

gltf_item gltf_root(const gltf *g);
uint32_t gltf_count(gltf *g, const char *collection);
gltf_item gltf_element(gltf *g, const char *collection, uint32_t index);

bool gltf_has(gltf_item item, const char *key);
void gltf_require(gltf *g, gltf_item item, const char *key);
gltf_item gltf_object(gltf *g, gltf_item item, const char *key);
gltf_item gltf_extension(gltf *g, gltf_item item, const char *name);
const json_t *gltf_array(gltf *g, gltf_item item, const char *key);
const char *gltf_string(gltf *g, gltf_item item, const char *key); /* "" when absent. */
bool gltf_flag(gltf *g, gltf_item item, const char *key);
double gltf_number(gltf *g, gltf_item item, const char *key, double fallback);
uint64_t gltf_unsigned(gltf *g, gltf_item item, const char *key, uint64_t fallback);
/* Leaves `out` alone when the key is absent. */
void gltf_numbers(gltf *g, gltf_item item, const char *key, double *out, size_t count);

/* The element of `collection` whose index is `value`, or the value of `key`. */
gltf_item gltf_resolve(gltf *g, gltf_item item, const json_t *value, const char *collection);
gltf_item gltf_follow(gltf *g, gltf_item item, const char *key, const char *collection);

/* files.c: the container and its buffers. */

bool gltf_open(gltf *g, byte_span file);
void gltf_close(gltf *g);
/* The bytes that the buffer, byteOffset and byteLength of `item` name. */
byte_span gltf_buffer_range(gltf *g, gltf_item item);
/* Room for decompressed data until gltf_close, or NULL after a failure. */
void *gltf_scratch(gltf *g, uint64_t size);

/* meshopt.c */

/* Decompressed, if need be. */
byte_span gltf_view_bytes(gltf *g, gltf_item view);

/* accessors.c */

enum gltf_component_type {
    GLTF_INT8 = 5120,
    GLTF_UINT8 = 5121,
    GLTF_INT16 = 5122,
    GLTF_UINT16 = 5123,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT = 5126
};

/* An accessor whose every byte is known to lie within its buffers. */
typedef struct gltf_accessor {
    gltf_item item;
    uint32_t count;
    uint32_t components;
    uint32_t component_type;
    bool normalised;
    const uint8_t *elements; /* Null: all zero. */
    size_t stride;
    struct {
        uint32_t count;
        uint32_t index_size;
        const uint8_t *indices;
        const uint8_t *elements;
    } sparse;
} gltf_accessor;

/* The accessor that `key` names, of SCALAR to VEC4 as `components` says; empty when absent. */
gltf_accessor gltf_open_accessor(gltf *g, gltf_item owner, const char *key, uint32_t components);
size_t gltf_element_size(const gltf_accessor *a);
/* `stride` is the distance in bytes from one element of `out` to the next. */
void gltf_read_floats(gltf *g, const gltf_accessor *accessor, float *out, size_t stride);
void gltf_read_indices(gltf *g, const gltf_accessor *accessor, uint32_t *out);

/* primitives.c */

enum gltf_mode { GLTF_POINTS = 0, GLTF_TRIANGLES = 4, GLTF_STRIP = 5, GLTF_FAN = 6 };

/* Continues model_attribute. */
enum { GLTF_POSITION = MODEL_ATTRIBUTE_COUNT, GLTF_NORMAL, GLTF_STREAM_COUNT };

typedef struct gltf_primitive {
    gltf_item item;
    uint64_t mode;
    gltf_accessor streams[GLTF_STREAM_COUNT]; /* Of one count, or else absent. */
    gltf_accessor indices;
    uint32_t triangle_count;
} gltf_primitive;

/* False for points, lines and other primitives that have no triangles. */
bool gltf_open_primitive(gltf *g, gltf_item item, gltf_primitive *p);

/* materials.c */

gltf_item gltf_base_colour_texture(gltf *g, gltf_item material);

/* uv_transforms.c */

/* One for each material and one for the default after them, for the caller to free. */
gltf_uv_transform *gltf_read_uv_transforms(gltf *g);
bool gltf_same_uv_transform(const gltf_uv_transform *a, const gltf_uv_transform *b);
/* The model_omission bits for `uvs`, which may be absent, under this transform. */
uint32_t gltf_uv_omissions(const gltf_uv_transform *transform, const gltf_accessor *uvs);
void gltf_transform_uvs(const gltf_uv_transform *transform, float *uvs, uint32_t count);

/* levels.c */

/* The indices of the nodes that are the coarser levels of `node`; null if it has none. */
const json_t *gltf_stand_ins(gltf *g, gltf_item node);

/* hierarchy.c */

typedef struct gltf_node {
    affine world;
    bool has_parent;
    bool is_stand_in;
    bool in_scene;
} gltf_node;

/* One for each node of the file, for the caller to free. */
gltf_node *gltf_read_hierarchy(gltf *g);

/* Each of these fills one part of the model. */

void gltf_read_materials(gltf *g);
void gltf_read_meshes(gltf *g);
void gltf_read_levels(gltf *g, const gltf_node *nodes);
void gltf_read_instances(gltf *g, const gltf_node *nodes);
void gltf_read_cameras(gltf *g, const gltf_node *nodes);

#endif
