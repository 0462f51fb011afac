#include "bake/layout.h"

#include "asset/format/rules.h"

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

void wn_decode(const wn_attribute *attribute, const uint8_t *vertex, float out[3])
{
    const wn_component_type type = (wn_component_type)attribute->type;
    const uint8_t *at = vertex + attribute->offset;
    for (uint32_t c = 0; c < 3; c++, at += wn_component_size(type)) {
        out[c] = c < attribute->components ? read_component(type, at) + 0.0F : 0;
    }
}

static void find_seam_bytes(const wn_bake_desc *desc, wn_layout *layout)
{
    bool smooth[WN_MAX_VERTEX_STRIDE] = {0};
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const wn_attribute *a = &desc->attributes[i];
        if (a == layout->position || a->semantic == WN_SEMANTIC_NORMAL ||
            a->semantic == WN_SEMANTIC_TANGENT) {
            memset(&smooth[a->offset], true,
                   (size_t)a->components * wn_component_size((wn_component_type)a->type));
        }
    }
    for (uint32_t byte = 0; byte < layout->stride; byte++) {
        if (smooth[byte]) {
            continue;
        }
        if (byte == 0 || smooth[byte - 1]) {
            layout->seams[layout->seam_count++].offset = byte;
        }
        layout->seams[layout->seam_count - 1].size++;
    }
}

wn_result wn_layout_read(const wn_host *host, const wn_bake_desc *desc, wn_layout *out)
{
    WN_REQUIRE(host, desc->attributes && desc->attribute_count <= WN_MAX_ATTRIBUTES,
               "there must be 1 to %u attributes", WN_MAX_ATTRIBUTES);
    WN_REQUIRE(host, desc->vertex_stride <= WN_MAX_VERTEX_STRIDE,
               "vertex_stride (%u) must be at most %u", desc->vertex_stride, WN_MAX_VERTEX_STRIDE);
    const wn_asset_contents layout_alone = {.attributes = desc->attributes,
                                            .attribute_count = desc->attribute_count,
                                            .vertex_stride = desc->vertex_stride};
    WN_TRY(wn_check_asset_geometry(host, &layout_alone));

    *out = (wn_layout){.stride = desc->vertex_stride};
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const wn_attribute *a = &desc->attributes[i];
        if (a->set == 0 && a->semantic == WN_SEMANTIC_POSITION) {
            out->position = a;
        } else if (a->set == 0 && a->semantic == WN_SEMANTIC_NORMAL && a->components >= 3) {
            out->normal = a;
        }
    }
    WN_REQUIRE(host, out->position, "attributes must include a position, of set 0");
    find_seam_bytes(desc, out);
    return WN_OK;
}
