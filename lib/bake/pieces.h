/* Cuts a large surface into compact pieces, which threads then work on apart. */
#ifndef WINNOW_BAKE_PIECES_H
#define WINNOW_BAKE_PIECES_H

#include "bake/mesh.h"

/* The average. A piece then fits a core's cache, and few of its meshlets meet its edge. */
#define WN_PIECE_TRIANGLES 32768U

/* Triangles in groups: group g is at[starts[g]] up to at[starts[g + 1]]. */
typedef struct wn_groups {
    wn_triangle *at;
    uint32_t *starts;
    uint32_t count;
} wn_groups;

static inline wn_triangles wn_group(const wn_groups *groups, uint32_t g)
{
    return (wn_triangles){&groups->at[groups->starts[g]],
                          groups->starts[g + 1] - groups->starts[g]};
}

/* These copy the triangles, and keep their order within a group. After a failure there are none. */

typedef uint32_t wn_classifier(const void *context, uint32_t triangle);
wn_groups wn_group_triangles(wn_arena *arena, wn_triangles triangles, uint32_t group_count,
                             wn_classifier *classify, const void *context);

/* Cuts along the axes for a `turn` of 0, and at a different slant for each other one. Pieces have
 * `size` triangles or fewer on average, and some may be empty. */
wn_groups wn_cut_pieces(wn_arena *arena, const wn_vertex *vertices, wn_triangles triangles,
                        uint32_t size, uint32_t turn);

/* A piece with its own numbering, since meshoptimizer's cost follows the number of vertices. */
typedef struct wn_piece {
    uint32_t *indices;
    uint32_t index_count;
    uint32_t *vertices; /* The mesh's number for each of the piece's. */
    float (*positions)[3];
    uint32_t vertex_count;
} wn_piece;

/* The indices need not be triangles. */
bool wn_isolate_vertices(wn_arena *arena, const wn_vertex *vertices, const uint32_t *indices,
                         uint32_t count, wn_piece *out);

static inline bool wn_isolate_piece(wn_arena *arena, const wn_vertex *vertices,
                                    wn_triangles triangles, wn_piece *out)
{
    return wn_isolate_vertices(arena, vertices, (const uint32_t *)triangles.at, 3 * triangles.count,
                               out);
}

bool wn_has_crowded_vertex(wn_arena *scratch, const wn_piece *piece, uint32_t most_uses);

/* In the piece's own numbering. */
static inline wn_triangles wn_piece_triangles(const wn_piece *piece)
{
    return (wn_triangles){(wn_triangle *)piece->indices, piece->index_count / 3};
}

/* `pinned` has a byte for each vertex. The simplifier keeps a triangle whose corners are pinned. */
static inline void wn_pin_triangle(const wn_piece *piece, uint32_t triangle, uint8_t *pinned)
{
    for (int c = 0; c < 3; c++) {
        pinned[wn_piece_triangles(piece).at[triangle].corners[c]] = 1;
    }
}

#endif
