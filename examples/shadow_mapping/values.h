/* What the shaders read. Read as both C and GLSL. */
#ifndef WINNOW_EXAMPLES_SHADOW_MAPPING_VALUES_H
#define WINNOW_EXAMPLES_SHADOW_MAPPING_VALUES_H

#include "winnow/shared.h"

WN_STRUCT(Box)
{
    WN_VEC3(centre);
    WN_VEC3(half_size);
    WN_VEC3(colour);
};

WN_BLOCK(Values)
{
    wn_vec4 light_view[4]; /* The material's. */
    wn_vec4 light_projection[4];
    Box box; /* Each draw's own. */
};

#endif
