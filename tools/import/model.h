/* A scene in CPU memory, as read from a file or generated: what every command starts from. */
#ifndef WINNOW_TOOLS_MODEL_H
#define WINNOW_TOOLS_MODEL_H

#include <winnow/asset_layout.h>
#include <winnow/scene.h>

/* Why something failed: one line, without a newline. */
typedef struct failure {
    char message[512];
} failure;

/* Formats the message and returns false, so that `return fail(why, ...)` reads well. */
bool fail(failure *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* With WN_MAX_INSTANCES, _MESHES, _PARTS, _BATCHES (for materials) and _COORDINATE, the most that
 * a model holds. Node hierarchies may be of any depth. */
#define MODEL_MAX_VERTICES (1U << 28)
#define MODEL_MAX_INDICES (1U << 30)
#define MODEL_MAX_CORNERS (1U << 16) /* Of a polygon in a file. */

/* A file may unpack to this many bytes, and this many more for each byte of it. */
#define MODEL_FREE_BYTES (256U << 20)
#define MODEL_MAX_EXPANSION 1000U

typedef struct model_vertex {
    float position[3];
    float normal[3]; /* Zero where the source has none: shade it flat. */
} model_vertex;

extern const wn_attribute MODEL_VERTEX_ATTRIBUTES[2];

/* What a vertex may have besides, each in a stream of its own. */
typedef enum model_attribute {
    MODEL_TANGENT, /* XYZ, and in W the sign of the bitangent. */
    MODEL_UV,      /* From the top left, as in glTF. */
    MODEL_COLOUR,  /* Linear RGBA. */
    MODEL_ATTRIBUTE_COUNT
} model_attribute;

/* In floats. */
static inline uint32_t model_attribute_width(model_attribute attribute)
{
    return attribute == MODEL_UV ? 2 : 4;
}

typedef enum model_alpha { MODEL_OPAQUE, MODEL_MASKED, MODEL_BLENDED } model_alpha;

typedef struct model_material {
    char *name;      /* The model's to free; NULL if it has none. */
    float colour[4]; /* Linear RGBA, as the source gives it. */
    model_alpha alpha;
    float alpha_cutoff; /* For MODEL_MASKED. */
    bool double_sided;
    bool textured;     /* A texture, which is not read, multiplies the colour. */
    const float *tint; /* NULL, or an RGB to render in place of the colour: see model_tint. */
} model_material;

/* A triangle list, counter-clockwise in front. Indices are relative to base_vertex. */
typedef struct model_part {
    uint32_t material;
    uint32_t first_index;
    uint32_t index_count;
    uint32_t base_vertex;
    uint32_t attributes; /* Bit 1 << model_attribute for each that its vertices have. */
} model_part;

typedef struct model_lod {
    float error; /* In mesh units. */
    uint32_t first_part;
    uint32_t part_count;
} model_lod;

typedef struct model_mesh {
    wn_box bounds;
    float radius; /* About the centre of the bounds. */
    /* Above 1 in a model file only if its author made the levels. Those have vertices and parts of
     * their own, and errors estimated from the screen coverage that the author asked for. */
    uint32_t lod_count;
    model_lod lods[WN_MAX_LODS];
    bool is_level; /* It is also a coarser level of another mesh. */
} model_mesh;

#define MODEL_UNNAMED WN_ASSET_NONE

/* The file's own, so that millions are baked without a copy. Its node is an index into node_names,
 * or MODEL_UNNAMED. */
typedef wn_asset_instance model_instance;

/* Looks down its own -Z with +Y up, as in glTF. */
typedef struct model_camera {
    double position[3];
    float axes[3][3]; /* Its X, Y and Z in the world: unit length, at right angles. */
    bool orthographic;
    float y_fov;       /* Radians; perspective only. */
    float half_height; /* Orthographic only. The width follows the image in both. */
    float z_near;
    float z_far; /* INFINITY for none. */

    const char *fault; /* NULL if it is usable, or else the words to follow "camera 3". */
} model_camera;

/* What a file had that a model cannot hold. */
typedef enum model_omission {
    MODEL_POINTS = 1 << 0,
    MODEL_LINES = 1 << 1,
    MODEL_SKINNING = 1 << 2,
    MODEL_MORPHS = 1 << 3,
    MODEL_SOME_LODS = 1 << 4,
    MODEL_FURTHER_UVS = 1 << 5,
    MODEL_FURTHER_COLOURS = 1 << 6,
    MODEL_CUSTOM_ATTRIBUTES = 1 << 7,
    MODEL_SOME_UV_TRANSFORMS = 1 << 8,
    MODEL_OTHER_SCENES = 1 << 9,
    MODEL_CAMERA_PLACEMENTS = 1 << 10,
    MODEL_UV_SCALE = 1 << 11,
} model_omission;

typedef struct model {
    model_vertex *vertices;
    /* Each is NULL if no part has it. Otherwise it has model_attribute_width floats for every
     * vertex, and parts without it get zeros, or white. */
    float *attributes[MODEL_ATTRIBUTE_COUNT];
    uint32_t *indices;
    model_part *parts;
    model_mesh *meshes;
    model_material *materials;
    model_instance *instances;
    model_camera *cameras;
    char **node_names;
    bool *node_ignores_shadows; /* Its instances do not receive them. */
    char **files;               /* The path of every file that was read, the input first. */
    uint32_t vertex_count, index_count, part_count, mesh_count, material_count, instance_count,
        camera_count, node_count, file_count;
    uint32_t left_out; /* model_omission bits. */

    /* NULL, or the baked file that the model only outlines. `baked` is the one to draw: the same,
     * or a copy with model_vertex vertices if its positions or normals are not floats. */
    struct wn_asset *baked_file, *baked;
    bool mapped; /* The file's bytes are a mapping, and not its own. */
} model;

/* `input` is the path of a model file, or a built-in scene, NAME[:INSTANCES], where NAME is
 * city, forest, cloud or statues. Built-in scenes come with a camera and, but for the
 * statue, with LODs.
 *
 * A file's meshes, materials, cameras and nodes keep their indices; a mesh without triangles has no
 * parts and no instances. Textures are not read.
 *
 * On failure `out` is left empty. */
bool model_load(const char *input, model *out, failure *why);

/* Whether model_load takes `input` for a path. */
bool model_is_file(const char *input);

/* What was left out as a list in words, such as "points, skinning"; empty if nothing was. */
typedef struct model_omissions {
    char text[320];
} model_omissions;
model_omissions model_left_out(const model *m);

/* Gives stand-in tints to materials that are white only because their colour is in data that is not
 * rendered. model_load does this for a file. */
void model_tint(model *m);

/* The world bounds of the vertices that placed triangles use. */
void model_world_bounds(const model *m, double min[3], double max[3]);

/* Of the vertices that a LOD uses, in mesh units; all zero if it has none. */
wn_box model_lod_bounds(const model *m, const model_lod *lod);

wn_box model_join_boxes(wn_box a, wn_box b);

void model_free(model *m);

/* The benchmark's field: a statue of over 400,000 triangles in one part, without LODs, placed on a
 * square grid that its camera sees whole. */
bool model_statue_field(uint32_t instance_count, model *out, failure *why);

/* The scene `statues`, with that statue. */
bool model_dense_statues(uint32_t instance_count, model *out, failure *why);

/* Two kilometres square, in one mesh of at least that many triangles and without LODs. */
bool model_terrain(uint32_t triangle_count, model *out, failure *why);

/* The benchmark's cloud, over `mesh_count` meshes in one material. Only each instance's choice of
 * mesh depends on `mesh_count`. */
bool model_cloud(uint32_t instance_count, uint32_t mesh_count, model *out, failure *why);

#endif
