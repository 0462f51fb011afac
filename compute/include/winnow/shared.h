/* The macros that let one declaration serve C and GLSL. Each type has its std430 alignment in
 * C too, so the two agree on every offset. */
#ifndef WINNOW_SHARED_H
#define WINNOW_SHARED_H

#ifdef VULKAN /* Defined by GLSL compilers that target Vulkan. */

#extension GL_EXT_buffer_reference : require

#define wn_uint uint
#define wn_int int
#define wn_vec4 vec4

/* clang-format off */
#define WN_STRUCT(name) struct name
#define WN_BLOCK(name) layout(buffer_reference, std430, buffer_reference_align = 16) buffer name
#define WN_ARRAY(name, type, alignment) \
    layout(buffer_reference, std430, buffer_reference_align = alignment) buffer name { type at[]; };
#define WN_POINTER(name) name
#define WN_VEC3(name) vec3 name

/* Two words, and an array of them to use through wn_load_NOUN and wn_store_NOUN. The array holds
 * vectors, because some drivers access a struct a member at a time, which is several times slower. */
#define WN_PAIR(name, array, noun, a, b) \
    struct name { uint a; uint b; }; \
    WN_ARRAY(array, uvec2, 8) \
    name wn_load_##noun(array pairs, uint i) { uvec2 pair = pairs.at[i]; return name(pair.x, pair.y); } \
    void wn_store_##noun(array pairs, uint i, name pair) { pairs.at[i] = uvec2(pair.a, pair.b); }
/* clang-format on */

#else

#include <stdalign.h>
#include <stdint.h>

typedef uint32_t wn_uint;
typedef int32_t wn_int;
typedef struct wn_vec4 {
    alignas(16) float x;
    float y, z, w;
} wn_vec4;

#define WN_STRUCT(name)                                                                            \
    typedef struct name name;                                                                      \
    struct name
#define WN_BLOCK(name) WN_STRUCT(name)
#define WN_ARRAY(name, type, alignment)
#define WN_POINTER(name) uint64_t
#define WN_VEC3(name) alignas(16) float name[3] /* NOLINT(bugprone-macro-parentheses) */
#define WN_PAIR(name, array, noun, a, b)                                                           \
    WN_STRUCT(name)                                                                                \
    {                                                                                              \
        uint32_t a, b;                                                                             \
    };

#endif
#endif
