/* Triangle primitives become parts. A first pass only adds up what they claim, so that a file past
 * the limits is refused before any of it is decoded. */
#include "import/gltf/reader.h"

#include <cglm/vec3.h>
#include <stdlib.h>

enum mode { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

typedef struct primitive {
    gltf_item item;
    uint64_t mode;
    gltf_accessor positions, normals, indices;
    bool shares_vertices; /* With an earlier primitive, which decodes them. */
    model_part part;
} primitive;

typedef struct plan {
    primitive *primitives;
    size_t count, capacity;
    uint32_t *last_reader; /* For each accessor, 1 + the last primitive with it as POSITION. */
    uint64_t vertex_count, index_count;
} plan;

static uint32_t corner_count(const primitive *p)
{
    return p->indices.item.json ? p->indices.count : p->positions.count;
}

static uint32_t triangle_count(const primitive *p)
{
    uint32_t corners = corner_count(p);
    return p->mode == MODE_TRIANGLES ? corners / 3 : corners >= 3 ? corners - 2 : 0;
}

/* False for points, lines and other primitives that have no triangles. */
static bool open_primitive(gltf *g, gltf_item item, primitive *p)
{
    *p = (primitive){.item = item, .mode = gltf_unsigned(g, item, "mode", MODE_TRIANGLES)};
    gltf_require(g, item, "attributes");
    if (p->mode > MODE_FAN) {
        gltf_fail(g, item, "a primitive's mode must be from 0 to 6");
    }
    gltf_item attributes = gltf_object(g, item, "attributes");
    if (p->mode < MODE_TRIANGLES || !gltf_has(attributes, "POSITION")) {
        return false;
    }
    p->positions = gltf_open_accessor(g, attributes, "POSITION", 3);
    p->normals = gltf_open_accessor(g, attributes, "NORMAL", 3);
    p->indices = gltf_open_accessor(g, item, "indices", 1);
    if (p->normals.item.json && p->normals.count != p->positions.count) {
        gltf_fail(g, item, "a primitive has %u positions but %u normals", p->positions.count,
                  p->normals.count);
    }
    return gltf_ok(g) && triangle_count(p) > 0;
}

/* glTF's default material goes after the file's own, once something needs it. */
static uint32_t material_of(gltf *g, gltf_item item)
{
    gltf_item material = gltf_follow(g, item, "material", "materials");
    uint32_t fallback = gltf_count(g, "materials");
    if (!material.json && g->out.model->material_count == fallback) {
        builder_add_material(&g->out, (model_material){.colour = {0.8F, 0.8F, 0.8F, 1}});
    }
    return material.json ? material.index : fallback;
}

static void plan_primitive(gltf *g, plan *all, primitive p)
{
    all->primitives =
        builder_reserve(&g->out, all->primitives, &all->capacity, all->count + 1, sizeof p);
    if (!gltf_ok(g)) {
        return;
    }
    /* Exporters often give many primitives one set of vertices, each with its own indices. */
    uint32_t *last_reader = &all->last_reader[p.positions.item.index];
    const primitive *earlier = *last_reader ? &all->primitives[*last_reader - 1] : NULL;
    p.shares_vertices = earlier && earlier->normals.item.json == p.normals.item.json;
    p.part = (model_part){
        .material = material_of(g, p.item),
        .first_index = (uint32_t)all->index_count,
        .index_count = 3 * triangle_count(&p),
        .base_vertex = p.shares_vertices ? earlier->part.base_vertex : (uint32_t)all->vertex_count,
    };
    all->vertex_count += p.shares_vertices ? 0 : p.positions.count;
    all->index_count += p.part.index_count;
    all->primitives[all->count++] = p;
    *last_reader = (uint32_t)all->count;
}

static void plan_mesh(gltf *g, plan *all, gltf_item mesh)
{
    const json_t *primitives = gltf_array(g, mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives) && gltf_ok(g); i++) {
        gltf_item item = {json_array_get(primitives, i), mesh.collection, mesh.index};
        primitive p;
        if (open_primitive(g, item, &p)) {
            plan_primitive(g, all, p);
        }
    }
}

static void decode_vertices(gltf *g, const primitive *p)
{
    model_vertex *vertices = &g->out.model->vertices[p->part.base_vertex];
    for (uint32_t v = 0; v < p->positions.count; v++) {
        vertices[v] = (model_vertex){0};
    }
    gltf_read_floats(g, &p->positions, vertices->position, sizeof *vertices);
    gltf_read_floats(g, &p->normals, vertices->normal, sizeof *vertices);

    for (uint32_t v = 0; v < p->positions.count; v++) {
        for (int axis = 0; axis < 3; axis++) {
            if (!(fabsf(vertices[v].position[axis]) <= WN_MAX_COORDINATE)) {
                gltf_fail(g, p->positions.item, "position %u is not finite, or is beyond %g", v,
                          WN_MAX_COORDINATE);
                return;
            }
        }
        /* A broken normal is no reason to refuse a file: without it the face is shaded flat. */
        if (isnormal(glm_vec3_norm2(vertices[v].normal))) {
            glm_vec3_normalize(vertices[v].normal);
        } else {
            glm_vec3_zero(vertices[v].normal);
        }
    }
}

/* Where in the primitive's own sequence a triangle's corner is, with the winding kept. */
static uint32_t sequence_position(uint64_t mode, uint32_t triangle, uint32_t corner)
{
    switch (mode) {
    case MODE_STRIP:
        return triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner);
    case MODE_FAN:
        return corner == 2 ? 0 : triangle + corner + 1;
    default:
        return 3 * triangle + corner;
    }
}

static void decode_triangles(gltf *g, const primitive *p)
{
    uint32_t *sequence = builder_allocate(&g->out, p->indices.count, sizeof *sequence);
    if (sequence && p->indices.count > 0) {
        gltf_read_indices(g, &p->indices, sequence);
    }
    uint32_t *out = &g->out.model->indices[p->part.first_index];
    for (uint32_t i = 0; sequence && i < p->part.index_count && gltf_ok(g); i++) {
        uint32_t position = sequence_position(p->mode, i / 3, i % 3);
        out[i] = p->indices.count > 0 ? sequence[position] : position;
        if (out[i] >= p->positions.count) {
            gltf_fail(g, p->indices.item, "index %u is past the primitive's %u vertices", out[i],
                      p->positions.count);
        }
    }
    free(sequence);
}

void gltf_read_meshes(gltf *g)
{
    uint32_t mesh_count = gltf_count(g, "meshes");
    plan all = {.last_reader =
                    builder_allocate(&g->out, gltf_count(g, "accessors"), sizeof(uint32_t))};
    for (uint32_t mesh = 0; mesh < mesh_count && gltf_ok(g); mesh++) {
        plan_mesh(g, &all, gltf_element(g, "meshes", mesh));
    }
    builder_add_vertices(&g->out, all.vertex_count);
    builder_add_indices(&g->out, all.index_count);

    size_t next = 0;
    for (uint32_t mesh = 0; mesh < mesh_count && gltf_ok(g); mesh++) {
        model_lod finest = {.first_part = g->out.model->part_count};
        for (; next < all.count && all.primitives[next].item.index == mesh && gltf_ok(g); next++) {
            const primitive *p = &all.primitives[next];
            if (!p->shares_vertices) {
                decode_vertices(g, p);
            }
            decode_triangles(g, p);
            builder_add_part(&g->out, p->part);
            finest.part_count++;
        }
        builder_add_mesh(&g->out, &finest, 1);
    }
    free(all.primitives);
    free(all.last_reader);
}
