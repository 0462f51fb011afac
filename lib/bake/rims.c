#include "bake/rims.h"

#include <meshoptimizer.h>

/* The lowest corner first, so that equal triangles have equal bytes. */
static wn_triangle rotated_to_lowest(wn_triangle triangle)
{
    const uint32_t *c = triangle.corners;
    while (c[0] > c[1] || c[0] > c[2]) {
        triangle = (wn_triangle){{c[1], c[2], c[0]}};
    }
    return triangle;
}

/* Repeated triangles would cost the simplifier quadratic time, and collapsed ones pin points. */
static wn_triangles useful_triangles(wn_arena *scratch, wn_triangles all)
{
    wn_triangles useful = {wn_take(scratch, all.count, sizeof *useful.at), 0};
    uint32_t *numbers = wn_take(scratch, all.count, sizeof *numbers);
    if (!useful.at || !numbers) {
        return (wn_triangles){0};
    }
    for (uint32_t t = 0; t < all.count; t++) {
        useful.at[t] = rotated_to_lowest(all.at[t]);
    }
    meshopt_generateVertexRemap(numbers, NULL, all.count, useful.at, all.count, sizeof *useful.at);
    for (uint32_t t = 0, distinct = 0; t < all.count; t++) {
        const uint32_t *c = useful.at[t].corners;
        const bool is_new = numbers[t] == distinct;
        distinct += is_new;
        if (is_new && c[0] != c[1] && c[1] != c[2] && c[2] != c[0]) {
            useful.at[useful.count++] = useful.at[t];
        }
    }
    return useful;
}

static void pin_rim(const wn_rims *rims, const wn_piece *piece, uint8_t *pinned)
{
    for (uint32_t i = 0; rims->owners && i < piece->index_count; i++) {
        const uint32_t owner = *wn_owner_of(rims, piece->vertices[piece->indices[i]]);
        pinned[piece->indices[i]] |= owner == WN_PINNED;
        if (owner == WN_GUARDED) {
            wn_pin_triangle(piece, i / 3, pinned);
        }
    }
}

wn_reduced wn_reduce_within_rim(wn_arena *arena, const wn_rims *rims, wn_reduction goal,
                                wn_triangles *triangles)
{
    const wn_mesh_bake *mesh = rims->points->mesh;
    wn_arena scratch = {.crew = arena->crew};
    const wn_triangles useful = useful_triangles(&scratch, *triangles);
    wn_piece piece = {0};
    uint8_t *pinned = NULL;
    if (useful.count > 0 && wn_isolate_piece(&scratch, mesh->vertices, useful, &piece)) {
        pinned = wn_take_zeroed(&scratch, piece.vertex_count, sizeof *pinned);
    }
    wn_reduced reduced = {0};
    if (pinned) {
        pin_rim(rims, &piece, pinned);
        goal.share *= (double)triangles->count / useful.count;
        reduced = wn_reduce(&scratch, mesh, &piece, pinned, goal);
    }
    wn_triangle *kept = wn_take(arena, piece.index_count / 3, sizeof *kept);
    for (uint32_t i = 0; kept && i < piece.index_count; i++) {
        kept[i / 3].corners[i % 3] = piece.vertices[piece.indices[i]];
    }
    *triangles =
        kept ? (wn_triangles){kept, piece.index_count / 3} : (wn_triangles){triangles->at, 0};
    wn_release(&scratch);
    return reduced;
}
