#include "cli/bake_model.h"

#include "cli/baked.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)MODEL_MASKED == WN_ALPHA_MASK && (int)MODEL_BLENDED == WN_ALPHA_BLEND,
               "a material's alpha mode is passed on as it is");

enum { MOST_STREAMS = 2 + MODEL_ATTRIBUTE_COUNT };

/* Where in the model one attribute comes from. */
typedef struct stream {
    const void *first;
    size_t stride;
} stream;

/* A wn_bake_desc, and the arrays behind it. */
typedef struct order {
    wn_bake_desc desc;
    wn_attribute attributes[MOST_STREAMS];
    stream streams[MOST_STREAMS];
    char *vertices;
    wn_bake_part *parts;
    wn_bake_lod (*lods)[WN_MAX_LODS];
    wn_bake_mesh *meshes;
    uint32_t *mesh_numbers; /* Where in `meshes` each placed mesh of the model is. */
    bool *placed;
    wn_bake_material *materials;
    wn_asset_instance *instances;
    wn_bake_node *nodes;
    wn_asset_camera *cameras;
} order;

static void add_stream(order *o, wn_semantic semantic, uint32_t floats, stream from)
{
    const uint32_t at = o->desc.attribute_count++;
    o->attributes[at] =
        (wn_attribute){semantic, 0, WN_COMPONENT_FLOAT32, floats, o->desc.vertex_stride};
    o->streams[at] = from;
    o->desc.vertex_stride += floats * (uint32_t)sizeof(float);
}

static bool has_normals(const model *m)
{
    for (uint32_t i = 0; i < m->vertex_count; i++) {
        const float *normal = m->vertices[i].normal;
        if (normal[0] != 0 || normal[1] != 0 || normal[2] != 0) {
            return true;
        }
    }
    return false;
}

static void choose_layout(const model *m, order *o)
{
    static const wn_semantic semantics[] = {[MODEL_TANGENT] = WN_SEMANTIC_TANGENT,
                                            [MODEL_UV] = WN_SEMANTIC_UV,
                                            [MODEL_COLOUR] = WN_SEMANTIC_COLOUR};
    add_stream(o, WN_SEMANTIC_POSITION, 3, (stream){m->vertices->position, sizeof *m->vertices});
    if (has_normals(m)) {
        add_stream(o, WN_SEMANTIC_NORMAL, 3, (stream){m->vertices->normal, sizeof *m->vertices});
    }
    for (model_attribute a = 0; a < MODEL_ATTRIBUTE_COUNT; a++) {
        const uint32_t floats = model_attribute_width(a);
        if (m->attributes[a]) {
            add_stream(o, semantics[a], floats, (stream){m->attributes[a], floats * sizeof(float)});
        }
    }
}

static void interleave(const model *m, order *o)
{
    for (size_t v = 0; v < m->vertex_count; v++) {
        for (uint32_t a = 0; a < o->desc.attribute_count; a++) {
            memcpy(o->vertices + v * o->desc.vertex_stride + o->attributes[a].offset,
                   (const char *)o->streams[a].first + v * o->streams[a].stride,
                   o->attributes[a].components * sizeof(float));
        }
    }
}

static wn_bake_part part_to_bake(const model *m, const model_part *part, const order *o)
{
    const uint32_t *indices = m->indices + part->first_index;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < part->index_count; i++) {
        highest = indices[i] > highest ? indices[i] : highest;
    }
    return (wn_bake_part){.vertices =
                              o->vertices + (size_t)part->base_vertex * o->desc.vertex_stride,
                          .vertex_count = highest + 1,
                          .indices = indices,
                          .index_count = part->index_count,
                          .material = part->material};
}

static void describe_meshes(const model *m, order *o)
{
    for (uint32_t i = 0; i < m->part_count; i++) {
        o->parts[i] = part_to_bake(m, &m->parts[i], o);
    }
    for (uint32_t i = 0; i < m->instance_count; i++) {
        o->placed[m->instances[i].mesh] = true;
    }
    for (uint32_t i = 0; i < m->mesh_count; i++) {
        if (m->meshes[i].is_level && !o->placed[i]) {
            continue; /* The mesh that it stands in for holds it already. */
        }
        o->mesh_numbers[i] = o->desc.mesh_count++;
        o->meshes[o->mesh_numbers[i]] = (wn_bake_mesh){o->lods[i], m->meshes[i].lod_count};
        for (uint32_t level = 0; level < m->meshes[i].lod_count; level++) {
            const model_lod *lod = &m->meshes[i].lods[level];
            o->lods[i][level] =
                (wn_bake_lod){lod->error, o->parts + lod->first_part, lod->part_count};
        }
    }
}

static wn_bake_material material_to_bake(const model_material *from)
{
    wn_bake_material to = {.name = from->name,
                           .flags = (from->double_sided ? WN_ASSET_DOUBLE_SIDED : 0) |
                                    (from->textured ? WN_ASSET_TEXTURED : 0),
                           .alpha_mode = (wn_alpha_mode)from->alpha,
                           .alpha_cutoff = from->alpha_cutoff};
    memcpy(to.colour, from->colour, sizeof to.colour);
    return to;
}

static wn_asset_camera camera_to_bake(const model_camera *from)
{
    wn_asset_camera to = {.type = WN_CAMERA_UNUSABLE};
    if (!from->fault) {
        memcpy(to.position, from->position, sizeof to.position);
        memcpy(to.axes, from->axes, sizeof to.axes);
        to.type = from->orthographic ? WN_CAMERA_ORTHOGRAPHIC : WN_CAMERA_PERSPECTIVE;
        to.y_fov = from->y_fov;
        to.half_height = from->half_height;
        to.z_near = from->z_near;
        to.z_far = from->z_far;
    }
    return to;
}

static void describe_scene(const model *m, order *o)
{
    for (uint32_t i = 0; i < m->material_count; i++) {
        o->materials[i] = material_to_bake(&m->materials[i]);
    }
    for (uint32_t i = 0; i < m->node_count; i++) {
        o->nodes[i] = (wn_bake_node){m->node_names[i],
                                     m->node_ignores_shadows[i] ? WN_ASSET_IGNORES_SHADOWS : 0};
    }
    for (uint32_t i = 0; i < m->camera_count; i++) {
        o->cameras[i] = camera_to_bake(&m->cameras[i]);
    }
}

/* The model's own will do, unless meshes were left out. */
static bool describe_instances(const model *m, order *o)
{
    o->desc.instances = m->instances;
    o->desc.instance_count = m->instance_count;
    if (o->desc.mesh_count == m->mesh_count) {
        return true;
    }
    o->desc.instances = ALLOCATE(o->instances, m->instance_count);
    for (uint32_t i = 0; o->instances && i < m->instance_count; i++) {
        o->instances[i] = m->instances[i];
        o->instances[i].mesh = o->mesh_numbers[m->instances[i].mesh];
    }
    return o->instances != NULL;
}

static bool allocate_order(const model *m, order *o)
{
    wn_bake_desc *desc = &o->desc;
    desc->attributes = o->attributes;
    desc->meshes = ALLOCATE(o->meshes, m->mesh_count);
    desc->materials = ALLOCATE(o->materials, desc->material_count = m->material_count);
    desc->nodes = ALLOCATE(o->nodes, desc->node_count = m->node_count);
    desc->cameras = ALLOCATE(o->cameras, desc->camera_count = m->camera_count);
    return o->meshes && o->materials && o->nodes && o->cameras &&
           ALLOCATE(o->vertices, (size_t)m->vertex_count * desc->vertex_stride) &&
           ALLOCATE(o->parts, m->part_count) && ALLOCATE(o->lods, m->mesh_count) &&
           ALLOCATE(o->mesh_numbers, m->mesh_count) && ALLOCATE(o->placed, m->mesh_count);
}

static void free_order(order *o)
{
    free(o->vertices);
    free(o->parts);
    free(o->lods);
    free(o->meshes);
    free(o->mesh_numbers);
    free(o->placed);
    free(o->materials);
    free(o->instances);
    free(o->nodes);
    free(o->cameras);
}

bool bake_model(const model *m, const wn_bake_options *options, wn_progress progress,
                wn_asset **out, failure *why)
{
    order o = {.desc = {.options = *options, .progress = progress, .logger = log_to_failure(why)}};
    choose_layout(m, &o);
    bool ready = allocate_order(m, &o);
    if (ready) {
        interleave(m, &o);
        describe_meshes(m, &o);
        describe_scene(m, &o);
        ready = describe_instances(m, &o);
    }
    const bool baked = ready ? wn_bake(&o.desc, out) == WN_OK : fail(why, "out of memory");
    free_order(&o);
    return baked;
}
