/* What culling a view reads and writes. Read as both C and GLSL. */
#ifndef WINNOW_INTERNAL_CULL_H
#define WINNOW_INTERNAL_CULL_H

#include "internal/sort.h"

#define WN_PLANES 6

/* A camera, ready for testing against. Positions are relative to the scene's origin. */
WN_STRUCT(WnFrustum)
{
    wn_vec4 planes[WN_PLANES]; /* Unit normals, pointing in. */
    float slack[WN_PLANES];    /* How far rounding may move a plane, per unit from the origin. */
    float lod_scale;           /* An error e is tolerable where e < lod_scale * distance. */
    float size_scale;          /* A radius r is large enough where r >= size_scale * distance. */
    WN_VEC3(eye);
    float draw_distance;
    wn_uint plane_count;
    wn_uint layers;
    wn_uint hidden_casting;    /* The wn_shadow_casting that this view leaves out. */
    wn_uint two_sided_casting; /* The one that it draws with WN_FACING_BOTH. */
    wn_uint orthographic;      /* The two scales then take the distance to be 1. */
};

/* A part of a mesh LOD with one facing: a command, once its bucket has survivors. */
WN_STRUCT(WnDraw)
{
    wn_uint bucket;
    wn_uint count;
    wn_uint first;
    wn_int base_vertex;
};

WN_STRUCT(WnRange)
{
    wn_uint first_draw;
    wn_uint draw_count;
    wn_uint first_word; /* Of its commands. */
    wn_uint indexed;
};

/* One workgroup writes a range, so a longer one would hold up the whole cull. */
#define WN_MAX_RANGE_DRAWS 1024U

WN_STRUCT(WnRangeReport)
{
    wn_uint survivors; /* Of the whole view. */
    wn_uint commands;
    wn_uint vertices_low;
    wn_uint vertices_high;
};

WN_ARRAY(WnDraws, WnDraw, 16)
WN_ARRAY(WnRanges, WnRange, 16)
WN_ARRAY(WnRangeReports, WnRangeReport, 16)

/* Follows the view's WnSort in its job. */
WN_BLOCK(WnCull)
{
    WnFrustum frustum;
    WnOrigin origin;
    WN_POINTER(WnRuns) spans; /* Each bucket's part of the list. */
    WN_POINTER(WnRanges) ranges;
    WN_POINTER(WnDraws) draws;
    WN_POINTER(WnWords) commands;
    WN_POINTER(WnWords) counts;
    WN_POINTER(WnRangeReports) reports;
    wn_uint range_count;
    wn_uint zero_unused_commands;
};
#define WN_CULL_JOB_OFFSET 48U

WN_STRUCT(WnCullPush)
{
    WnSortPass pass;
    WnInstances instances;
    WN_POINTER(WnMeshLodsArray) lods;
    WN_POINTER(WnNodes) leaves;
    WN_POINTER(WnNodes) branches;
    WN_POINTER(WnNodes) trunks;
    wn_uint trunk_count;
    wn_uint unused;
};

#endif
