/* Clips ears: convex corners whose triangle holds no other corner. Only one that is not convex can
 * be in the way, and a k-d tree finds those. Clipping changes nothing but for the two neighbours,
 * so only they are tried again. The shortest cuts come first, since a long sliver passes near many
 * corners and is slow to test. */
#include "import/polygons.h"

#include <math.h>
#include <stdlib.h>

typedef struct polygon_corner {
    double at[2]; /* In a plane where the polygon runs anticlockwise. */
    uint32_t vertex;
    uint32_t previous, next;
    uint32_t ticket; /* Of its latest trial. */
    uint32_t leaf;
} corner;

/* Node n has the halves 2n and 2n + 1. Its box is around its corners that may be in the way. */
typedef struct polygon_node {
    double min[2], max[2];
} node;

typedef struct polygon_trial {
    double cut; /* Its squared length. */
    uint32_t ticket, corner;
} trial;

enum { ROOT = 1 };

/* A polygon that touches itself may need a second round. The last clips every corner, ear or not,
 * which ends one that crosses itself. */
enum { ROUNDS = 4 };

static const node EMPTY = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

typedef struct polygon {
    corner *corners;
    node *tree;   /* NULL if it is convex. */
    trial *queue; /* A heap. */
    uint32_t queued, tickets;
    uint32_t left;  /* Corners. */
    uint32_t start; /* One of them. */
    uint32_t *out;
} polygon;

/* Positive if the way through the three turns left. */
static double turn(const double a[2], const double b[2], const double c[2])
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool is_convex(const polygon *p, const corner *c)
{
    return turn(p->corners[c->previous].at, c->at, p->corners[c->next].at) > 0;
}

/* The reader refuses one that is not finite, but only later. */
static double coordinate(const float *positions, uint32_t vertex, int axis)
{
    const float value = positions[3 * (size_t)vertex + (size_t)(axis % 3)];
    return isfinite(value) ? value : 0;
}

/* Looks along the axis from which the polygon is largest. */
static void flatten(polygon *p, const float *positions, const uint32_t *indices)
{
    const uint32_t count = p->left;
    double areas[3] = {0};
    int along = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
            areas[axis] += (coordinate(positions, indices[before], axis + 1) -
                            coordinate(positions, indices[i], axis + 1)) *
                           (coordinate(positions, indices[before], axis + 2) +
                            coordinate(positions, indices[i], axis + 2));
        }
        along = fabs(areas[axis]) > fabs(areas[along]) ? axis : along;
    }
    const double mirror = areas[along] < 0 ? -1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        p->corners[i] = (corner){.at = {coordinate(positions, indices[i], along + 1) * mirror,
                                        coordinate(positions, indices[i], along + 2)},
                                 .vertex = indices[i],
                                 .previous = (i > 0 ? i : count) - 1,
                                 .next = i + 1 < count ? i + 1 : 0};
    }
}

static node box_of(const corner *c)
{
    return (node){{c->at[0], c->at[1]}, {c->at[0], c->at[1]}};
}

static node join(node a, node b)
{
    for (int axis = 0; axis < 2; axis++) {
        a.min[axis] = b.min[axis] < a.min[axis] ? b.min[axis] : a.min[axis];
        a.max[axis] = b.max[axis] > a.max[axis] ? b.max[axis] : a.max[axis];
    }
    return a;
}

typedef struct sortee {
    float key;
    uint32_t corner;
} sortee;

static int by_key(const void *left, const void *right)
{
    const sortee *a = left;
    const sortee *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->corner < b->corner ? -1 : 1);
}

// NOLINTNEXTLINE(misc-no-recursion): it halves.
static node fill_tree(polygon *p, uint32_t number, sortee *members, uint32_t count)
{
    if (count == 1) {
        corner *c = &p->corners[members->corner];
        c->leaf = number;
        return p->tree[number] = is_convex(p, c) ? EMPTY : box_of(c);
    }
    node all = EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        all = join(all, box_of(&p->corners[members[i].corner]));
    }
    const int axis = all.max[1] - all.min[1] > all.max[0] - all.min[0];
    for (uint32_t i = 0; i < count; i++) {
        members[i].key = (float)p->corners[members[i].corner].at[axis];
    }
    qsort(members, count, sizeof *members, by_key);
    const uint32_t half = count / 2;
    return p->tree[number] = join(fill_tree(p, 2 * number, members, half),
                                  fill_tree(p, 2 * number + 1, members + half, count - half));
}

static void plant_tree(builder *b, polygon_cutter *cutter, polygon *p)
{
    cutter->tree =
        builder_reserve(b, cutter->tree, &cutter->tree_capacity, 4 * (size_t)p->left, sizeof(node));
    sortee *members = builder_allocate(b, p->left, sizeof *members);
    if (members) {
        for (uint32_t i = 0; i < p->left; i++) {
            members[i].corner = i;
        }
        p->tree = cutter->tree;
        fill_tree(p, ROOT, members, p->left);
    }
    free(members);
}

static void set_in_the_way(polygon *p, const corner *c, bool in_the_way)
{
    if (!p->tree || in_the_way == (p->tree[c->leaf].min[0] != INFINITY)) {
        return;
    }
    p->tree[c->leaf] = in_the_way ? box_of(c) : EMPTY;
    for (size_t n = c->leaf / 2; n >= ROOT; n /= 2) {
        p->tree[n] = join(p->tree[2 * n], p->tree[2 * n + 1]);
    }
}

static bool same_place(const double a[2], const double b[2])
{
    return a[0] == b[0] && a[1] == b[1];
}

/* Corners where the triangle has its own do not count, as a cut that leads to a hole makes such. */
// NOLINTNEXTLINE(misc-no-recursion): it halves.
static bool holds_any(const node *tree, size_t number, const double *triangle[3],
                      const node *around)
{
    const node *n = &tree[number];
    if (n->min[0] > around->max[0] || n->min[1] > around->max[1] || n->max[0] < around->min[0] ||
        n->max[1] < around->min[1]) {
        return false;
    }
    const bool is_point = same_place(n->min, n->max);
    for (int i = 0; i < 3; i++) {
        const double *from = triangle[i];
        const double *to = triangle[(i + 1) % 3];
        const double leftmost[2] = {to[1] < from[1] ? n->max[0] : n->min[0],
                                    to[0] > from[0] ? n->max[1] : n->min[1]};
        if (turn(from, to, leftmost) < 0 || (is_point && same_place(n->min, from))) {
            return false;
        }
    }
    return is_point || holds_any(tree, 2 * number, triangle, around) ||
           holds_any(tree, 2 * number + 1, triangle, around);
}

static bool is_ear(const polygon *p, const corner *c)
{
    const corner *before = &p->corners[c->previous];
    const corner *after = &p->corners[c->next];
    const double *t[3] = {before->at, c->at, after->at};
    const double bend = turn(t[0], t[1], t[2]);
    if (bend == 0) { /* A repeated corner, or a spike, goes at no loss. */
        return (t[1][0] - t[0][0]) * (t[2][0] - t[1][0]) +
                   (t[1][1] - t[0][1]) * (t[2][1] - t[1][1]) <=
               0;
    }
    const node around = join(box_of(c), join(box_of(before), box_of(after)));
    return bend > 0 && !(p->tree && holds_any(p->tree, ROOT, t, &around));
}

static bool precedes(trial a, trial b)
{
    return a.cut != b.cut ? a.cut < b.cut : a.ticket < b.ticket;
}

/* A quad goes by order alone, so that a convex one is cut from its first corner to its third, as
 * modellers show it. */
static void enqueue(polygon *p, uint32_t number)
{
    corner *c = &p->corners[number];
    const double *from = p->corners[c->previous].at;
    const double *to = p->corners[c->next].at;
    const double cut[2] = {to[0] - from[0], to[1] - from[1]};
    c->ticket = ++p->tickets;
    const trial t = {p->left > 4 ? cut[0] * cut[0] + cut[1] * cut[1] : 0, c->ticket, number};
    uint32_t at = p->queued++;
    for (; at > 0 && precedes(t, p->queue[(at - 1) / 2]); at = (at - 1) / 2) {
        p->queue[at] = p->queue[(at - 1) / 2];
    }
    p->queue[at] = t;
}

static trial dequeue(polygon *p)
{
    const trial first = p->queue[0];
    const trial last = p->queue[--p->queued];
    uint32_t at = 0;
    for (uint32_t child = 1; child < p->queued; at = child, child = 2 * at + 1) {
        child += child + 1 < p->queued && precedes(p->queue[child + 1], p->queue[child]);
        if (precedes(last, p->queue[child])) {
            break;
        }
        p->queue[at] = p->queue[child];
    }
    p->queue[at] = last;
    return first;
}

static void add_triangle(polygon *p, const corner *first)
{
    for (int i = 0; i < 3; i++, first = &p->corners[first->next]) {
        *p->out++ = first->vertex;
    }
}

static void clip(polygon *p, const corner *c)
{
    corner *before = &p->corners[c->previous];
    corner *after = &p->corners[c->next];
    add_triangle(p, before);
    before->next = c->next;
    after->previous = p->start = c->previous;
    p->left--;
    set_in_the_way(p, c, false);
    set_in_the_way(p, before, !is_convex(p, before));
    set_in_the_way(p, after, !is_convex(p, after));
    enqueue(p, c->previous);
    enqueue(p, c->next);
}

static void clip_ears(polygon *p, bool by_force)
{
    p->queued = 0;
    for (uint32_t number = p->start; p->queued < p->left;) {
        enqueue(p, number = p->corners[number].next);
    }
    while (p->queued > 0 && p->left > 3) {
        const trial t = dequeue(p);
        const corner *c = &p->corners[t.corner];
        if (c->ticket == t.ticket && (by_force || is_ear(p, c))) {
            clip(p, c);
        }
    }
}

void builder_add_polygon(builder *b, polygon_cutter *cutter, const float *positions,
                         const uint32_t *indices, uint32_t count)
{
    if (count > MODEL_MAX_CORNERS) {
        BUILDER_FAIL(b, "a polygon has %u corners, more than the limit of %u", count,
                     MODEL_MAX_CORNERS);
    }
    cutter->corners =
        builder_reserve(b, cutter->corners, &cutter->corner_capacity, count, sizeof(corner));
    cutter->queue = builder_reserve(b, cutter->queue, &cutter->queue_capacity, 2 * (size_t)count,
                                    sizeof(trial));
    polygon p = {.corners = cutter->corners,
                 .queue = cutter->queue,
                 .left = count,
                 .out = builder_add_indices(b, 3 * (uint64_t)(count - 2))};
    if (!p.out) {
        return;
    }
    flatten(&p, positions, indices);
    for (uint32_t i = 0; i < count && !p.tree && !b->failed; i++) {
        if (!is_convex(&p, &p.corners[i])) {
            plant_tree(b, cutter, &p);
        }
    }
    for (int round = 1; p.left > 3; round++) {
        clip_ears(&p, round == ROUNDS);
    }
    add_triangle(&p, &p.corners[p.start]);
}

void polygon_cutter_free(polygon_cutter *cutter)
{
    free(cutter->corners);
    free(cutter->tree);
    free(cutter->queue);
}
