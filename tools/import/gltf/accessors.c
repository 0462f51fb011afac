/* Opening an accessor checks its every offset and size, so that reading it need not. */
#include "import/gltf/reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_STRIDE = 252,
    /* An accessor without a buffer view is all zeros, so its count costs the file nothing. */
    MAX_UNBACKED_ELEMENTS = 1 << 22
};

/* Zero for what is not a component type. */
static uint32_t size_of(uint64_t type)
{
    switch (type) {
    case GLTF_INT8:
    case GLTF_UINT8:
        return 1;
    case GLTF_INT16:
    case GLTF_UINT16:
        return 2;
    case GLTF_UINT32:
    case GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static bool is_index_type(uint64_t type)
{
    return type == GLTF_UINT8 || type == GLTF_UINT16 || type == GLTF_UINT32;
}

size_t gltf_element_size(const gltf_accessor *a)
{
    return (size_t)a->components * size_of(a->component_type);
}

/* The `size` bytes at the bufferView and byteOffset of `owner`. */
static const uint8_t *locate(gltf *g, gltf_item owner, uint64_t size)
{
    gltf_require(g, owner, "bufferView");
    uint64_t offset = gltf_unsigned(g, owner, "byteOffset", 0);
    byte_span view = gltf_view_bytes(g, gltf_follow(g, owner, "bufferView", "bufferViews"));
    if (offset + size > view.size) {
        gltf_fail(g, owner, "ends at byte %" PRIu64 " of a buffer view of %zu", offset + size,
                  view.size);
    }
    return gltf_ok(g) ? view.data + offset : NULL;
}

static void open_dense(gltf *g, gltf_accessor *a)
{
    gltf_item view = gltf_follow(g, a->item, "bufferView", "bufferViews");
    if (!view.json) {
        g->unbacked_elements += a->count;
        if (g->unbacked_elements > MAX_UNBACKED_ELEMENTS) {
            gltf_fail(g, a->item, "elements without a buffer view pass the limit of %d",
                      MAX_UNBACKED_ELEMENTS);
        }
        return;
    }
    uint64_t size = gltf_element_size(a);
    uint64_t stride = gltf_unsigned(g, view, "byteStride", 0);
    stride = stride ? stride : size;
    if (stride < size || stride > MAX_STRIDE) {
        gltf_fail(g, view, "byteStride is %" PRIu64 ", not from %" PRIu64 " to %d", stride, size,
                  MAX_STRIDE);
        return;
    }
    a->stride = (size_t)stride;
    a->elements = locate(g, a->item, a->count ? (a->count - 1) * stride + size : 0);
}

static void open_sparse(gltf *g, gltf_item sparse, gltf_accessor *a)
{
    gltf_item indices = gltf_object(g, sparse, "indices");
    uint64_t count = gltf_unsigned(g, sparse, "count", 0);
    uint64_t index_type = gltf_unsigned(g, indices, "componentType", 0);
    if (count > a->count) {
        gltf_fail(g, sparse, "has %" PRIu64 " sparse elements out of %u", count, a->count);
    } else if (!is_index_type(index_type)) {
        gltf_fail(g, sparse, "sparse indices must be unsigned integers");
    }
    a->sparse.count = (uint32_t)count;
    a->sparse.index_size = size_of(index_type);
    a->sparse.indices = locate(g, indices, count * a->sparse.index_size);
    a->sparse.elements = locate(g, gltf_object(g, sparse, "values"), count * gltf_element_size(a));
}

gltf_accessor gltf_open_accessor(gltf *g, gltf_item owner, const char *key, uint32_t components)
{
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    gltf_item item = gltf_follow(g, owner, key, "accessors");
    if (!item.json) {
        return (gltf_accessor){0};
    }
    gltf_require(g, item, "count");
    uint64_t count = gltf_unsigned(g, item, "count", 0);
    uint64_t type = gltf_unsigned(g, item, "componentType", 0);
    if (strcmp(gltf_string(g, item, "type"), shapes[components - 1]) != 0) {
        gltf_fail(g, item, "type must be %s for %s", shapes[components - 1], key);
    } else if (size_of(type) == 0) {
        gltf_fail(g, item, "componentType %" PRIu64 " is unknown", type);
    } else if (count > MODEL_MAX_INDICES) {
        gltf_fail(g, item, "count %" PRIu64 " is more than the limit of %u", count,
                  MODEL_MAX_INDICES);
    }

    gltf_accessor a = {.item = item,
                       .count = (uint32_t)count,
                       .components = components,
                       .component_type = (uint32_t)type,
                       .normalised = gltf_flag(g, item, "normalized")};
    open_dense(g, &a);
    gltf_item sparse = gltf_object(g, item, "sparse");
    if (sparse.json) {
        open_sparse(g, sparse, &a);
    }
    return gltf_ok(g) ? a : (gltf_accessor){0};
}

static float to_float(const gltf_accessor *a, uint32_t bits)
{
    switch (a->component_type) {
    case GLTF_INT8:
        return a->normalised ? fmaxf((float)(int8_t)bits / INT8_MAX, -1) : (float)(int8_t)bits;
    case GLTF_INT16:
        return a->normalised ? fmaxf((float)(int16_t)bits / INT16_MAX, -1) : (float)(int16_t)bits;
    case GLTF_UINT8:
        return a->normalised ? (float)bits / UINT8_MAX : (float)bits;
    case GLTF_UINT16:
        return a->normalised ? (float)bits / UINT16_MAX : (float)bits;
    case GLTF_UINT32:
        return (float)bits;
    default: {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    }
}

typedef void element_decoder(const gltf_accessor *a, const uint8_t *element, void *out);

static void decode_floats(const gltf_accessor *a, const uint8_t *element, void *out)
{
    uint32_t size = size_of(a->component_type);
    for (uint32_t c = 0; c < a->components; c++, element += size) {
        ((float *)out)[c] = to_float(a, little_endian(element, size));
    }
}

static void decode_index(const gltf_accessor *a, const uint8_t *element, void *out)
{
    *(uint32_t *)out = little_endian(element, size_of(a->component_type));
}

static void read_elements(gltf *g, const gltf_accessor *a, element_decoder *decode, uint8_t *out,
                          size_t stride)
{
    static const uint8_t zeros[4 * sizeof(float)];
    for (size_t i = 0; i < a->count; i++) {
        decode(a, a->elements ? a->elements + i * a->stride : zeros, out + i * stride);
    }
    for (size_t i = 0; i < a->sparse.count; i++) {
        uint32_t index =
            little_endian(a->sparse.indices + i * a->sparse.index_size, a->sparse.index_size);
        if (index >= a->count) {
            gltf_fail(g, a->item, "sparse index %u is past its %u elements", index, a->count);
            return;
        }
        decode(a, a->sparse.elements + i * gltf_element_size(a), out + index * stride);
    }
}

void gltf_read_floats(gltf *g, const gltf_accessor *accessor, float *out, size_t stride)
{
    read_elements(g, accessor, decode_floats, (uint8_t *)out, stride);
}

void gltf_read_indices(gltf *g, const gltf_accessor *accessor, uint32_t *out)
{
    if (!is_index_type(accessor->component_type)) {
        gltf_fail(g, accessor->item, "indices must be unsigned integers");
        return;
    }
    read_elements(g, accessor, decode_index, (uint8_t *)out, sizeof *out);
}
