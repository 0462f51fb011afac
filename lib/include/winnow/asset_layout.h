/* The records of a baked .wnw file, exactly as they lie in it: little-endian, and with no padding.
 * docs/file-format.md has every rule. This header needs no Vulkan.
 *
 * A released record never changes. What comes later comes as new sections beside these. */
#ifndef WINNOW_ASSET_LAYOUT_H
#define WINNOW_ASSET_LAYOUT_H

#include <winnow/geometry.h>

#define WN_ASSET_MAGIC "\x89WNW\r\n\x1A\n"
#define WN_ASSET_VERSION 2U    /* The newest that it reads. A file without hierarchies is of 1. */
#define WN_ASSET_ALIGNMENT 16U /* Of each section in the file, and of the file in memory. */
#define WN_ASSET_NONE UINT32_MAX

/* With those of <winnow/geometry.h>, where WN_MAX_BATCHES counts materials. */
#define WN_MAX_ASSET_SECTIONS 256U
#define WN_MAX_ASSET_RECORDS 0x7FFFFFFFU /* In any one section. */
#define WN_MAX_ATTRIBUTES 32U
#define WN_MAX_VERTEX_STRIDE 2048U
#define WN_MAX_MESHLET_VERTICES 256U
#define WN_MAX_MESHLET_TRIANGLES 512U

typedef struct wn_asset_header {
    uint8_t magic[8];
    uint64_t checksum; /* XXH64, with seed 0, of every byte after this field. */
    uint32_t version;
    uint32_t section_count; /* That many wn_asset_section follow the header. */
    uint64_t size;          /* Of the whole file, in bytes. */
} wn_asset_header;

typedef enum wn_section_type {
    WN_SECTION_ATTRIBUTES,
    WN_SECTION_VERTICES,
    WN_SECTION_INDICES_16,
    WN_SECTION_INDICES_32,
    WN_SECTION_MESHLETS,
    WN_SECTION_MESHLET_VERTICES,
    WN_SECTION_MESHLET_TRIANGLES,
    WN_SECTION_PARTS,
    WN_SECTION_LODS,
    WN_SECTION_MESHES,
    WN_SECTION_MATERIALS,
    WN_SECTION_INSTANCES,
    WN_SECTION_NODES,
    WN_SECTION_CAMERAS,
    WN_SECTION_NAMES,
    WN_SECTION_HIERARCHIES,
    WN_SECTION_LINKS,
    WN_SECTION_GROUPS,
    WN_SECTION_TYPE_COUNT
} wn_section_type;

typedef struct wn_asset_section {
    uint32_t type; /* A wn_section_type. Readers skip those that they do not know. */
    uint32_t record_size;
    uint64_t count;
    uint64_t offset; /* From the start of the file. */
} wn_asset_section;

/* ---- Vertices ---- */

typedef enum wn_semantic {
    WN_SEMANTIC_POSITION,
    WN_SEMANTIC_NORMAL,
    WN_SEMANTIC_TANGENT,
    WN_SEMANTIC_UV,
    WN_SEMANTIC_COLOUR,
    WN_SEMANTIC_CUSTOM /* Means something to the host alone. */
} wn_semantic;

typedef enum wn_component_type {
    WN_COMPONENT_FLOAT32,
    WN_COMPONENT_FLOAT16,
    WN_COMPONENT_UNORM8,
    WN_COMPONENT_SNORM8,
    WN_COMPONENT_UINT8,
    WN_COMPONENT_SINT8,
    WN_COMPONENT_UNORM16,
    WN_COMPONENT_SNORM16,
    WN_COMPONENT_UINT16,
    WN_COMPONENT_SINT16,
    WN_COMPONENT_UINT32,
    WN_COMPONENT_SINT32
} wn_component_type;

/* In bytes. */
static inline uint32_t wn_component_size(wn_component_type type)
{
    if (type == WN_COMPONENT_FLOAT32 || type >= WN_COMPONENT_UINT32) {
        return 4;
    }
    return type >= WN_COMPONENT_UNORM8 && type <= WN_COMPONENT_SINT8 ? 1 : 2;
}

/* One field of a vertex. Bytes that no attribute describes are carried along as they are. */
typedef struct wn_attribute {
    uint32_t semantic;   /* A wn_semantic. */
    uint32_t set;        /* Tells apart those of one semantic: 1 for a second pair of UVs. */
    uint32_t type;       /* A wn_component_type. */
    uint32_t components; /* 1 to 4. */
    uint32_t offset;     /* In bytes; a multiple of the component's size. */
} wn_attribute;

/* ---- Meshes. Each array is in the order of its owners: the first mesh has the first LODs, the
 * first LOD the first parts, and so on down to indices. Only vertices are shared. ---- */

/* A few of a part's triangles, stored twice over: as a range of the part's indices, and as bytes
 * into a short list of vertices, for mesh shaders. Laid out as std430 would have it.
 *
 * In mesh space, all of them face away from `eye` if, with d = centre - eye,
 * dot(d, cone_axis) > cone_cutoff * length(d) + radius. */
typedef struct wn_meshlet {
    float centre[3];
    float radius;
    float cone_axis[3];
    float cone_cutoff;       /* The sine of the normals' spread about the axis; 1 for no cone. */
    uint32_t first_index;    /* In its part's index array; where the meshlet before it ends. */
    uint32_t first_vertex;   /* In meshlet_vertices, whose values are what the indices are. */
    uint32_t first_triangle; /* In meshlet_triangles, which takes three bytes for each. */
    uint16_t vertex_count;
    uint16_t triangle_count;
} wn_meshlet;

/* In a hierarchy, neighbouring meshlets form a group. It is simplified with its border locked, and
 * split into the fewer meshlets that replace them. From one group to the next coarser, the error
 * grows and the sphere holds the one before, each by a margin for rounding. */
typedef struct wn_meshlet_group {
    float centre[3];
    float radius;
    float error; /* Of the meshlets made from it, from the finest surface, in mesh units. */
} wn_meshlet_group;

static inline bool wn_meshlet_group_is_valid(const wn_meshlet_group *group)
{
    const float *c = group->centre;
    const wn_box centre = {{c[0], c[1], c[2]}, {c[0], c[1], c[2]}};
    return wn_box_is_valid(&centre) && group->radius >= 0 &&
           group->radius <= 4 * WN_MAX_COORDINATE && group->error > 0 &&
           group->error <= 4 * WN_MAX_COORDINATE;
}

/* A meshlet's place in a hierarchy: two groups. */
typedef struct wn_meshlet_link {
    uint32_t made_from;   /* WN_ASSET_NONE for one of the finest surface. */
    uint32_t replaced_by; /* WN_ASSET_NONE for a root. */
} wn_meshlet_link;

/* Whether the meshlet is drawn where `error` is tolerated everywhere. */
static inline bool wn_meshlet_is_in_cut(wn_meshlet_link link, const wn_meshlet_group *groups,
                                        float error)
{
    return (link.made_from == WN_ASSET_NONE || groups[link.made_from].error <= error) &&
           (link.replaced_by == WN_ASSET_NONE || groups[link.replaced_by].error > error);
}

/* A triangle list in one material, counter-clockwise in front. */
typedef struct wn_asset_part {
    uint32_t material;
    uint32_t index_size; /* 2 or 4: whether first_index counts in indices_16 or indices_32. */
    uint32_t first_index;
    uint32_t index_count;
    uint32_t base_vertex;  /* Added to each index. */
    uint32_t vertex_count; /* Each index is below it. */
    uint32_t first_meshlet;
    uint32_t meshlet_count; /* One after the other they are its indices. May be 0. */
} wn_asset_part;

typedef struct wn_asset_lod {
    wn_box bounds; /* Of this LOD alone; all zero if it has no parts. */
    float error;   /* Distance from the finest surface, in mesh units; never below the last. */
    uint32_t first_part;
    uint32_t part_count;
} wn_asset_lod;

typedef struct wn_asset_mesh {
    wn_box bounds; /* Of every LOD. */
    float radius;  /* About the centre of the bounds. */
    uint32_t first_lod;
    uint32_t lod_count; /* 1 to WN_MAX_LODS, finest first. */
} wn_asset_mesh;

/* Continuous detail for one mesh, in place of its finest LODs. It has a part for each of theirs,
 * which holds the meshlets of every level. All such parts come after those of the last LOD. */
typedef struct wn_asset_hierarchy {
    uint32_t mesh;      /* Above that of the hierarchy before. */
    uint32_t lod_count; /* How many it stands in for. */
    uint32_t first_part;
    uint32_t first_link;  /* There is one for each meshlet of each part, in their order. */
    uint32_t first_group; /* Links count from here. */
    uint32_t group_count;
} wn_asset_hierarchy;

/* ---- The scene. A name is an offset into `names`, or WN_ASSET_NONE. ---- */

typedef enum wn_alpha_mode { WN_ALPHA_OPAQUE, WN_ALPHA_MASK, WN_ALPHA_BLEND } wn_alpha_mode;

#define WN_ASSET_DOUBLE_SIDED 1U
#define WN_ASSET_TEXTURED 2U /* In the source, a texture multiplies the colour. */

typedef struct wn_asset_material {
    float colour[4]; /* Linear RGBA. */
    uint32_t name;
    uint32_t flags;      /* WN_ASSET_DOUBLE_SIDED and WN_ASSET_TEXTURED. */
    uint32_t alpha_mode; /* A wn_alpha_mode. */
    float alpha_cutoff;  /* For WN_ALPHA_MASK. */
} wn_asset_material;

typedef struct wn_asset_instance {
    wn_transform transform;
    uint32_t mesh;
    uint32_t node; /* Or WN_ASSET_NONE. Instances may share a node. */
} wn_asset_instance;

#define WN_ASSET_IGNORES_SHADOWS 1U

typedef struct wn_asset_node {
    uint32_t name;
    uint32_t flags; /* WN_ASSET_IGNORES_SHADOWS or 0. */
} wn_asset_node;

typedef enum wn_camera_type {
    WN_CAMERA_PERSPECTIVE,
    WN_CAMERA_ORTHOGRAPHIC,
    WN_CAMERA_UNUSABLE /* Stands for a faulty one of the source, so the rest keep their numbers. */
} wn_camera_type;

/* Looks down its own -Z with +Y up, as in glTF. The width of its view follows the image. */
typedef struct wn_asset_camera {
    double position[3];
    float axes[3][3];  /* Its X, Y and Z in the world: unit length, at right angles. */
    uint32_t type;     /* A wn_camera_type. */
    float y_fov;       /* Radians; perspective only. */
    float half_height; /* Orthographic only. */
    float z_near;
    float z_far; /* INFINITY for none; perspective only. */
} wn_asset_camera;

#endif
