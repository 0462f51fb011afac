/* GLSL compiled at run time, by shaderc. Link winnow::glsl for this header alone.
 * Any number of threads may compile at once. */
#ifndef WINNOW_GLSL_H
#define WINNOW_GLSL_H

#include <vulkan/vulkan_core.h>
#include <winnow/shader.h>

typedef struct wn_glsl_shader wn_glsl_shader;

/* Gives the text of an included file, or NULL if there is none at `path`. The text stays the
 * host's, and lasts until wn_glsl_compile returns. */
typedef struct wn_glsl_includer {
    const char *(*load)(void *user, const char *path);
    void *user;
} wn_glsl_includer;

typedef struct wn_glsl_define {
    const char *name;
    const char *value; /* Default: empty. */
} wn_glsl_define;

typedef struct wn_glsl_desc {
    const char *text;
    const char *name; /* The text's path, for messages and includes; it is never opened. */

    /* VERTEX, FRAGMENT or COMPUTE. Default: from the name's ending, .vert, .frag or .comp. */
    VkShaderStageFlagBits stage;

    const wn_glsl_define *defines;
    uint32_t define_count;

    /* Winnow's own headers, such as "winnow/counter.glsl", are built in. For any other path the
     * includer is asked and then the folder; both are optional. A path in quotes is tried beside
     * the file that names it first. */
    wn_glsl_includer includer;
    const char *include_folder;

    bool debug; /* Keeps names and source lines for a debugger, and does not optimise. */

    wn_logger logger;       /* Gets a message for each fault: "FILE:LINE: error: ...". */
    wn_allocator allocator; /* For Winnow's own memory; shaderc uses the C++ heap. */
} wn_glsl_desc;

/* Gives WN_ERROR_INVALID_ARGUMENT for text that does not compile. */
WN_API wn_result wn_glsl_compile(const wn_glsl_desc *desc, wn_glsl_shader **out);
WN_API void wn_glsl_destroy(wn_glsl_shader *shader);

/* Valid until the shader is destroyed, which may be as soon as a program or material is made. */
WN_API wn_spirv wn_glsl_spirv(const wn_glsl_shader *shader);

#endif
