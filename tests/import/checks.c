#include "checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

model load(const char *input)
{
    model m;
    failure why;
    if (!model_load(input, &m, &why)) {
        fail_msg("%s", why.message);
    }
    assert_sound(&m);
    return m;
}

void assert_refused(const char *input, const char *cause)
{
    model m;
    failure why;
    if (model_load(input, &m, &why)) {
        fail_msg("%s was loaded, but should be refused with \"%s\"", input, cause);
    }
    if (!strstr(why.message, cause)) {
        fail_msg("\"%s\" does not say \"%s\"", why.message, cause);
    }
    assert_null(strchr(why.message, '\n'));
    assert_memory_equal(&m, &(model){0}, sizeof m);
}

void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_msg("%.10g is not within %g of %.10g", actual, tolerance, expected);
    }
}

void assert_floats(const float *actual, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_near(actual[i], expected[i], 1e-5);
    }
}

uint32_t triangles_of(const model *m, model_lod lod)
{
    uint32_t count = 0;
    for (uint32_t p = 0; p < lod.part_count; p++) {
        count += m->parts[lod.first_part + p].index_count / 3;
    }
    return count;
}

const model_vertex *corner_of(const model *m, model_part part, uint32_t corner)
{
    uint64_t vertex = (uint64_t)part.base_vertex + m->indices[part.first_index + corner];
    assert_true(vertex < m->vertex_count);
    return &m->vertices[vertex];
}

static void assert_part_sound(const model *m, const model_mesh *mesh, model_part part)
{
    assert_true(part.material < m->material_count);
    assert_true(part.index_count > 0 && part.index_count % 3 == 0);
    assert_true((uint64_t)part.first_index + part.index_count <= m->index_count);
    for (uint32_t corner = 0; corner < part.index_count; corner++) {
        const model_vertex *v = corner_of(m, part, corner);
        double distance_squared = 0;
        double normal_squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double low = mesh->bounds.min[axis];
            double high = mesh->bounds.max[axis];
            double offset = v->position[axis] - (low + high) / 2;
            assert_true(low <= v->position[axis] && v->position[axis] <= high);
            distance_squared += offset * offset;
            normal_squared += v->normal[axis] * v->normal[axis];
        }
        assert_true(sqrt(distance_squared) <= mesh->radius);
        assert_true(normal_squared == 0 || fabs(normal_squared - 1) < 1e-4);
    }
}

void assert_sound(const model *m)
{
    for (uint32_t i = 0; i < m->mesh_count; i++) {
        const model_mesh *mesh = &m->meshes[i];
        assert_in_range(mesh->lod_count, 1, WN_MAX_LODS);
        assert_true(mesh->lods[0].error == 0);
        for (uint32_t level = 0; level < mesh->lod_count; level++) {
            model_lod lod = mesh->lods[level];
            assert_true(level == 0 || lod.error >= mesh->lods[level - 1].error);
            assert_true(lod.first_part + lod.part_count <= m->part_count);
            for (uint32_t p = 0; p < lod.part_count; p++) {
                assert_part_sound(m, mesh, m->parts[lod.first_part + p]);
            }
        }
    }
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_instance *instance = &m->instances[i];
        assert_true(instance->mesh < m->mesh_count);
        assert_true(instance->node < m->node_count || instance->node == MODEL_UNNAMED);
        for (int element = 0; element < 12; element++) {
            assert_true(isfinite(instance->transform.rows[element / 4][element % 4]));
        }
    }
}

typedef struct edge {
    float ends[6];
} edge;

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left;
    const edge *b = right;
    int i = 0;
    while (i < 5 && a->ends[i] == b->ends[i]) {
        i++;
    }
    return (a->ends[i] > b->ends[i]) - (a->ends[i] < b->ends[i]);
}

void assert_closed(const model *m, model_lod lod, bool manifold)
{
    size_t capacity = 3 * (size_t)triangles_of(m, lod);
    edge *forward = test_calloc(capacity, sizeof *forward);
    edge *backward = test_calloc(capacity, sizeof *backward);
    size_t count = 0;
    for (uint32_t p = 0; p < lod.part_count; p++) {
        model_part part = m->parts[lod.first_part + p];
        for (uint32_t c = 0; c < part.index_count; c++, count++) {
            const float *a = corner_of(m, part, c)->position;
            const float *b = corner_of(m, part, c % 3 == 2 ? c - 2 : c + 1)->position;
            forward[count] = (edge){{a[0], a[1], a[2], b[0], b[1], b[2]}};
            backward[count] = (edge){{b[0], b[1], b[2], a[0], a[1], a[2]}};
        }
    }
    qsort(forward, count, sizeof *forward, compare_edges);
    qsort(backward, count, sizeof *backward, compare_edges);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(compare_edges(&forward[i], &backward[i]), 0);
        assert_false(manifold && i > 0 && compare_edges(&forward[i], &forward[i - 1]) == 0);
    }
    test_free(forward);
    test_free(backward);
}
