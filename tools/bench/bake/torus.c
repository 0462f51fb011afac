#include "torus.h"

#include <math.h>
#include <stdlib.h>

static const double TURN = 6.283185307179586;

static const wn_attribute ATTRIBUTES[] = {
    {WN_SEMANTIC_POSITION, 0, WN_COMPONENT_FLOAT32, 3, offsetof(torus_vertex, position)},
    {WN_SEMANTIC_NORMAL, 0, WN_COMPONENT_FLOAT32, 3, offsetof(torus_vertex, normal)},
    {WN_SEMANTIC_UV, 0, WN_COMPONENT_FLOAT32, 2, offsetof(torus_vertex, uv)},
};

static torus_vertex vertex_at(double u, double v)
{
    const double a = TURN * fmod(u, 1);
    const double b = TURN * fmod(v, 1);
    const double tube = 0.4 + 0.03 * sin(9 * a) * sin(5 * b) + 0.003 * sin(61 * a + 37 * b);
    const double n[3] = {cos(a) * cos(b), sin(a) * cos(b), sin(b)};
    return (torus_vertex){
        {(float)(cos(a) + tube * n[0]), (float)(sin(a) + tube * n[1]), (float)(tube * n[2])},
        {(float)n[0], (float)n[1], (float)n[2]},
        {(float)u, (float)v}};
}

static void fill(const torus *t, uint32_t rings, uint32_t segments)
{
    torus_vertex *vertex = t->vertices;
    uint32_t *index = t->indices;
    for (uint32_t s = 0; s <= segments; s++) {
        for (uint32_t r = 0; r <= rings; r++) {
            *vertex++ = vertex_at((double)s / segments, (double)r / rings);
            const uint32_t quad[6] = {0, rings + 1, rings + 2, 0, rings + 2, 1};
            for (int i = 0; i < 6 && s < segments && r < rings; i++) {
                *index++ = s * (rings + 1) + r + quad[i];
            }
        }
    }
}

torus *torus_create(uint32_t rings)
{
    const uint32_t segments = 2 * rings;
    torus *t = calloc(1, sizeof *t);
    if (!t) {
        return NULL;
    }
    t->part.vertex_count = (segments + 1) * (rings + 1);
    t->part.index_count = 6 * segments * rings;
    t->part.vertices = t->vertices = calloc(t->part.vertex_count, sizeof *t->vertices);
    t->part.indices = t->indices = calloc(t->part.index_count, sizeof *t->indices);
    if (!t->vertices || !t->indices) {
        torus_destroy(t);
        return NULL;
    }
    fill(t, rings, segments);
    t->lod = (wn_bake_lod){.parts = &t->part, .part_count = 1};
    t->mesh = (wn_bake_mesh){&t->lod, 1};
    t->desc = (wn_bake_desc){.attributes = ATTRIBUTES,
                             .attribute_count = sizeof ATTRIBUTES / sizeof *ATTRIBUTES,
                             .vertex_stride = sizeof(torus_vertex),
                             .meshes = &t->mesh,
                             .mesh_count = 1};
    return t;
}

void torus_destroy(torus *t)
{
    if (t) {
        free(t->vertices);
        free(t->indices);
        free(t);
    }
}
