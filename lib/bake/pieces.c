/* A k-d tree is built over a sample of the triangles, and then all of them descend it at once. */
#include "bake/pieces.h"

#include "bake/firsts.h"

#include <stdlib.h>

enum { SAMPLES_PER_PIECE = 64 };

/* A place along one axis. The triangle's number breaks ties, so that a heap of identical triangles
 * still divides. */
typedef struct key {
    float along;
    uint32_t triangle;
} key;

typedef struct sample {
    key key;
    float centre[3];
} sample;

typedef struct cut {
    key first_beyond;
    int axis;
} cut;

typedef struct tree {
    wn_crew *crew;
    const wn_vertex *vertices;
    wn_triangles triangles;
    float slant;
    uint32_t piece_count;
    sample *samples;
    cut *cuts; /* Cut p lies between pieces p - 1 and p. */
} tree;

/* Over the pieces from `first` up to `end`. */
typedef struct subtree {
    const tree *tree;
    uint32_t first, end;
} subtree;

static bool is_before(key a, key b)
{
    return a.along < b.along || (a.along == b.along && a.triangle < b.triangle);
}

static int compare_samples(const void *left, const void *right)
{
    const key a = ((const sample *)left)->key;
    const key b = ((const sample *)right)->key;
    return is_before(b, a) - is_before(a, b);
}

/* In the tree's own frame, and not to scale. */
static void find_centre(const tree *t, uint32_t triangle, float out[3])
{
    const uint32_t *c = t->triangles.at[triangle].corners;
    float sum[3];
    for (int axis = 0; axis < 3; axis++) {
        sum[axis] = t->vertices[c[0]].position[axis] + t->vertices[c[1]].position[axis] +
                    t->vertices[c[2]].position[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = sum[axis] + t->slant * (sum[(axis + 1) % 3] - sum[(axis + 2) % 3]);
    }
}

/* One from each stretch of triangles, at a place that no grid's rows fall in step with. */
static void take_samples(void *context, uint32_t first, uint32_t end)
{
    const tree *t = context;
    const uint64_t sample_count = (uint64_t)t->piece_count * SAMPLES_PER_PIECE;
    for (uint32_t s = first; s < end; s++) {
        const uint64_t place =
            (uint64_t)s * t->triangles.count + wn_hash_word(1, s) % t->triangles.count;
        t->samples[s].key.triangle = (uint32_t)(place / sample_count);
        find_centre(t, t->samples[s].key.triangle, t->samples[s].centre);
    }
}

static int longest_axis(const sample *samples, size_t count)
{
    wn_box box = WN_EMPTY_BOX;
    for (size_t s = 0; s < count; s++) {
        wn_box_add(&box, samples[s].centre, samples[s].centre);
    }
    return wn_longest_axis(&box);
}

static void divide(void *subtrees, uint32_t which)
{
    const subtree node = ((const subtree *)subtrees)[which];
    const tree *t = node.tree;
    if (node.end - node.first < 2) {
        return;
    }
    sample *samples = &t->samples[(size_t)node.first * SAMPLES_PER_PIECE];
    const size_t count = (size_t)(node.end - node.first) * SAMPLES_PER_PIECE;
    const int axis = longest_axis(samples, count);
    for (size_t s = 0; s < count; s++) {
        samples[s].key.along = samples[s].centre[axis];
    }
    qsort(samples, count, sizeof *samples, compare_samples);

    const uint32_t middle = (node.first + node.end) / 2;
    t->cuts[middle] = (cut){t->samples[(size_t)middle * SAMPLES_PER_PIECE].key, axis};
    subtree halves[2] = {{t, node.first, middle}, {t, middle, node.end}};
    wn_for_each(t->crew, 2, divide, halves);
}

static uint32_t descend(const void *context, uint32_t triangle)
{
    const tree *t = context;
    float centre[3];
    find_centre(t, triangle, centre);
    uint32_t first = 0;
    for (uint32_t end = t->piece_count; end - first > 1;) {
        const uint32_t middle = (first + end) / 2;
        const cut *c = &t->cuts[middle];
        if (is_before((key){centre[c->axis], triangle}, c->first_beyond)) {
            end = middle;
        } else {
            first = middle;
        }
    }
    return first;
}

wn_groups wn_cut_pieces(wn_arena *arena, const wn_vertex *vertices, wn_triangles triangles,
                        uint32_t size, uint32_t turn)
{
    static const float SLANTS[WN_MAX_LODS] = {0, 0.3F, -0.3F, 0.6F, -0.6F, 0.15F, -0.45F, 0.45F};
    wn_arena scratch = {.crew = arena->crew};
    tree t = {.crew = arena->crew,
              .vertices = vertices,
              .triangles = triangles,
              .slant = SLANTS[turn % WN_MAX_LODS],
              .piece_count = wn_divide_up(triangles.count, size)};
    if (t.piece_count > 1) {
        const uint32_t sample_count = t.piece_count * SAMPLES_PER_PIECE;
        t.samples = wn_take(&scratch, sample_count, sizeof *t.samples);
        t.cuts = wn_take(&scratch, t.piece_count, sizeof *t.cuts);
        wn_for_ranges(t.crew, sample_count, WN_GRAIN / 16, take_samples, &t);
        wn_for_each(t.crew, 1, divide, &(subtree){&t, 0, t.piece_count});
    }
    const wn_groups pieces = wn_group_triangles(arena, triangles, t.piece_count, descend, &t);
    wn_release(&scratch);
    return pieces;
}

/* Returns how many distinct values there are, or 0 after a failure. */
static uint32_t number_by_first_use(wn_crew *crew, const uint32_t *values, uint32_t count,
                                    uint32_t *numbers)
{
    int bits = 1;
    while (1U << bits <= count + count / 4) {
        bits++;
    }
    wn_arena scratch = {.crew = crew};
    uint32_t *first_uses = wn_take_unset(&scratch, 1U << bits);
    uint32_t distinct = 0;
    for (uint32_t i = 0; first_uses && i < count; i++) {
        uint32_t slot = values[i] * 0x9E3779B1U >> (32 - bits);
        while (first_uses[slot] != WN_UNSET && values[first_uses[slot]] != values[i]) {
            slot = (slot + 1) & ((1U << bits) - 1);
        }
        if (first_uses[slot] == WN_UNSET) {
            first_uses[slot] = i;
            numbers[i] = distinct++;
        }
        numbers[i] = numbers[first_uses[slot]];
    }
    wn_release(&scratch);
    return distinct;
}

bool wn_isolate_vertices(wn_arena *arena, const wn_vertex *vertices, const uint32_t *indices,
                         uint32_t count, wn_piece *out)
{
    wn_piece piece = {.index_count = count};
    piece.indices = wn_take(arena, piece.index_count, sizeof *piece.indices);
    if (!piece.indices) {
        return false;
    }
    piece.vertex_count = number_by_first_use(arena->crew, indices, count, piece.indices);
    piece.vertices = wn_take(arena, piece.vertex_count, sizeof *piece.vertices);
    piece.positions = wn_take(arena, piece.vertex_count, sizeof *piece.positions);
    if (!piece.vertices || !piece.positions) {
        return false;
    }
    for (uint32_t i = 0, next = 0; i < piece.index_count; i++) {
        if (piece.indices[i] == next) {
            const uint32_t vertex = indices[i];
            piece.vertices[next] = vertex;
            memcpy(piece.positions[next++], vertices[vertex].position, sizeof *piece.positions);
        }
    }
    *out = piece;
    return true;
}

bool wn_has_crowded_vertex(wn_arena *scratch, const wn_piece *piece, uint32_t most_uses)
{
    uint32_t *uses = wn_take_zeroed(scratch, piece->vertex_count, sizeof *uses);
    for (uint32_t i = 0; uses && i < piece->index_count; i++) {
        if (++uses[piece->indices[i]] > most_uses) {
            return true;
        }
    }
    return false;
}
