/* A search starts where the last one ended and climbs, so a run of nearby positions seldom sees
 * more of the tree than a leaf and its neighbours. */
#include "bake/nearest.h"

enum { LEAF_TRIANGLES = 4, MOST_COSTS = 2048 };

/* Below this depth nodes are halved by count, so that no tree is twice as deep. */
enum { SPATIAL_DEPTH = 32 };

/* Parts the entries at the middle of their longest axis, and returns how many come first. */
static uint32_t part_entries(wn_tree_entry *entries, uint32_t count)
{
    wn_box box = WN_EMPTY_BOX;
    for (uint32_t e = 0; e < count; e++) {
        wn_box_add(&box, entries[e].centre, entries[e].centre);
    }
    const int axis = wn_longest_axis(&box);
    const float middle = (box.min[axis] + box.max[axis]) / 2;
    uint32_t below = 0;
    for (uint32_t e = 0; e < count; e++) {
        const wn_tree_entry entry = entries[e];
        const bool is_below = entries[e].centre[axis] < middle;
        entries[e] = entries[below];
        entries[below] = entry;
        below += is_below;
    }
    return below;
}

// NOLINTNEXTLINE(misc-no-recursion): see SPATIAL_DEPTH.
static void grow(wn_box_tree *tree, uint32_t number, uint32_t depth)
{
    wn_tree_node *node = &tree->nodes[number];
    wn_tree_entry *entries = &tree->entries[node->first];
    wn_box box = WN_EMPTY_BOX;
    if (node->count <= LEAF_TRIANGLES) {
        const wn_triangle *triangles = wn_piece_triangles(&tree->piece).at;
        for (uint32_t e = 0; e < node->count; e++) {
            for (int c = 0; c < 3; c++) {
                const float *at = tree->piece.positions[triangles[entries[e].triangle].corners[c]];
                wn_box_add(&box, at, at);
            }
        }
        node->box = box;
        return;
    }
    uint32_t below = depth < SPATIAL_DEPTH ? part_entries(entries, node->count) : 0;
    below = below > 0 ? below : node->count / 2;

    const uint32_t left = tree->node_count;
    tree->node_count += 2;
    tree->nodes[left] = (wn_tree_node){.parent = number, .first = node->first, .count = below};
    tree->nodes[left + 1] = (wn_tree_node){
        .parent = number, .first = node->first + below, .count = node->count - below};
    for (uint32_t child = left; child < left + 2; child++) {
        grow(tree, child, depth + 1);
        wn_box_add(&box, tree->nodes[child].box.min, tree->nodes[child].box.max);
    }
    *node = (wn_tree_node){box, node->parent, .first = left};
}

bool wn_build_box_tree(wn_arena *arena, const wn_piece *piece, wn_box_tree *out)
{
    const wn_triangles triangles = wn_piece_triangles(piece);
    *out = (wn_box_tree){.piece = *piece, .node_count = WN_TREE_ROOT + 1};
    out->entries = wn_take(arena, triangles.count, sizeof *out->entries);
    out->nodes = wn_take(arena, triangles.count, 2 * sizeof *out->nodes);
    if (!out->entries || !out->nodes) {
        return false;
    }
    for (uint32_t t = 0; t < triangles.count; t++) {
        const float *a = piece->positions[triangles.at[t].corners[0]];
        const float *b = piece->positions[triangles.at[t].corners[1]];
        const float *c = piece->positions[triangles.at[t].corners[2]];
        const wn_vector normal = wn_cross(wn_edge(a, b), wn_edge(a, c));
        if (wn_dot(normal, normal) > 0) {
            out->entries[out->entry_count++] =
                (wn_tree_entry){{a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]}, t};
        }
    }
    if (out->entry_count > 0) {
        out->nodes[WN_TREE_ROOT] = (wn_tree_node){.count = out->entry_count};
        grow(out, WN_TREE_ROOT, 0);
    }
    return out->entry_count > 0;
}

static double beyond(double at, double min, double max)
{
    const double above_min = WN_MAX(at, min);
    return at - WN_MIN(above_min, max);
}

/* Squared. */
static inline double gap_to(const wn_box *box, wn_vector p)
{
    const wn_vector gap = {beyond(p.x, box->min[0], box->max[0]),
                           beyond(p.y, box->min[1], box->max[1]),
                           beyond(p.z, box->min[2], box->max[2])};
    return wn_dot(gap, gap);
}

static double cost_of(const wn_box_tree *tree, const wn_search *search, uint32_t entry)
{
    return search->cost(search, wn_piece_triangles(&tree->piece).at[tree->entries[entry].triangle]);
}

/* These two return whether the search is over. */

static bool search_leaf(const wn_box_tree *tree, wn_search *search, uint32_t leaf, int *costs_left)
{
    const wn_tree_node *node = &tree->nodes[leaf];
    for (uint32_t e = node->first; e < node->first + node->count; e++) {
        const double cost = e == search->entry ? search->best : cost_of(tree, search, e);
        if (cost < search->best) {
            search->best = cost;
            search->entry = e;
            search->node = leaf;
        }
        if (search->best <= search->good_enough || --*costs_left == 0) {
            return true;
        }
    }
    return false;
}

static bool search_below(const wn_box_tree *tree, wn_search *search, uint32_t top, int *costs_left)
{
    struct visit {
        uint32_t node;
        double gap;
    } stack[2 * SPATIAL_DEPTH + 1];
    stack[0] = (struct visit){top, gap_to(&tree->nodes[top].box, search->position)};
    for (uint32_t depth = 1; depth > 0;) {
        const struct visit visit = stack[--depth];
        const wn_tree_node *node = &tree->nodes[visit.node];
        if (visit.gap >= search->best) {
            continue;
        }
        if (node->count == 0) {
            const double left = gap_to(&tree->nodes[node->first].box, search->position);
            const double right = gap_to(&tree->nodes[node->first + 1].box, search->position);
            const uint32_t nearer = node->first + (right < left);
            stack[depth++] = (struct visit){nearer ^ 1, WN_MAX(left, right)};
            stack[depth++] = (struct visit){nearer, WN_MIN(left, right)};
        } else if (search_leaf(tree, search, visit.node, costs_left)) {
            return true;
        }
    }
    return false;
}

void wn_search_tree(const wn_box_tree *tree, wn_search *search)
{
    search->best = INFINITY;
    search->best = cost_of(tree, search, search->entry);
    if (search->best <= search->good_enough) {
        return;
    }
    /* Only once it is among the right boxes is the search likely to end early. */
    uint32_t node = search->node;
    while (node != WN_TREE_ROOT &&
           gap_to(&tree->nodes[node].box, search->position) > search->good_enough) {
        node = tree->nodes[node].parent;
    }
    int costs_left = MOST_COSTS;
    bool over = search_below(tree, search, node, &costs_left);
    for (; !over && node != WN_TREE_ROOT; node = tree->nodes[node].parent) {
        over = search_below(tree, search, node ^ 1, &costs_left);
    }
}
