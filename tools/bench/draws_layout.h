/* What the draw cases' shaders read. Read as both C and GLSL. */
#ifndef WINNOW_BENCH_DRAWS_LAYOUT_H
#define WINNOW_BENCH_DRAWS_LAYOUT_H

#include "winnow/shared.h"

/* Triangle n covers the middle of pixel n, counting along the rows. */
#define DRAWS_SIDE 256U

WN_BLOCK(DrawValues)
{
    wn_uint tint;
};

#ifdef VULKAN
layout(location = 0) flat out vec4 colour;

void emit_vertex(uint tint)
{
    uint pixel = gl_VertexIndex / 3 % (DRAWS_SIDE * DRAWS_SIDE);
    uint corner = gl_VertexIndex % 3;
    vec2 at = vec2(pixel % DRAWS_SIDE, pixel / DRAWS_SIDE) + 1.4 * vec2(corner >> 1, corner & 1);
    gl_Position = vec4(at * 2 / DRAWS_SIDE - 1, 0, 1);
    colour = vec4(unpackUnorm4x8(tint + gl_InstanceIndex).rgb, 1);
}
#endif

#endif
