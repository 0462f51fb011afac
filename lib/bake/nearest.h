/* A tree of boxes over a piece's triangles, to find the one that best stands in for a position. */
#ifndef WINNOW_BAKE_NEAREST_H
#define WINNOW_BAKE_NEAREST_H

#include "bake/pieces.h"
#include "bake/vectors.h"

#define WN_TREE_ROOT 1U

/* Siblings are 2n and 2n + 1. */
typedef struct wn_tree_node {
    wn_box box;
    uint32_t parent;
    uint32_t first; /* A leaf's first entry, or else the first child. */
    uint32_t count; /* Of a leaf's entries, or else 0. */
} wn_tree_node;

typedef struct wn_tree_entry {
    float centre[3]; /* Not to scale. */
    uint32_t triangle;
} wn_tree_entry;

typedef struct wn_box_tree {
    wn_piece piece;
    wn_tree_entry *entries; /* Neighbours here are mostly neighbours in space. */
    wn_tree_node *nodes;
    uint32_t entry_count, node_count;
} wn_box_tree;

/* Leaves out triangles without area, which draw nothing. False if none is left, or on a failure. */
bool wn_build_box_tree(wn_arena *arena, const wn_piece *piece, wn_box_tree *out);

/* Costs are squared distances. A triangle's is at least that of its nearest point, and need not be
 * exact where it is no less than `best`. */
typedef struct wn_search {
    double (*cost)(const struct wn_search *search, wn_triangle triangle);
    wn_vector position;
    double good_enough;

    /* What was found, and where the next search starts. At first, entry 0 and WN_TREE_ROOT. */
    double best;
    uint32_t entry, node;
} wn_search;

/* Finds the cheapest triangle, or any that is good enough. It gives up in a heap of overlapping
 * ones, which leaves `best` too high but never too low. */
void wn_search_tree(const wn_box_tree *tree, wn_search *search);

#endif
