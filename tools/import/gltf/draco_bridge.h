/* libdraco, which is C++, as C sees it. */
#ifndef WINNOW_TOOLS_DRACO_BRIDGE_H
#define WINNOW_TOOLS_DRACO_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh;

typedef struct draco_counts {
    uint32_t triangles, vertices;
} draco_counts;

typedef struct draco_format {
    uint32_t component_type; /* As glTF numbers them; zero if it has no such attribute or type. */
    uint32_t components;
} draco_format;

/* What the header claims, without decoding. False unless it is a mesh in bitstream 2.2. */
bool draco_peek(const uint8_t *bytes, size_t size, draco_counts *claimed);

/* NULL if the bytes are damaged. */
draco_mesh *draco_decode(const uint8_t *bytes, size_t size, draco_counts *counts);
void draco_free(draco_mesh *mesh);

void draco_copy_indices(const draco_mesh *mesh, uint32_t *out);
draco_format draco_attribute_format(const draco_mesh *mesh, uint32_t id);
/* Tightly packed, one element a vertex. False if a vertex has none. */
bool draco_copy_attribute(const draco_mesh *mesh, uint32_t id, uint8_t *out);

#ifdef __cplusplus
}
#endif

#endif
