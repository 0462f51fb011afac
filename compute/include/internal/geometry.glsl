// Reads a part's indices and positions from the host's buffers, a word at a time.
#ifndef WINNOW_INTERNAL_GEOMETRY_GLSL
#define WINNOW_INTERNAL_GEOMETRY_GLSL

#include "internal/workgroup.glsl"

#include "winnow/layout.h"

// One address and three offsets from it, which `at[i + 1]` would not be: that sum could wrap.
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer ThreeWords { uint x, y, z; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer AlignedPosition { vec2 xy; float z; };

uvec3 load_three_words(WnWords words, uint byte)
{
    ThreeWords three = ThreeWords(add_wide(uvec2(words), uvec2(byte, 0)));
    return uvec3(three.x, three.y, three.z);
}

uvec3 load_triangle(WnWords indices, uint format, uint first)
{
    if ((format & WN_INDICES_NARROW) == 0) {
        return load_three_words(indices, 4 * first);
    }
    uint low = indices.at[first / 2];
    uint high = indices.at[first / 2 + 1];
    return (first % 2 == 0 ? uvec3(low, low >> 16, high) : uvec3(low >> 16, high, high >> 16)) & 0xFFFF;
}

float decode_component(uint word, uint byte, uint format)
{
    int bits = int(format & WN_POSITION_BITS_MASK);
    int shift = int(8 * byte);
    if ((format & WN_POSITION_FLOAT) != 0) {
        return bits == 32 ? uintBitsToFloat(word) : unpackHalf2x16(word >> shift).x;
    }
    bool is_signed = (format & WN_POSITION_SIGNED) != 0;
    float value = is_signed ? float(bitfieldExtract(int(word), shift, bits)) : float(bitfieldExtract(word, shift, bits));
    float largest = exp2(float(bits - int(is_signed))) - 1;
    return (format & WN_POSITION_NORMALISED) != 0 ? max(value / largest, -1) : value;
}

// A column for each of the byte offsets.
mat3 load_positions(WnWords positions, uint format, uvec3 at)
{
    mat3 corners;
    if ((format & WN_POSITION_ALIGNED) != 0) {
        [[unroll]] for (uint i = 0; i < 3; i++) {
            AlignedPosition position = AlignedPosition(add_wide(uvec2(positions), uvec2(at[i], 0)));
            corners[i] = vec3(position.xy, position.z);
        }
        return corners;
    }
    if ((format & ~WN_INDICES_NARROW) == (WN_POSITION_FLOAT | 32)) {
        [[unroll]] for (uint i = 0; i < 3; i++) {
            corners[i] = uintBitsToFloat(load_three_words(positions, at[i]));
        }
        return corners;
    }
    [[unroll]] for (uint i = 0; i < 9; i++) {
        uint byte = at[i / 3] + i % 3 * (format & WN_POSITION_BITS_MASK) / 8;
        corners[i / 3][i % 3] = decode_component(positions.at[byte / 4], byte % 4, format);
    }
    return corners;
}

#endif
