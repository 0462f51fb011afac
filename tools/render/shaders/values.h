/* The renderer's properties, as both C and GLSL read them. */
#ifndef WINNOW_RENDER_VALUES_H
#define WINNOW_RENDER_VALUES_H

#include "paint.h"
#include "sun.h"
#include "winnow/layout.h"

WN_STRUCT(GlassMaterial)
{
    WN_VEC3(colour);
    float opacity;
    wn_uint double_sided;
};

WN_ARRAY(GlassMaterials, GlassMaterial, 16)

WN_BLOCK(SurfaceValues)
{
    WN_VEC3(colour);
    WN_VEC3(eye);              /* From the scene's origin, which is at the camera that culls. */
    WN_POINTER(WnScene) scene; /* For direct draws. */
    float haze_start;
    float haze_depth; /* Past the start, the distance at which haze has taken most of a colour. */

    /* By columns, from the origin to a shadow map's coordinates and depth: one scale on all three.
     */
    wn_vec4 to_map[CASCADE_COUNT][4];

    WN_POINTER(WnWords) meshlet_marks; /* See render/meshlet_marks.h. */
    wn_uint vertex_count;
    wn_uint albedo; /* An ALBEDO_ source. */

    WN_POINTER(GlassMaterials) glass;
    wn_uint material; /* For direct draws of glass. */
};

/* The ray through the point (x, y) of clip space is forward + x * right + y * down. */
WN_BLOCK(SkyValues)
{
    WN_VEC3(right);
    WN_VEC3(down);
    WN_VEC3(forward);
};

#endif
