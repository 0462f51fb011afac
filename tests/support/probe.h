/* What the canvas's shaders are asked and given. Read as both C and GLSL. */
#ifndef WINNOW_TESTS_SUPPORT_PROBE_H
#define WINNOW_TESTS_SUPPORT_PROBE_H

#include "winnow/layout.h"

#define ASK_INDEX 0U
#define ASK_LOD 1U
#define ASK_USER 2U
#define ASK_MIRRORED 3U
#define ASK_RECEIVES_SHADOWS 4U
#define ASK_LIST_POSITION 5U /* gl_InstanceIndex. */
#define ASK_FIRST_VERTEX 6U  /* gl_VertexIndex, at the triangle's first corner. */
#define ASK_NORMAL 7U        /* Where (0, 0, 1) turns to, through packSnorm4x8. */
#define ASK_SCENE_AGREES 8U  /* Whether wn_scene_instance gives the same instance. */

WN_ARRAY(Positions, float, 4)

WN_BLOCK(Probe)
{
    WN_POINTER(WnScene) scene;
    WN_POINTER(Positions) positions;
    wn_uint question;
    wn_uint unused;
};

#endif
