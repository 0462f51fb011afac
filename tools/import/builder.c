#include "import/builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

uint64_t builder_allowance(const builder *b)
{
    return MODEL_FREE_BYTES + MODEL_MAX_EXPANSION * b->bytes_read;
}

bool builder_claim(builder *b, uint64_t bytes)
{
    uint64_t limit = builder_allowance(b);
    b->bytes_claimed += bytes;
    if (b->bytes_read > 0 && b->bytes_claimed > limit) {
        BUILDER_FAIL(b,
                     "its counts claim %" PRIu64 " MiB, more than the limit of %" PRIu64
                     " MiB for %" PRIu64 " bytes of input",
                     b->bytes_claimed >> 20, limit >> 20, b->bytes_read);
    }
    return !b->failed;
}

void *builder_allocate(builder *b, size_t count, size_t size)
{
    void *memory = b->failed ? NULL : calloc(count ? count : 1, size);
    if (!memory) {
        BUILDER_FAIL(b, "out of memory");
    }
    return memory;
}

void *builder_reserve(builder *b, void *array, size_t *capacity, size_t count, size_t size)
{
    if (b->failed || (array && count <= *capacity)) {
        return array;
    }
    size_t roomy = *capacity + *capacity / 2 + 16;
    size_t wanted = count > roomy ? count : roomy;
    void *grown = wanted <= SIZE_MAX / size ? realloc(array, wanted * size) : NULL;
    if (!grown) {
        BUILDER_FAIL(b, "out of memory");
        return array;
    }
    *capacity = wanted;
    return grown;
}

typedef struct array_kind {
    const char *name;
    size_t element_size;
    uint32_t limit;
} array_kind;

static void *extend(builder *b, array_kind kind, void *array, size_t *capacity, uint32_t *count,
                    uint64_t more)
{
    uint64_t total = *count + more;
    if (total > kind.limit) {
        BUILDER_FAIL(b, "%" PRIu64 " %s are more than the limit of %u", total, kind.name,
                     kind.limit);
    }
    builder_claim(b, more * kind.element_size);
    array = builder_reserve(b, array, capacity, (size_t)total, kind.element_size);
    if (!b->failed) {
        *count = (uint32_t)total;
    }
    return array;
}

model_vertex *builder_add_vertices(builder *b, uint64_t count)
{
    model *m = b->model;
    array_kind kind = {"vertices", sizeof *m->vertices, MODEL_MAX_VERTICES};
    m->vertices = extend(b, kind, m->vertices, &b->capacity.vertices, &m->vertex_count, count);
    return b->failed ? NULL : &m->vertices[m->vertex_count - count];
}

uint32_t *builder_add_indices(builder *b, uint64_t count)
{
    model *m = b->model;
    array_kind kind = {"indices", sizeof *m->indices, MODEL_MAX_INDICES};
    m->indices = extend(b, kind, m->indices, &b->capacity.indices, &m->index_count, count);
    return b->failed ? NULL : &m->indices[m->index_count - count];
}

model_instance *builder_add_instances(builder *b, uint64_t count)
{
    model *m = b->model;
    array_kind kind = {"instances", sizeof *m->instances, WN_MAX_INSTANCES};
    m->instances = extend(b, kind, m->instances, &b->capacity.instances, &m->instance_count, count);
    return b->failed ? NULL : &m->instances[m->instance_count - count];
}

uint32_t builder_add_material(builder *b, model_material material)
{
    model *m = b->model;
    uint32_t index = m->material_count;
    array_kind kind = {"materials", sizeof material, WN_MAX_BATCHES};
    m->materials = extend(b, kind, m->materials, &b->capacity.materials, &m->material_count, 1);
    if (!b->failed) {
        m->materials[index] = material;
    }
    return index;
}

uint32_t builder_add_part(builder *b, model_part part)
{
    model *m = b->model;
    uint32_t index = m->part_count;
    array_kind kind = {"parts", sizeof part, WN_MAX_PARTS};
    m->parts = extend(b, kind, m->parts, &b->capacity.parts, &m->part_count, 1);
    if (!b->failed) {
        m->parts[index] = part;
    }
    return index;
}

static uint32_t append_mesh(builder *b, model_mesh mesh)
{
    model *m = b->model;
    uint32_t index = m->mesh_count;
    array_kind kind = {"meshes", sizeof mesh, WN_MAX_MESHES};
    m->meshes = extend(b, kind, m->meshes, &b->capacity.meshes, &m->mesh_count, 1);
    if (!b->failed) {
        m->meshes[index] = mesh;
    }
    return index;
}

/* Squared, from the centre of `box`. */
static double reach_of_part(const model *m, model_part part, const wn_box *box)
{
    double centre[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = ((double)box->min[axis] + box->max[axis]) / 2;
    }
    double reach = 0;
    for (uint32_t i = 0; i < part.index_count; i++) {
        const float *at = m->vertices[part.base_vertex + m->indices[part.first_index + i]].position;
        const double out[3] = {at[0] - centre[0], at[1] - centre[1], at[2] - centre[2]};
        const double squared = out[0] * out[0] + out[1] * out[1] + out[2] * out[2];
        reach = squared > reach ? squared : reach;
    }
    return reach;
}

static void bound_mesh(const model *m, model_mesh *mesh)
{
    const model_lod *end = mesh->lods + mesh->lod_count;
    mesh->bounds = model_lod_bounds(m, mesh->lods);
    for (const model_lod *lod = mesh->lods + 1; lod < end; lod++) {
        if (lod->part_count > 0) {
            mesh->bounds = model_join_boxes(mesh->bounds, model_lod_bounds(m, lod));
        }
    }
    double reach = 0;
    for (const model_lod *lod = mesh->lods; lod < end; lod++) {
        for (uint32_t p = 0; p < lod->part_count; p++) {
            reach = fmax(reach, reach_of_part(m, m->parts[lod->first_part + p], &mesh->bounds));
        }
    }
    mesh->radius = reach > 0 ? nextafterf((float)sqrt(reach), INFINITY) : 0;
}

uint32_t builder_add_mesh(builder *b, const model_lod *lods, uint32_t lod_count)
{
    model_mesh mesh = {.lod_count = lod_count};
    for (uint32_t level = 0; level < lod_count; level++) {
        mesh.lods[level] = lods[level];
    }
    if (!b->failed) {
        bound_mesh(b->model, &mesh);
    }
    return append_mesh(b, mesh);
}

/* Of a sphere about the centre of `box` that holds the sphere of `mesh`. */
static float radius_within(const wn_box *box, const model_mesh *mesh)
{
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double shift = ((double)box->min[axis] + box->max[axis] - mesh->bounds.min[axis] -
                        mesh->bounds.max[axis]) /
                       2;
        squared += shift * shift;
    }
    return nextafterf((float)(sqrt(squared) + mesh->radius), INFINITY);
}

void builder_add_level(builder *b, uint32_t mesh, uint32_t coarse, float error)
{
    const model_mesh *source = &b->model->meshes[coarse];
    model_mesh *before = &b->model->meshes[mesh];
    model_mesh after = *before;
    model_lod *level = &after.lods[after.lod_count++];
    *level = source->lods[0];
    level->error = fmaxf(error, level[-1].error);
    after.bounds = model_join_boxes(after.bounds, source->bounds);
    after.radius =
        fmaxf(radius_within(&after.bounds, before), radius_within(&after.bounds, source));
    *before = after;
    b->model->meshes[coarse].is_level = true;
}

bool builder_require_triangles(builder *b, uint64_t instance_count)
{
    if (instance_count == 0) {
        model instead = {.left_out = b->model->left_out & (MODEL_POINTS | MODEL_LINES)};
        BUILDER_FAIL(b, "the scene has no triangles%s%s", instead.left_out ? ", only " : "",
                     model_left_out(&instead).text);
    }
    return !b->failed;
}

void builder_repeat_mesh(builder *b, uint32_t mesh, uint32_t count)
{
    for (uint32_t i = 0; i < count && !b->failed; i++) {
        append_mesh(b, b->model->meshes[mesh]);
    }
}
