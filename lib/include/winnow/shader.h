/* Shader code, as programs and materials take it. */
#ifndef WINNOW_SHADER_H
#define WINNOW_SHADER_H

#include <winnow/base.h>

/* A SPIR-V module for Vulkan 1.2 whose entry point is "main". It owns nothing.
 * Its only descriptors are the textures of <winnow/properties.h>. */
typedef struct wn_spirv {
    const uint32_t *words;
    size_t size; /* Bytes. */
} wn_spirv;

/* An initialiser for the wn_spirv of a uint32_t array, such as `glslc -mfmt=c` writes. */
/* clang-format off */
#define WN_SPIRV(array) {(array), sizeof(array)}
/* clang-format on */

#endif
