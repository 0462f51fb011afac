#include "bake/versions.h"

#include <meshoptimizer.h>
#include <string.h>

#if MESHOPTIMIZER_VERSION >= 1000

wn_meshlet_limits wn_usable_meshlet_limits(const wn_bake_options *options)
{
    return (wn_meshlet_limits){options->meshlet_vertices, options->meshlet_triangles};
}

void wn_optimise_meshlet(uint32_t *vertices, uint32_t vertex_count, uint8_t *corners,
                         uint32_t triangle_count)
{
    meshopt_optimizeMeshlet(vertices, corners, triangle_count, vertex_count);
}

float wn_simplify_pinned(wn_arena *scratch, wn_piece *piece, const uint8_t *pinned,
                         uint32_t index_count, float largest_error)
{
    (void)scratch;
    float error = 0;
    piece->index_count = (uint32_t)meshopt_simplifyWithAttributes(
        piece->indices, piece->indices, piece->index_count, piece->positions[0],
        piece->vertex_count, sizeof *piece->positions, NULL, 0, NULL, 0, pinned, index_count,
        largest_error, meshopt_SimplifyErrorAbsolute, &error);
    return error;
}

#else

wn_meshlet_limits wn_usable_meshlet_limits(const wn_bake_options *options)
{
    return (wn_meshlet_limits){WN_MIN(options->meshlet_vertices, 255),
                               options->meshlet_triangles & ~3U};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the other version writes the vertices.
void wn_optimise_meshlet(uint32_t *vertices, uint32_t vertex_count, uint8_t *corners,
                         uint32_t triangle_count)
{
    (void)vertices;
    uint32_t wide[3 * WN_MAX_MESHLET_TRIANGLES] = {0};
    const uint32_t count = 3 * triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        wide[i] = corners[i];
    }
    meshopt_optimizeVertexCache(wide, wide, count, vertex_count);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = (uint8_t)wide[i];
    }
}

/* This version can lock only every border, the mesh's own with the piece's. But it also leaves a
 * vertex alone that has a twin at the same position with no seam between them, so each pinned
 * vertex gets a twin that no triangle uses. */
float wn_simplify_pinned(wn_arena *scratch, wn_piece *piece, const uint8_t *pinned,
                         uint32_t index_count, float largest_error)
{
    const size_t stride = sizeof *piece->positions;
    size_t count = piece->vertex_count;
    float(*positions)[3] = wn_take(scratch, 2 * count, stride);
    if (!positions) {
        return 0;
    }
    memcpy(positions, piece->positions, count * stride);
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        if (pinned[v]) {
            memcpy(positions[count++], piece->positions[v], stride);
        }
    }

    const float size = meshopt_simplifyScale(positions[0], count, stride);
    float error = 0;
    piece->index_count = (uint32_t)meshopt_simplify(
        piece->indices, piece->indices, piece->index_count, positions[0], count, stride,
        index_count, largest_error < size ? largest_error / size : 1, 0, &error);
    return error * size;
}

#endif
