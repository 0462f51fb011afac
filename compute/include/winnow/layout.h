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
#define WN_TRAIT_LIVE 0x10000000U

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

/* The origin is a sum of two floats, which keeps most of a double's digits. */
WN_STRUCT(WnOrigin)
{
    wn_vec4 high;
    wn_vec4 low;
};

WN_BLOCK(WnScene)
{
    WnOrigin origin;
    WN_POINTER(WnTransforms) transforms;
    WN_POINTER(WnDetails) details;
    WN_POINTER(WnTags) tags;
};

WN_BLOCK(WnView)
{
    WN_POINTER(WnScene) scene;
    WN_POINTER(WnWords) list;
};

#endif
