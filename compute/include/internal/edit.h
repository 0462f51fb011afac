/* What the kernels that change instances read. Read as both C and GLSL. */
#ifndef WINNOW_INTERNAL_EDIT_H
#define WINNOW_INTERNAL_EDIT_H

#include "internal/tree.h"

#define WN_EDIT_KEEPS_REMAINDERS 1U
#define WN_EDIT_KEEPS_PREVIOUS 2U
#define WN_EDIT_READS_REMAINDERS 4U
#define WN_EDIT_LISTED 8U           /* The targets name the instances, which are not a range. */
#define WN_EDIT_COUNTED 16U         /* The GPU may have lowered the count. */
#define WN_EDIT_TOLD_MIRRORING 32U  /* Each target has its WN_ENTRY_MIRRORED. */
#define WN_EDIT_FINDS_MIRRORING 64U /* With neither, an instance stays as it is. */
#define WN_EDIT_KEEPS_DRAFT 128U    /* Some slots have been copied to the next tree already. */
#define WN_EDIT_BY_SLOT 256U        /* A range holds most instances, so a thread takes a slot. */

/* Of several moves of one instance, the last claims it. The claim is written over its radius: a
 * sign bit, so that it beats any radius, then the move's number, then the bias as before. */
#define WN_CLAIMED 0x80000000U
#define WN_MOST_CLAIMS (1U << 23)

/* In the serial of a WnPrevious: that update gave the instance its first transform. */
#define WN_SERIAL_NEW 0x80000000U

/* A tree's slots, and the way there from an instance's index. */
WN_STRUCT(WnSlots)
{
    WN_POINTER(WnSpheres) spheres;
    WN_POINTER(WnTags) tags;
    WN_POINTER(WnDetails) details;
    WN_POINTER(WnWords) stale_leaves; /* A bit for each. */
    wn_uint count;
    wn_uint unused;
};

/* What only some scenes have. The others' addresses are harmless to load from. */
WN_BLOCK(WnEditExtras)
{
    WnSlots draft;
    WN_POINTER(WnRemainders) remainders;
    WN_POINTER(WnPreviousArray) previous;
    WN_POINTER(WnMeshBoundsArray) own_bounds;
    wn_uint serial;
};

WN_STRUCT(WnAddition)
{
    WnTag tag;
    wn_uint user;
    wn_uint bias;
};
WN_ARRAY(WnAdditions, uvec4, 16)

#define WN_CHANGED_TRAITS (WN_TRAIT_MESH_MASK | WN_TRAIT_HIDDEN | WN_TRAIT_OWN_BOUNDS)

WN_STRUCT(WnChange)
{
    WnMeshBounds bounds;
    wn_uint index;
    wn_uint traits; /* The WN_CHANGED_TRAITS. */
    wn_uint has_bounds;
    wn_uint unused;
};
WN_ARRAY(WnChanges, WnChange, 16)

WN_STRUCT(WnEditPush)
{
    WnSlots slots;
    WN_POINTER(WnTransforms) transforms;
    WN_POINTER(WnMeshBoundsArray) bounds;
    WN_POINTER(WnEditExtras) extras;

    WN_POINTER(WnWords) targets; /* Indices, WnAdditions or WnChanges. */
    WN_POINTER(WnVectors) new_rows;
    WN_POINTER(WnVectors) new_remainders;
    WN_POINTER(WnWords) stored_count;
    wn_uint row_stride, remainder_stride; /* In vectors. */
    wn_uint earlier;                      /* Of the stored count, what other dispatches took. */
    wn_uint count;
    wn_uint first; /* The first addition's slot, or the first index of a range. */
    wn_uint index_count;
    wn_uint flags;
    wn_uint unused;
};

#endif
