#include "bake/clump.h"

#include "bake/versions.h"

static bool touches_another_part(const wn_points *points, const wn_piece *piece)
{
    const wn_vertex *vertices = points->mesh->vertices;
    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        const uint32_t point = piece->vertices[i];
        if (vertices[points->place_of[point]].source != vertices[point].source) {
            return true;
        }
    }
    return false;
}

/* Appends to `out`. */
static bool clump_part(wn_arena *arena, const wn_points *points, wn_triangles part, float cell,
                       wn_triangles *out)
{
    wn_piece piece;
    if (!wn_isolate_piece(arena, points->mesh->vertices, part, &piece) ||
        touches_another_part(points, &piece)) {
        return false;
    }
    uint32_t *indices = (uint32_t *)&out->at[out->count];
    const size_t count = wn_simplify_sloppily(&piece, cell, indices);
    for (size_t i = 0; i < count; i++) {
        indices[i] = piece.vertices[indices[i]];
    }
    out->count += (uint32_t)(count / 3);
    return true;
}

wn_triangles wn_clump(wn_arena *arena, const wn_points *points, const wn_groups *parts, float cell)
{
    const uint32_t total = parts->count > 0 ? parts->starts[parts->count] : 0;
    wn_triangles out = {wn_take(arena, total, sizeof *out.at), 0};
    for (uint32_t p = 0; out.at && p < parts->count; p++) {
        const wn_triangles part = wn_group(parts, p);
        if (part.count > 0 && !clump_part(arena, points, part, cell, &out)) {
            return (wn_triangles){0};
        }
    }
    return out;
}
