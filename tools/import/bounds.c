/* Exact bounds, from only those vertices that could move a face outwards. Where many instances
 * stand on one floor, each of them could, so a part gets a tree of boxes that leads to the few
 * triangles that matter. It follows their order, which is seldom far from that of space. */
#include "import/model.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Node n of a tree has the halves 2n and 2n + 1, unless it has this few corners. */
enum { LEAF_CORNERS = 96, ROOT = 1 };

typedef struct corners {
    const model_vertex *vertices;
    const uint32_t *indices;
    uint32_t count;
} corners;

typedef struct extent {
    double min[3], max[3];
} extent;

static corners corners_of(const model *m, uint32_t part)
{
    const model_part *p = &m->parts[part];
    return (corners){m->vertices + p->base_vertex, m->indices + p->first_index, p->index_count};
}

static corners half_of(corners c, uint32_t half)
{
    const uint32_t middle = c.count / 2;
    return (corners){c.vertices, c.indices + (half ? middle : 0), half ? c.count - middle : middle};
}

static inline void widen(wn_box *box, int axis, float low, float high)
{
    box->min[axis] = low < box->min[axis] ? low : box->min[axis];
    box->max[axis] = high > box->max[axis] ? high : box->max[axis];
}

static wn_box box_around(corners c)
{
    wn_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < c.count; i++) {
        const float *at = c.vertices[c.indices[i]].position;
        widen(&box, 0, at[0], at[0]);
        widen(&box, 1, at[1], at[1]);
        widen(&box, 2, at[2], at[2]);
    }
    return box;
}

wn_box model_join_boxes(wn_box a, wn_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        widen(&a, axis, b.min[axis], b.max[axis]);
    }
    return a;
}

wn_box model_lod_bounds(const model *m, const model_lod *lod)
{
    wn_box box = box_around((corners){0});
    for (uint32_t p = 0; p < lod->part_count; p++) {
        box = model_join_boxes(box, box_around(corners_of(m, lod->first_part + p)));
    }
    return box.min[0] <= box.max[0] ? box : (wn_box){0};
}

// NOLINTNEXTLINE(misc-no-recursion): it halves.
static wn_box fill_tree(wn_box *tree, size_t node, corners c)
{
    tree[node] = c.count <= LEAF_CORNERS
                     ? box_around(c)
                     : model_join_boxes(fill_tree(tree, 2 * node, half_of(c, 0)),
                                        fill_tree(tree, 2 * node + 1, half_of(c, 1)));
    return tree[node];
}

/* NULL for a single leaf, or without the memory. */
static wn_box *make_tree(corners c)
{
    const size_t most_nodes = 4 * ((size_t)c.count / LEAF_CORNERS + 1);
    wn_box *tree = c.count > LEAF_CORNERS ? malloc(most_nodes * sizeof *tree) : NULL;
    if (tree) {
        fill_tree(tree, ROOT, c);
    }
    return tree;
}

/* Whether both a box and a sphere about its centre reach outside along some world axis. */
static bool may_exceed(const extent *e, const wn_box *box, float radius, const wn_transform *t)
{
    double middle[3];
    double half[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = ((double)box->max[axis] + box->min[axis]) / 2;
        half[axis] = ((double)box->max[axis] - box->min[axis]) / 2;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double r[3] = {t->rows[axis][0], t->rows[axis][1], t->rows[axis][2]};
        const double centre =
            r[0] * middle[0] + r[1] * middle[1] + r[2] * middle[2] + t->rows[axis][3];
        const double below = centre - e->min[axis];
        const double above = e->max[axis] - centre;
        const double slack = below < above ? below : above;
        if (fabs(r[0]) * half[0] + fabs(r[1]) * half[1] + fabs(r[2]) * half[2] > slack &&
            radius * sqrt(r[0] * r[0] + r[1] * r[1] + r[2] * r[2]) >= slack) {
            return true;
        }
    }
    return false;
}

static inline void grow_by_point(extent *e, const float v[3], const wn_transform *t)
{
    for (int axis = 0; axis < 3; axis++) {
        const float *r = t->rows[axis];
        const double x = (double)r[0] * v[0] + (double)r[1] * v[1] + (double)r[2] * v[2] + r[3];
        e->min[axis] = x < e->min[axis] ? x : e->min[axis];
        e->max[axis] = x > e->max[axis] ? x : e->max[axis];
    }
}

// NOLINTNEXTLINE(misc-no-recursion): it halves.
static void grow(extent *e, const wn_box *tree, size_t node, corners c, const wn_transform *t)
{
    if (tree && !may_exceed(e, &tree[node], FLT_MAX, t)) {
        return;
    }
    if (tree && c.count > LEAF_CORNERS) {
        grow(e, tree, 2 * node, half_of(c, 0), t);
        grow(e, tree, 2 * node + 1, half_of(c, 1), t);
        return;
    }
    for (uint32_t i = 0; i < c.count; i++) {
        grow_by_point(e, c.vertices[c.indices[i]].position, t);
    }
}

/* `trees` has one for each part, made on demand. It may be NULL. */
static void grow_by_instance(extent *e, const model *m, const model_instance *instance,
                             wn_box **trees)
{
    const model_mesh *mesh = &m->meshes[instance->mesh];
    if (!may_exceed(e, &mesh->bounds, mesh->radius, &instance->transform)) {
        return;
    }
    const model_lod *finest = mesh->lods;
    for (uint32_t p = finest->first_part; p < finest->first_part + finest->part_count; p++) {
        if (trees && !trees[p]) {
            trees[p] = make_tree(corners_of(m, p));
        }
        grow(e, trees ? trees[p] : NULL, ROOT, corners_of(m, p), &instance->transform);
    }
}

void model_world_bounds(const model *m, double min[3], double max[3])
{
    extent e = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    /* One corner of each first, or every instance of a long row would be the outermost so far. */
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_lod *finest = m->meshes[m->instances[i].mesh].lods;
        if (finest->part_count > 0) {
            const corners c = corners_of(m, finest->first_part);
            grow_by_point(&e, c.vertices[c.indices[0]].position, &m->instances[i].transform);
        }
    }
    wn_box **trees = calloc(m->part_count, sizeof(wn_box *));
    for (uint32_t i = 0; i < m->instance_count; i++) {
        grow_by_instance(&e, m, &m->instances[i], trees);
    }
    for (uint32_t p = 0; trees && p < m->part_count; p++) {
        free(trees[p]);
    }
    free((void *)trees);
    memcpy(min, e.min, sizeof e.min);
    memcpy(max, e.max, sizeof e.max);
}
