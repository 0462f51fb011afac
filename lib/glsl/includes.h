/* Finds the files that a shader includes, for shaderc. */
#ifndef WINNOW_GLSL_INCLUDES_H
#define WINNOW_GLSL_INCLUDES_H

#include "gpu/host.h"

#include <shaderc/shaderc.h>
#include <winnow/glsl.h>

typedef struct wn_includes {
    const wn_host *host;
    const wn_glsl_desc *desc;
    bool out_of_memory;
    shaderc_include_result refusal;
} wn_includes;

/* `includes` outlives the compilation. */
void wn_includes_attach(wn_includes *includes, shaderc_compile_options_t options);

#endif
