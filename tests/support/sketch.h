/* What the easel's shaders are given. Read as both C and GLSL. */
#ifndef WINNOW_TESTS_SUPPORT_SKETCH_H
#define WINNOW_TESTS_SUPPORT_SKETCH_H

#include "winnow/shared.h"

#define EASEL_SIZE 64U

/* Specialisation constant 0: where the vertices go. */
#define FIGURE_DOTS 0U  /* On the pixel (gl_VertexIndex, gl_InstanceIndex + row). */
#define FIGURE_WEB 1U   /* Scattered by both indices, and faint, so that overlaps can add up. */
#define FIGURE_FRONT 2U /* Three of them cover the easel, facing the viewer. */
#define FIGURE_BACK 3U

/* A pixel holds the draw's ink in its low byte, and these. */
#define MARK_DRAW_ID_SHIFT 8U
#define MARK_RECEIVES_SHADOWS 0x01000000U
#define MARK_SHADOW_VIEW 0x02000000U
#define MARK_DRAWN 0x80000000U

WN_BLOCK(Sketch)
{
    wn_uint ink;
    wn_uint row;
    float depth;
};

#endif
