/* Collects loose triangles, and turns them into indexed parts. */
#include "import/scenes/sketch.h"

#include <meshoptimizer.h>
#include <stdlib.h>

struct sketch_triangle {
    model_vertex corners[3];
    uint32_t material;
};

void sketch_free(sketch *s)
{
    free(s->triangles);
}

static float channel(uint32_t byte)
{
    return linear_from_srgb((float)(byte & 0xFF) / 255);
}

uint32_t sketch_add_colour(sketch *s, uint32_t srgb)
{
    model_material material = {
        .colour = {channel(srgb >> 16), channel(srgb >> 8), channel(srgb), 1}};
    return builder_add_material(s->out, material);
}

static void store_turned(vec3s v, uint32_t turns, float out[3])
{
    for (uint32_t turn = 0; turn < turns; turn++) {
        v = xyz(v.z, v.y, -v.x);
    }
    glm_vec3_copy(v.raw, out);
}

void sketch_smooth_triangle(sketch *s, const vec3s positions[3], const vec3s normals[3])
{
    s->triangles = builder_reserve(s->out, s->triangles, &s->triangle_capacity,
                                   s->triangle_count + 1, sizeof *s->triangles);
    if (s->out->failed) {
        return;
    }
    struct sketch_triangle *triangle = &s->triangles[s->triangle_count++];
    triangle->material = s->material;
    for (int corner = 0; corner < 3; corner++) {
        store_turned(positions[corner], s->turns, triangle->corners[corner].position);
        store_turned(normals[corner], s->turns, triangle->corners[corner].normal);
    }
}

static void add_part(builder *b, uint32_t material, const model_vertex *corners, uint32_t count)
{
    model_part part = {material, b->model->index_count, count, b->model->vertex_count, 0};
    uint32_t *indices = builder_add_indices(b, count);
    if (!indices) {
        return;
    }
    size_t vertex_count =
        meshopt_generateVertexRemap(indices, NULL, count, corners, count, sizeof *corners);
    model_vertex *vertices = builder_add_vertices(b, vertex_count);
    if (vertices) {
        meshopt_remapVertexBuffer(vertices, corners, count, sizeof *corners, indices);
        builder_add_part(b, part);
    }
}

void sketch_end_level(sketch *s, float error)
{
    const model *m = s->out->model;
    uint32_t first_part = m->part_count;
    model_vertex *corners = builder_allocate(s->out, 3 * s->triangle_count, sizeof *corners);
    for (uint32_t material = 0; corners && material < m->material_count; material++) {
        uint32_t count = 0;
        for (size_t t = 0; t < s->triangle_count; t++) {
            for (int c = 0; c < 3 && s->triangles[t].material == material; c++) {
                corners[count++] = s->triangles[t].corners[c];
            }
        }
        if (count > 0) {
            add_part(s->out, material, corners, count);
        }
    }
    free(corners);
    s->triangle_count = 0;
    s->lods[s->lod_count++] = (model_lod){error, first_part, m->part_count - first_part};
}

uint32_t sketch_end_mesh(sketch *s)
{
    uint32_t mesh = builder_add_mesh(s->out, s->lods, s->lod_count);
    s->lod_count = 0;
    return mesh;
}
