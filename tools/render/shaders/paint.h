/* What both C and GLSL know of false colours. */
#ifndef WINNOW_RENDER_SHADERS_PAINT_H
#define WINNOW_RENDER_SHADERS_PAINT_H

#define ALBEDO_GIVEN 0U
#define ALBEDO_BY_INSTANCE 1U
#define ALBEDO_BY_LOD 2U
#define ALBEDO_BY_GLASS 3U

/* In linear RGB: a rainbow with a colour for each LOD, and then eight paler or darker ones. */
#define PALETTE_SIZE 16U
/* clang-format off */
#define PALETTE { \
    {0.80F, 0.04F, 0.04F}, {0.90F, 0.28F, 0.02F}, {0.85F, 0.72F, 0.03F}, {0.10F, 0.55F, 0.06F}, \
    {0.03F, 0.60F, 0.60F}, {0.04F, 0.18F, 0.85F}, {0.30F, 0.06F, 0.75F}, {0.80F, 0.08F, 0.55F}, \
    {0.90F, 0.42F, 0.40F}, {0.25F, 0.09F, 0.02F}, {0.85F, 0.78F, 0.50F}, {0.45F, 0.85F, 0.25F}, \
    {0.01F, 0.16F, 0.12F}, {0.35F, 0.58F, 0.95F}, {0.04F, 0.03F, 0.22F}, {0.62F, 0.42F, 0.90F}}
/* clang-format on */

#endif
