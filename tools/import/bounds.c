#include "import/model.h"

#include <math.h>

/* Whether both the mesh's box and its sphere reach outside [min, max] along one world axis. */
static bool may_exceed(const model_mesh *mesh, const float row[4], double min, double max)
{
    double centre = row[3];
    double box_reach = 0;
    double scale_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = mesh->bounds.min[axis];
        double high = mesh->bounds.max[axis];
        centre += row[axis] * (low + high) / 2;
        box_reach += fabs(row[axis] * (high - low) / 2);
        scale_squared += (double)row[axis] * row[axis];
    }
    double slack = centre - min < max - centre ? centre - min : max - centre;
    return box_reach > slack && mesh->radius * sqrt(scale_squared) > slack;
}

static void grow_by_part(const model *m, model_part part, const float row[4], double *min,
                         double *max)
{
    for (uint32_t i = 0; i < part.index_count; i++) {
        const float *v = m->vertices[part.base_vertex + m->indices[part.first_index + i]].position;
        double x = (double)row[0] * v[0] + (double)row[1] * v[1] + (double)row[2] * v[2] + row[3];
        *min = x < *min ? x : *min;
        *max = x > *max ? x : *max;
    }
}

static void grow_interval(const model *m, const model_lod *lod, const float row[4], double *min,
                          double *max)
{
    for (uint32_t p = 0; p < lod->part_count; p++) {
        grow_by_part(m, m->parts[lod->first_part + p], row, min, max);
    }
}

/* Exact, yet it reads the vertices of only those few instances that could move a face outwards. */
void model_world_bounds(const model *m, double min[3], double max[3])
{
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = INFINITY;
        max[axis] = -INFINITY;
    }
    /* One triangle of each first, or every instance of a long row would be the outermost so far. */
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_lod *finest = &m->meshes[m->instances[i].mesh].lods[0];
        for (int axis = 0; axis < 3 && finest->part_count > 0; axis++) {
            model_part triangle = m->parts[finest->first_part];
            triangle.index_count = 3;
            grow_by_part(m, triangle, m->instances[i].transform.rows[axis], &min[axis], &max[axis]);
        }
    }
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_mesh *mesh = &m->meshes[m->instances[i].mesh];
        for (int axis = 0; axis < 3; axis++) {
            const float *row = m->instances[i].transform.rows[axis];
            if (may_exceed(mesh, row, min[axis], max[axis])) {
                grow_interval(m, &mesh->lods[0], row, &min[axis], &max[axis]);
            }
        }
    }
}

wn_box model_lod_bounds(const model *m, const model_lod *lod)
{
    wn_box box = {0};
    for (int axis = 0; axis < 3; axis++) {
        float row[4] = {0};
        row[axis] = 1;
        double min = INFINITY;
        double max = -INFINITY;
        grow_interval(m, lod, row, &min, &max);
        if (min <= max) {
            box.min[axis] = (float)min;
            box.max[axis] = (float)max;
        }
    }
    return box;
}
