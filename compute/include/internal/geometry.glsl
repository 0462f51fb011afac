// Reads a part's indices and positions from the host's buffers, a word at a time.
#ifndef WINNOW_INTERNAL_GEOMETRY_GLSL
#define WINNOW_INTERNAL_GEOMETRY_GLSL

#include "winnow/layout.h"

uvec3 load_triangle(WnWords indices, bool narrow, uint first)
{
    if (!narrow) {
        return uvec3(indices.at[first], indices.at[first + 1], indices.at[first + 2]);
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

// `at` is in bytes.
vec3 load_position(WnWords positions, uint format, uint at)
{
    if (format == (WN_POSITION_FLOAT | 32)) {
        return uintBitsToFloat(uvec3(positions.at[at / 4], positions.at[at / 4 + 1], positions.at[at / 4 + 2]));
    }
    vec3 position;
    [[unroll]] for (uint axis = 0; axis < 3; axis++) {
        uint byte = at + axis * (format & WN_POSITION_BITS_MASK) / 8;
        position[axis] = decode_component(positions.at[byte / 4], byte % 4, format);
    }
    return position;
}

#endif
