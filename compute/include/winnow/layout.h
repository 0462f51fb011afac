/* What a scene and a view look like in GPU memory. Read as both C and GLSL (std430), and shared by
 * Winnow's passes and users' shaders. */
#ifndef WINNOW_LAYOUT_H
#define WINNOW_LAYOUT_H

#include "winnow/shared.h"

/* A list entry: the instance's index, then what its draw needs to know. */
#define WN_ENTRY_INDEX_MASK 0x07FFFFFFU
#define WN_ENTRY_LOD_SHIFT 27U
#define WN_ENTRY_LOD_MASK 7U
#define WN_ENTRY_MIRRORED 0x40000000U
#define WN_ENTRY_RECEIVES_SHADOWS 0x80000000U

/* An instance's traits. */
#define WN_TRAIT_MESH_MASK 0x000FFFFFU
#define WN_TRAIT_LAYER_SHIFT 20U
#define WN_TRAIT_LAYER_MASK 31U
#define WN_TRAIT_CASTING_SHIFT 25U
#define WN_TRAIT_CASTING_MASK 3U
#define WN_TRAIT_SLENDER 0x08000000U /* Its sphere fits badly, so its box is worth a test. */
#define WN_TRAIT_LIVE                                                                              \
    0x10000000U /* It is neither of the next two. An empty slot has no traits.                     \
                 */
#define WN_TRAIT_HIDDEN 0x20000000U
#define WN_TRAIT_BROKEN 0x40000000U /* Its transform is not finite, or out of range. */
#define WN_TRAIT_OWN_BOUNDS 0x80000000U

/* Transforms and details are stored by instance index and never move. */
WN_STRUCT(WnTransform)
{
    wn_vec4 rows[3];
};

WN_PAIR(WnDetail, WnDetails, detail, slot, user)

/* Spheres and tags are all that culling reads. They are stored by slot, in spatial order. A tag's
 * entry has LOD 0. */
WN_PAIR(WnTag, WnTags, tag, traits, entry)

WN_ARRAY(WnWords, wn_uint, 4)
WN_ARRAY(WnTransforms, WnTransform, 16)

/* In a scene with double positions: what is left of a translation, and of the centre of its sphere,
 * once they have been rounded to floats. */
WN_STRUCT(WnRemainder)
{
    wn_vec4 translation;
    wn_vec4 centre;
};
WN_ARRAY(WnRemainders, WnRemainder, 16)

WN_STRUCT(WnPlacements)
{
    WN_POINTER(WnTransforms) transforms;
    WN_POINTER(WnRemainders) remainders;
    wn_uint has_remainders;
    wn_uint unused;
};

/* Where an instance was before the update with that serial moved it. */
WN_STRUCT(WnPrevious)
{
    WnTransform transform;
    WN_VEC3(remainder);
    wn_uint serial;
};
WN_ARRAY(WnPreviousArray, WnPrevious, 16)

/* The origin is a sum of two floats, which keeps most of a double's digits. */
WN_STRUCT(WnOrigin)
{
    wn_vec4 high;
    wn_vec4 low;
};

/* Each part's meshlets are padded to whole bundles of this many, which are tested together first.
 */
#define WN_BUNDLE 32U

/* In memory the counts take 16 bits each, as in WnPackedMeshlet. */
WN_STRUCT(WnMeshlet)
{
    wn_uint first_triangle; /* Among its part's. */
    wn_uint first_vertex;   /* These two are as in wn_meshlet. */
    wn_uint first_packed_triangle;
    wn_uint vertex_count;
    wn_uint triangle_count;
};

#define WN_POSITION_BITS_MASK 63U /* Of one component. */
#define WN_POSITION_FLOAT 64U
#define WN_POSITION_SIGNED 128U
#define WN_POSITION_NORMALISED 256U
#define WN_POSITION_ALIGNED 512U /* Floats, with x at a multiple of 8 bytes. */
#define WN_INDICES_NARROW 1024U

/* Where shaders find a part's triangles. */
WN_STRUCT(WnPartSource)
{
    WN_POINTER(WnWords) indices;
    WN_POINTER(WnWords) positions;
    WN_POINTER(WnWords) meshlet_vertices;
    WN_POINTER(WnWords) meshlet_triangles;
    wn_uint first_index; /* 0 or 1: the rest is in the address. */
    wn_int base_vertex;
    wn_uint first_byte; /* Of the base vertex's position. */
    wn_uint stride;
    wn_uint format;
    wn_uint unused[3];
};

WN_ARRAY(WnVectors, wn_vec4, 16)
WN_ARRAY(WnMeshlets, uvec4, 16)
WN_ARRAY(WnPartSources, WnPartSource, 16)

/* A cone is an axis, and the sine of the normals' spread about it. */
WN_STRUCT(WnMeshletTables)
{
    WN_POINTER(WnVectors) spheres;
    WN_POINTER(WnVectors) cones;
    WN_POINTER(WnMeshlets) meshlets;
    WN_POINTER(WnVectors) bundle_spheres;
    WN_POINTER(WnVectors) bundle_cones;
    WN_POINTER(WnPartSources) bundle_sources;
};

#ifndef VULKAN
WN_STRUCT(WnPackedMeshlet)
{
    uint32_t first_triangle, first_vertex, first_packed_triangle;
    uint16_t vertex_count, triangle_count;
};
#else
/* clang-format off */
WnMeshlet wn_load_meshlet(WnMeshlets meshlets, uint i)
{
    uvec4 words = meshlets.at[i];
    return WnMeshlet(words.x, words.y, words.z, words.w & 0xFFFF, words.w >> 16);
}

WnPartSource wn_source_of(WnMeshletTables tables, uint meshlet)
{
    return tables.bundle_sources.at[meshlet / WN_BUNDLE];
}
/* clang-format on */
#endif

WN_BLOCK(WnScene)
{
    WnOrigin origin;
    WnPlacements placements;
    WN_POINTER(WnDetails) details;
    WN_POINTER(WnTags) tags;
    WnMeshletTables meshlets;
    WN_POINTER(WnPreviousArray) previous;
    wn_uint has_previous;
    wn_uint serial; /* Of the last update. */
    WnOrigin previous_origin;
};

/* The values of wn_grain. */
#define WN_GRAIN_OF_INSTANCES 0U
#define WN_GRAIN_OF_MESHLETS 1U
#define WN_GRAIN_OF_MESH_TASKS 2U
#define WN_GRAIN_OF_TRIANGLES 3U

/* At the finer grains, a command is a VkDrawIndexedIndirectCommand and its first triangle. */
#define WN_COMMAND_WORDS 6U

/* A surviving meshlet, and its instance's position in the list. */
WN_PAIR(WnTask, WnTasks, task, position, meshlet)
#define WN_TASK_TWO_SIDED 0x80000000U /* In the position. */
#define WN_TASKS_A_COMMAND (1U << 22)

/* A view has one, and so has each of its ranges that is sorted or of a finer grain. */
WN_BLOCK(WnView)
{
    WN_POINTER(WnScene) scene;
    WN_POINTER(WnWords) list;
    WN_POINTER(WnWords) records; /* The range's commands or WnTasks; if sorted, entries' batches. */
    WN_POINTER(WnWords) source_triangles;
    wn_uint grain;
    wn_uint count;       /* Of records. */
    wn_uint whole_count; /* Of the commands that draw what found no room. */
    wn_uint unused;
};

#endif
