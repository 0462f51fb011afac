/* Vertex attributes of any type, as floats. */
#include <winnow/asset_file.h>

#include <math.h>
#include <string.h>

#define READ(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))

static float from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                            : exponent == 0 ? ldexpf((float)fraction, -24)
                                            : ldexpf((float)(fraction + 1024), exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static float read_component(wn_component_type type, const uint8_t *at)
{
    switch (type) {
    case WN_COMPONENT_FLOAT32:
        return READ(float, at);
    case WN_COMPONENT_FLOAT16:
        return from_half(READ(uint16_t, at));
    case WN_COMPONENT_UNORM8:
        return (float)*at / UINT8_MAX;
    case WN_COMPONENT_SNORM8:
        return fmaxf((float)READ(int8_t, at) / INT8_MAX, -1);
    case WN_COMPONENT_UINT8:
        return *at;
    case WN_COMPONENT_SINT8:
        return READ(int8_t, at);
    case WN_COMPONENT_UNORM16:
        return (float)READ(uint16_t, at) / UINT16_MAX;
    case WN_COMPONENT_SNORM16:
        return fmaxf((float)READ(int16_t, at) / INT16_MAX, -1);
    case WN_COMPONENT_UINT16:
        return READ(uint16_t, at);
    case WN_COMPONENT_SINT16:
        return READ(int16_t, at);
    case WN_COMPONENT_UINT32:
        return (float)READ(uint32_t, at);
    case WN_COMPONENT_SINT32:
        return (float)READ(int32_t, at);
    }
    return 0;
}

void wn_attribute_decode(const wn_attribute *attribute, const void *vertex, uint32_t count,
                         float *out)
{
    if (!out) {
        return;
    }
    if (!attribute || !vertex || attribute->components > 4) {
        memset(out, 0, count * sizeof *out);
        return;
    }
    const wn_component_type type = (wn_component_type)attribute->type;
    const uint8_t *first = (const uint8_t *)vertex + attribute->offset;
    const size_t size = wn_component_size(type);
    for (uint32_t c = 0; c < count; c++) {
        out[c] = c < attribute->components ? read_component(type, first + c * size) + 0.0F : 0;
    }
}
