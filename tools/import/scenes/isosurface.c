/* Surface nets: a vertex in each grid cell that the surface crosses, and a quad across each edge of
 * the grid that it cuts. */
#include "import/scenes/isosurface.h"

#include <stdlib.h>

/* A grid point, and the cell of which it is the lowest corner. */
typedef struct cell {
    float distance;
    vec3s position, normal;
} cell;

typedef struct grid {
    cell *cells;
    size_t stride[3], count;
    vec3s origin;
    float cell_size;
} grid;

static vec3s grid_point(const grid *g, size_t index)
{
    vec3s point = g->origin;
    for (int axis = 2; axis >= 0; axis--) {
        size_t steps = index / g->stride[axis];
        point.raw[axis] += g->cell_size * (float)steps;
        index -= steps * g->stride[axis];
    }
    return point;
}

/* Far from the surface only the sign matters, and one sample settles it for a stretch of a row. */
static void sample(grid *g, distance_field *field)
{
    float distance = 0;
    float settled = 0;
    for (size_t index = 0; index < g->count; index++) {
        settled -= g->cell_size;
        if (settled < 2 * g->cell_size || index % g->stride[1] == 0) {
            distance = field(grid_point(g, index));
            settled = fabsf(distance) / 2;
        }
        g->cells[index].distance = distance;
    }
}

static bool is_cut(const grid *g, size_t index, int axis)
{
    return (g->cells[index].distance < 0) != (g->cells[index + g->stride[axis]].distance < 0);
}

/* The four cells around an edge, counter-clockwise seen from its far end. */
static void cells_around(const grid *g, size_t index, int axis, cell *around[4])
{
    size_t u = g->stride[(axis + 1) % 3];
    size_t v = g->stride[(axis + 2) % 3];
    around[0] = &g->cells[index - u - v];
    around[1] = &g->cells[index - v];
    around[2] = &g->cells[index];
    around[3] = &g->cells[index - u];
}

static vec3s gradient(distance_field *field, vec3s point, float step)
{
    vec3s slope;
    for (int axis = 0; axis < 3; axis++) {
        vec3s ahead = point;
        vec3s behind = point;
        ahead.raw[axis] += step;
        behind.raw[axis] -= step;
        slope.raw[axis] = field(ahead) - field(behind);
    }
    return glms_normalize(slope);
}

/* Puts a cell's vertex at the mean of the cuts on its twelve edges. */
static void place_vertex(grid *g, distance_field *field, size_t index)
{
    vec3s sum = xyz(0, 0, 0);
    float cuts = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (size_t edge = 0; edge < 4; edge++) {
            size_t start =
                index + edge % 2 * g->stride[(axis + 1) % 3] + edge / 2 * g->stride[(axis + 2) % 3];
            if (is_cut(g, start, axis)) {
                float here = g->cells[start].distance;
                float there = g->cells[start + g->stride[axis]].distance;
                sum = glms_vec3_add(sum, grid_point(g, start));
                sum.raw[axis] += g->cell_size * here / (here - there);
                cuts++;
            }
        }
    }
    if (cuts > 0) {
        g->cells[index].position = glms_vec3_divs(sum, cuts);
        g->cells[index].normal = gradient(field, g->cells[index].position, g->cell_size / 2);
    }
}

static void draw_quad(sketch *s, const grid *g, size_t index, int axis)
{
    cell *around[4];
    cells_around(g, index, axis, around);
    bool faces_along_axis = g->cells[index].distance < 0;
    for (int half = 1; half <= 2; half++) {
        const cell *a = around[0];
        const cell *b = around[faces_along_axis ? half : half + 1];
        const cell *c = around[faces_along_axis ? half + 1 : half];
        sketch_smooth_triangle(s, (vec3s[]){a->position, b->position, c->position},
                               (vec3s[]){a->normal, b->normal, c->normal});
    }
}

void sketch_isosurface(sketch *s, distance_field *field, vec3s min, vec3s max, float cell_size)
{
    /* The empty margin makes it safe to step to a neighbour without a test for each face. */
    grid g = {.origin = glms_vec3_subs(min, 2 * cell_size), .cell_size = cell_size, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        g.stride[axis] = g.count;
        g.count *= (size_t)((max.raw[axis] - min.raw[axis]) / cell_size) + 6;
    }
    g.cells = builder_allocate(s->out, g.count, sizeof *g.cells);
    if (!g.cells) {
        return;
    }
    sample(&g, field);

    /* A quad joins a cell to earlier ones only, whose vertices are in place by then. */
    size_t diagonal = g.stride[0] + g.stride[1] + g.stride[2];
    for (size_t index = diagonal; index + diagonal < g.count; index++) {
        place_vertex(&g, field, index);
        for (int axis = 0; axis < 3; axis++) {
            if (is_cut(&g, index, axis)) {
                draw_quad(s, &g, index, axis);
            }
        }
    }
    free(g.cells);
}
