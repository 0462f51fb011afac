/* Triangle primitives become parts. A first pass only adds up what they claim, so that a file past
 * the limits is refused before its vertices and indices are allocated. */
#include "import/gltf/reader.h"

#include <stdlib.h>

typedef struct primitive {
    gltf_primitive source;
    bool shares_vertices; /* With an earlier primitive, which decodes them. */
    model_part part;
} primitive;

typedef struct plan {
    primitive *primitives;
    size_t count, capacity;
    uint32_t *last_reader; /* For each accessor, 1 + the last primitive with it as POSITION. */
    gltf_uv_transform *uv_transforms; /* By material. */
    uint64_t vertex_count, index_count;
} plan;

/* glTF's default material goes after the file's own, once something needs it. */
static uint32_t material_of(gltf *g, gltf_item item)
{
    static const float grey[3] = {0.8F, 0.8F, 0.8F};
    gltf_item material = gltf_follow(g, item, "material", "materials");
    uint32_t fallback = gltf_count(g, "materials");
    if (!material.json && g->out.model->material_count == fallback) {
        builder_add_material(&g->out, (model_material){.colour = {1, 1, 1, 1}, .tint = grey});
    }
    return material.json ? material.index : fallback;
}

static bool has_same_vertices(const plan *all, const primitive *earlier, const gltf_primitive *b,
                              uint32_t material)
{
    const gltf_primitive *a = &earlier->source;
    bool same = !a->streams[MODEL_UV].item.json ||
                gltf_same_uv_transform(&all->uv_transforms[earlier->part.material],
                                       &all->uv_transforms[material]);
    for (int s = 0; s < GLTF_STREAM_COUNT; s++) {
        same = same && a->streams[s].item.json == b->streams[s].item.json &&
               a->streams[s].elements == b->streams[s].elements;
    }
    return same;
}

static void plan_primitive(gltf *g, plan *all, const gltf_primitive *source)
{
    uint32_t material = material_of(g, source->item);
    all->primitives = builder_reserve(&g->out, all->primitives, &all->capacity, all->count + 1,
                                      sizeof(primitive));
    if (!gltf_ok(g)) {
        return;
    }
    /* Exporters often give many primitives one set of vertices, each with its own indices. */
    const gltf_accessor *positions = &source->streams[GLTF_POSITION];
    uint32_t *last_reader = &all->last_reader[positions->item.index];
    const primitive *earlier = *last_reader ? &all->primitives[*last_reader - 1] : NULL;
    primitive p = {.source = *source,
                   .shares_vertices = earlier && has_same_vertices(all, earlier, source, material)};
    p.part = (model_part){
        .material = material,
        .first_index = (uint32_t)all->index_count,
        .index_count = 3 * source->triangle_count,
        .base_vertex = p.shares_vertices ? earlier->part.base_vertex : (uint32_t)all->vertex_count,
    };
    for (model_attribute a = 0; a < MODEL_ATTRIBUTE_COUNT; a++) {
        p.part.attributes |= source->streams[a].item.json ? 1U << a : 0;
    }
    g->out.model->left_out |=
        gltf_uv_omissions(&all->uv_transforms[material], &source->streams[MODEL_UV]);
    all->vertex_count += p.shares_vertices ? 0 : positions->count;
    all->index_count += p.part.index_count;
    all->primitives[all->count++] = p;
    *last_reader = (uint32_t)all->count;
}

static void plan_mesh(gltf *g, plan *all, gltf_item mesh)
{
    const json_t *primitives = gltf_array(g, mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives) && gltf_ok(g); i++) {
        gltf_item item = {json_array_get(primitives, i), mesh.collection, mesh.index};
        gltf_primitive p;
        if (gltf_open_primitive(g, item, &p)) {
            plan_primitive(g, all, &p);
        }
    }
}

static void decode_vertices(gltf *g, const gltf_accessor *streams,
                            const gltf_uv_transform *uv_transform, uint32_t first)
{
    const gltf_accessor *positions = &streams[GLTF_POSITION];
    model_vertex *vertices = &g->out.model->vertices[first];
    memset(vertices, 0, positions->count * sizeof *vertices);
    gltf_read_floats(g, positions, vertices->position, sizeof *vertices);
    gltf_read_floats(g, &streams[GLTF_NORMAL], vertices->normal, sizeof *vertices);
    for (model_attribute a = 0; a < MODEL_ATTRIBUTE_COUNT; a++) {
        float *out = streams[a].item.json ? builder_attribute(&g->out, a, first) : NULL;
        if (out) {
            gltf_read_floats(g, &streams[a], out, model_attribute_width(a) * sizeof *out);
        }
        if (out && a == MODEL_UV) {
            gltf_transform_uvs(uv_transform, out, positions->count);
        }
    }
    uint32_t sound = builder_repair_vertices(&g->out, first, positions->count);
    if (sound < positions->count) {
        gltf_fail(g, positions->item, "position %u is not finite, or is beyond %g", sound,
                  WN_MAX_COORDINATE);
    }
}

/* Where in the primitive's own sequence a triangle's corner is, with the winding kept. */
static uint32_t sequence_position(uint64_t mode, uint32_t triangle, uint32_t corner)
{
    switch (mode) {
    case GLTF_STRIP:
        return triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner);
    case GLTF_FAN:
        return corner == 2 ? 0 : triangle + corner + 1;
    default:
        return 3 * triangle + corner;
    }
}

static void decode_triangles(gltf *g, const gltf_primitive *p, model_part part)
{
    uint32_t vertex_count = p->streams[GLTF_POSITION].count;
    uint32_t *sequence = builder_allocate(&g->out, p->indices.count, sizeof *sequence);
    if (sequence && p->indices.count > 0) {
        gltf_read_indices(g, &p->indices, sequence);
    }
    uint32_t *out = &g->out.model->indices[part.first_index];
    for (uint32_t i = 0; sequence && i < part.index_count && gltf_ok(g); i++) {
        uint32_t position = sequence_position(p->mode, i / 3, i % 3);
        out[i] = p->indices.count > 0 ? sequence[position] : position;
        if (out[i] >= vertex_count) {
            gltf_fail(g, p->indices.item, "index %u is past the primitive's %u vertices", out[i],
                      vertex_count);
        }
    }
    free(sequence);
}

void gltf_read_meshes(gltf *g)
{
    uint32_t mesh_count = gltf_count(g, "meshes");
    plan all = {.last_reader =
                    builder_allocate(&g->out, gltf_count(g, "accessors"), sizeof(uint32_t))};
    all.uv_transforms = gltf_read_uv_transforms(g);
    for (uint32_t mesh = 0; mesh < mesh_count && gltf_ok(g); mesh++) {
        plan_mesh(g, &all, gltf_element(g, "meshes", mesh));
    }
    builder_add_vertices(&g->out, all.vertex_count);
    builder_add_indices(&g->out, all.index_count);

    size_t next = 0;
    for (uint32_t mesh = 0; mesh < mesh_count && gltf_ok(g); mesh++) {
        model_lod finest = {.first_part = g->out.model->part_count};
        for (; next < all.count && all.primitives[next].source.item.index == mesh && gltf_ok(g);
             next++) {
            const primitive *p = &all.primitives[next];
            if (!p->shares_vertices) {
                decode_vertices(g, p->source.streams, &all.uv_transforms[p->part.material],
                                p->part.base_vertex);
            }
            decode_triangles(g, &p->source, p->part);
            builder_add_part(&g->out, p->part);
            finest.part_count++;
        }
        builder_add_mesh(&g->out, &finest, 1);
    }
    free(all.primitives);
    free(all.last_reader);
    free(all.uv_transforms);
}
