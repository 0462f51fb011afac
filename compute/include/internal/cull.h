/* What culling a view reads and writes. Read as both C and GLSL. */
#ifndef WINNOW_INTERNAL_CULL_H
#define WINNOW_INTERNAL_CULL_H

#include "internal/sort.h"

/* Positions are relative to the scene's origin throughout. */

/* A bound on the relative error of a clip coordinate: multiplying the matrices in float, applying
 * them in a vertex shader and our own test each round about four times. */
#define WN_ROUNDING (12.0 / 16777216.0)

#define WN_PLANES 6
#define WN_EYES 2U

WN_STRUCT(WnFrustum)
{
    wn_vec4 planes[WN_PLANES]; /* Unit normals, pointing in. */
    float slack[WN_PLANES];    /* How far rounding may move a plane, per unit from the origin. */
    wn_uint plane_count;
};

/* What a view wants of an instance, wherever it looks. */
WN_STRUCT(WnCriteria)
{
    WN_VEC3(eye);
    float draw_distance;
    float lod_scale;      /* An error e is tolerable where e < lod_scale * distance. */
    float size_scale;     /* A radius r is large enough where r >= size_scale * distance. */
    float occluder_scale; /* Likewise, large enough to be worth drawing early. */
    float seed_scale;     /* Likewise, large enough to be tried as an occluder. */
    wn_uint orthographic; /* The scales then take the distance to be 1. */
    wn_uint layers;
    wn_uint hidden_casting;    /* The wn_shadow_casting that this view leaves out. */
    wn_uint two_sided_casting; /* The one that it draws with WN_FACING_BOTH. */
    wn_uint eye_count;
    float seed_distance; /* Nearer than this, the eye has moved too far for history to hold. */
    wn_uint mesh_flags;  /* Given to every mesh. */
    wn_uint serial;      /* Of this cull. History counts only if the one before wrote it. */
};

/* Depth is kept as nearness, which grows towards the eye whichever way Z runs. A texel of level n
 * holds the least nearness of 2^n by 2^n pixels of the viewport. */
#define WN_PYRAMID_SPARE 32U /* Texels in a row past the last tile. */

/* Where a level above 0 starts in its row; see pyramid.glsl. */
#define WN_PYRAMID_COLUMN(width, level) ((width) - (2 * (width) >> (level)) + 2 * ((level)-1))

WN_STRUCT(WnPyramid)
{
    wn_vec4
        to_screen[4]; /* Columns. After the divide: pixels from the first centre, and nearness. */
    wn_vec4 error_per_unit, error_at_origin; /* What rounding may add to each row. */
    WN_POINTER(WnWords) texels;              /* Floats. */
    float last_x, last_y;
    float spread;        /* How far from a pixel's centre geometry may still reach a sample. */
    float farthest;      /* The nearness of the far plane. */
    float depth_margin;  /* How much nearer than its bounds a surface may be stored. */
    wn_uint pitch, rows; /* Of level 0; see pyramid.glsl. */
    wn_uint top_level;
    wn_uint summit; /* Which copy is in use. */
};

/* A workgroup reduces a tile of this many pixels each way, through five levels. */
#define WN_PYRAMID_TILE 32U
#define WN_PYRAMID_TILE_LEVELS 5U

/* The levels above those are the summit, to which tiles contribute by atomics. It has two copies,
 * so that each build can reset the other for the next. This is where a level above 0 starts. */
#define WN_PYRAMID_ROW(rows, summit, level)                                                        \
    ((rows) + (rows) / 4 * ((level) > WN_PYRAMID_TILE_LEVELS ? (summit) : 0))
#define WN_SUMMIT_RESET 0x7F7FFFFFU /* The greatest float. */

WN_STRUCT(WnPyramidPush)
{
    WN_POINTER(WnWords) texels;
    wn_uint pitch, rows;
    wn_uint top_level, summit;
    wn_uint last_x, last_y; /* At level 0. */
    wn_int left, top;       /* Of the viewport, in the depth image. */
    float sign;             /* From depth to nearness. */
};

/* The slots of a leaf that an early cull drew or a late one found visible, and that cull's serial.
 */
WN_ARRAY(WnLeafHistory, uvec4, 16)
#define WN_LEAF_HISTORY_BYTES 16U

/* A part of a mesh LOD with one facing: a command, once its bucket has survivors. */
WN_STRUCT(WnDraw)
{
    wn_uint bucket;
    wn_uint count;
    wn_uint first;
    wn_int base_vertex;
};

/* With no command words, its draws are expanded or sorted: they get segments, from `first_word` on.
 */
WN_STRUCT(WnRange)
{
    wn_uint first_draw;
    wn_uint draw_count;
    wn_uint first_word; /* Of its commands. */
    wn_uint command_words;
};

/* The list entries of a draw. The first phase leaves here what the late one must expand again, and
 * where the items of that are. */
WN_STRUCT(WnSegment)
{
    wn_uint first;
    wn_uint end;
    wn_uint first_item;
    wn_uint unused;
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
WN_ARRAY(WnSegments, WnSegment, 16)
WN_ARRAY(WnRanges, WnRange, 16)
WN_ARRAY(WnRangeReports, WnRangeReport, 16)

/* Follows the view's WnSort in its job. */
WN_BLOCK(WnCull)
{
    WnCriteria criteria;
    WnOrigin origin;
    WN_POINTER(WnLeafHistory) leaf_history;
    WN_POINTER(WnWords) branch_history;   /* The serial of the last late cull to see into each. */
    WN_POINTER(WnWords) visible_branches; /* From the census. */
    WN_POINTER(WnRanges) ranges;
    WN_POINTER(WnDraws) draws;
    WN_POINTER(WnWords) commands;
    WN_POINTER(WnWords) counts;
    WN_POINTER(WnRangeReports) reports;
    WN_POINTER(WnSegments) segments; /* This set's are every other one. */
    WN_POINTER(WnRemainders) remainders;
    WN_POINTER(WnMeshBoundsArray) own_bounds;
    wn_uint range_count;
    wn_uint zero_unused_commands;
    WnFrustum frusta[WN_EYES + 1]; /* The last is the first eye's at the cull before. */
    WnPyramid pyramids[WN_EYES];
};
#define WN_CULL_JOB_OFFSET 80U

WN_STRUCT(WnCullPush)
{
    WnSortPass pass;
    WnInstances instances;
    WN_POINTER(WnMeshLodsArray) lods;
    WN_POINTER(WnNodes) leaves;
    WN_POINTER(WnNodes) branches;
    WN_POINTER(WnNodes) trunks;
    wn_uint branch_count;
    wn_uint mesh_capacity; /* The bounds of the LODs come after so many. */
};

#endif
