/* What a vertex shader takes as input, read from its SPIR-V. */
#ifndef WINNOW_DRAW_INPUTS_H
#define WINNOW_DRAW_INPUTS_H

#include "gpu/gpu.h"

#include <winnow/pass.h>

typedef struct wn_inputs {
    /* By location: a format of the input's kind of number, or undefined where there is none. */
    VkFormat formats[WN_MAX_VERTEX_ATTRIBUTES];
    bool any;
    uint32_t stand_in; /* The bit of the location that stands in for gl_DrawID, if one does. */
} wn_inputs;

/* Creates the module of a vertex shader that has passed wn_spirv_check. Without
 * WN_FEATURE_DRAW_PARAMETERS, gl_DrawID becomes one more input, and so reads zero. */
wn_result wn_vertex_module_create(const wn_context *context, wn_spirv spirv, wn_inputs *inputs,
                                  VkShaderModule *out);

#endif
