/* The cloud, bent into the shapes that suit a tree and a sort least. */
#include "bench/case.h"
#include "cli/print.h"

#include <stdlib.h>

static void scale_instance(model_instance *instance, float factor)
{
    for (int i = 0; i < 9; i++) {
        instance->transform.rows[i / 3][i % 3] *= factor;
    }
}

bool make_all_visible(model *m)
{
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);
    m->cameras->position[2] = 3 * max[2];
    return true;
}

bool make_one_point(model *m)
{
    for (model_instance *i = m->instances; i < m->instances + m->instance_count; i++) {
        i->transform.rows[0][3] = i->transform.rows[1][3] = 0;
        i->transform.rows[2][3] = -100;
    }
    return true;
}

/* Each of the huge ones spans the cloud, and so does every node above it. */
bool make_a_few_huge(model *m)
{
    enum { HUGE_COUNT = 64 };
    for (uint32_t i = 0; i < m->instance_count; i++) {
        scale_instance(&m->instances[i], i < HUGE_COUNT ? 300 : 0.1F);
    }
    return true;
}

/* The cloud's meshes share their parts, so each first gets its own. */
bool make_a_batch_a_mesh(model *m)
{
    model_part *parts = calloc(m->mesh_count, sizeof(model_part[WN_MAX_LODS]));
    if (!parts) {
        return complain("out of memory");
    }
    m->part_count = 0;
    for (uint32_t i = 0; i < m->mesh_count; i++) {
        for (model_lod *lod = m->meshes[i].lods; lod < m->meshes[i].lods + m->meshes[i].lod_count;
             lod++) {
            parts[m->part_count] = m->parts[lod->first_part];
            parts[m->part_count].material = i;
            lod->first_part = m->part_count++;
        }
    }
    free(m->parts);
    m->parts = parts;
    return true;
}
