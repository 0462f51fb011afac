/* The viewer's properties, as both C and GLSL read them. */
#ifndef WINNOW_VIEW_VALUES_H
#define WINNOW_VIEW_VALUES_H

#include "winnow/layout.h"

/* Four edges, and rings of four lines around them: at the near plane, and at every halving of the
 * way from the far one. */
#define FRUSTUM_RINGS 7U
#define FRUSTUM_VERTICES (8U * (1U + FRUSTUM_RINGS))

WN_BLOCK(FrustumValues)
{
    wn_vec4 corners[2][4]; /* Around the near plane, then the far. */
    wn_vec4 colour;
};

WN_ARRAY(Texels, float, 4)

WN_BLOCK(PanelValues)
{
    wn_vec4 area; /* Left, top, right and bottom, in clip space. */

    /* For a level of the pyramid. */
    WN_POINTER(Texels) texels;
    wn_uint pitch, level;
    wn_uint width, height; /* Of level 0. */
    float white, black;    /* The depths that are shown so. */
};

WN_BLOCK(LetteringValues)
{
    float to_clip_x, to_clip_y; /* The size of one of the font's pixels. */
};

#endif
