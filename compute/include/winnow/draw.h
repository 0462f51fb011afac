/* What a pass pushes for each draw. Read as both C and GLSL; shaders use <winnow/draw.glsl>. */
#ifndef WINNOW_DRAW_H
#define WINNOW_DRAW_H

#include "winnow/layout.h"

#define WN_DRAW_RECEIVES_SHADOWS 1U
#define WN_DRAW_SHADOW_VIEW 2U
#define WN_DRAW_CLAMP_DEPTH 4U /* The material asks for it, and the device cannot. */
#define WN_DRAW_STEREO 8U
#define WN_DRAW_MIXED_FACING 16U
#define WN_DRAW_DISCARD_BACK 32U /* With it: what the material would have the pipeline cull. */
#define WN_DRAW_DISCARD_FRONT 64U

WN_BLOCK(WnEye)
{
    wn_vec4 view_projection[4];
};

WN_STRUCT(WnDrawConstants)
{
    wn_vec4 view_projection[4]; /* Columns. In stereo, the left eye's. */
    WN_POINTER(WnWords) properties;
    WN_POINTER(WnView) view; /* The one given to wn_cmd_draw_view, or else the camera. */
    wn_uint flags;
    wn_uint first_draw_id;
    WN_POINTER(WnEye) right_eye; /* With WN_DRAW_STEREO. Never null: some drivers load anyway. */
};

#endif
