#include "cli/baked.h"

#include "cli/bake_model.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_baked_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".wnw") == 0;
}

static void keep_message(void *user, wn_log_level level, const char *message)
{
    (void)level;
    fail(user, "%s", message);
}

wn_logger log_to_failure(failure *why)
{
    return (wn_logger){keep_message, why};
}

static bool is_three_floats(const wn_attribute *attribute)
{
    return attribute->type == WN_COMPONENT_FLOAT32 && attribute->components >= 3;
}

/* The shaders take floats, and a device need not fetch every narrower format. */
static bool bake_again_with_floats(model *m, const wn_attribute *normal, failure *why)
{
    wn_asset_contents copy = *wn_asset_get_contents(m->baked_file);
    for (size_t v = 0; normal && normal->components >= 3 && v < copy.vertex_count; v++) {
        wn_attribute_decode(normal, (const char *)copy.vertices + v * copy.vertex_stride, 3,
                            m->vertices[v].normal);
    }
    copy.attributes = MODEL_VERTEX_ATTRIBUTES;
    copy.attribute_count = sizeof MODEL_VERTEX_ATTRIBUTES / sizeof *MODEL_VERTEX_ATTRIBUTES;
    copy.vertices = m->vertices;
    copy.vertex_stride = sizeof *m->vertices;
    const wn_asset_desc desc = {.logger = log_to_failure(why)};
    return wn_asset_create(&copy, &desc, &m->baked) == WN_OK;
}

static bool outline_vertices(const wn_asset_contents *file, model *m, failure *why)
{
    const wn_attribute *position = wn_asset_find_attribute(m->baked, WN_SEMANTIC_POSITION, 0);
    const wn_attribute *normal = wn_asset_find_attribute(m->baked, WN_SEMANTIC_NORMAL, 0);
    if (!position) {
        return fail(why, "its vertices have no positions");
    }
    for (uint32_t i = 0; i < file->vertex_count; i++) {
        const char *from = (const char *)file->vertices + (size_t)i * file->vertex_stride;
        float *to = m->vertices[i].position;
        wn_attribute_decode(position, from, 3, to);
        if (!isfinite(to[0] + to[1] + to[2])) {
            return fail(why, "vertex %u is not finite", i);
        }
    }
    m->vertex_count = file->vertex_count;
    return (is_three_floats(position) && (!normal || is_three_floats(normal))) ||
           bake_again_with_floats(m, normal, why);
}

static void outline_part(const wn_asset_contents *file, uint32_t number, model *m)
{
    const wn_asset_part *part = &file->parts[number];
    m->parts[number] = (model_part){.material = part->material,
                                    .first_index = m->index_count,
                                    .index_count = part->index_count,
                                    .base_vertex = part->base_vertex};
    uint32_t *to = m->indices + m->index_count;
    for (uint32_t i = part->first_index; i < part->first_index + part->index_count; i++) {
        *to++ = part->index_size == 2 ? file->indices_16[i] : file->indices_32[i];
    }
    m->index_count += part->index_count;
}

static void outline_meshes(const wn_asset_contents *file, model *m)
{
    m->part_count = file->part_count;
    for (; m->mesh_count < file->mesh_count; m->mesh_count++) {
        const wn_asset_mesh *mesh = &file->meshes[m->mesh_count];
        const wn_asset_lod *finest = &file->lods[mesh->first_lod];
        m->meshes[m->mesh_count] =
            (model_mesh){.bounds = mesh->bounds,
                         .radius = mesh->radius,
                         .lod_count = 1,
                         .lods = {{0, finest->first_part, finest->part_count}}};
        for (uint32_t p = 0; p < finest->part_count; p++) {
            outline_part(file, finest->first_part + p, m);
        }
    }
}

static model_material material_from(const wn_asset_material *from)
{
    model_material to = {.alpha = (model_alpha)from->alpha_mode,
                         .alpha_cutoff = from->alpha_cutoff,
                         .double_sided = from->flags & WN_ASSET_DOUBLE_SIDED,
                         .textured = from->flags & WN_ASSET_TEXTURED};
    memcpy(to.colour, from->colour, sizeof to.colour);
    return to;
}

static model_camera camera_from(const wn_asset_camera *from)
{
    model_camera to = {.orthographic = from->type == WN_CAMERA_ORTHOGRAPHIC,
                       .y_fov = from->y_fov,
                       .half_height = from->half_height,
                       .z_near = from->z_near,
                       .z_far = from->z_far,
                       .fault =
                           from->type == WN_CAMERA_UNUSABLE ? "was unusable when baked" : NULL};
    memcpy(to.position, from->position, sizeof to.position);
    memcpy(to.axes, from->axes, sizeof to.axes);
    return to;
}

static void outline_scene(const wn_asset_contents *file, model *m)
{
    for (; m->material_count < file->material_count; m->material_count++) {
        m->materials[m->material_count] = material_from(&file->materials[m->material_count]);
    }
    for (; m->camera_count < file->camera_count; m->camera_count++) {
        m->cameras[m->camera_count] = camera_from(&file->cameras[m->camera_count]);
    }
    for (; m->instance_count < file->instance_count; m->instance_count++) {
        const wn_asset_instance *from = &file->instances[m->instance_count];
        const bool named =
            from->node != WN_ASSET_NONE && file->nodes[from->node].name != WN_ASSET_NONE;
        m->instances[m->instance_count] =
            (model_instance){from->transform, from->mesh, named ? from->node : MODEL_UNNAMED};
    }
    for (; m->node_count < file->node_count; m->node_count++) {
        const wn_asset_node *node = &file->nodes[m->node_count];
        /* Borrowed: a small file could give a million nodes the same long name. */
        m->node_names[m->node_count] = (char *)wn_asset_name(m->baked, node->name);
        m->node_ignores_shadows[m->node_count] = node->flags & WN_ASSET_IGNORES_SHADOWS;
    }
    model_tint(m);
}

static bool places_triangles(const model *m)
{
    for (uint32_t i = 0; i < m->instance_count; i++) {
        if (m->meshes[m->instances[i].mesh].lods[0].part_count > 0) {
            return true;
        }
    }
    return false;
}

static bool outline(model *m, failure *why)
{
    const wn_asset_contents *file = wn_asset_get_contents(m->baked_file);
    m->baked = m->baked_file;
    if (!ALLOCATE(m->vertices, file->vertex_count) ||
        !ALLOCATE(m->indices, file->index_16_count + file->index_32_count) ||
        !ALLOCATE(m->parts, file->part_count) || !ALLOCATE(m->meshes, file->mesh_count) ||
        !ALLOCATE(m->materials, file->material_count) ||
        !ALLOCATE(m->instances, file->instance_count) ||
        !ALLOCATE(m->cameras, file->camera_count) || !ALLOCATE(m->node_names, file->node_count) ||
        !ALLOCATE(m->node_ignores_shadows, file->node_count)) {
        return fail(why, "out of memory");
    }
    outline_meshes(file, m);
    outline_scene(file, m);
    return (places_triangles(m) || fail(why, "it places no triangles")) &&
           outline_vertices(file, m, why);
}

/* Reading the file would take three times as long as checking it. An empty one maps to NULL. */
static bool map_file(const char *path, void **data, size_t *size, failure *why)
{
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK); /* Not to wait on a pipe. */
    struct stat status;
    const char *problem = NULL;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        problem = strerror(errno);
    } else if (!S_ISREG(status.st_mode)) {
        problem = "it is not a regular file";
    } else if (status.st_size > 0) {
        *size = (size_t)status.st_size;
        *data = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        problem = *data == MAP_FAILED ? strerror(errno) : NULL;
    }
    if (descriptor >= 0) {
        (void)close(descriptor);
    }
    return !problem || fail(why, "%s", problem);
}

static bool open_mapped(const char *path, wn_asset **out, failure *why)
{
    void *data = NULL;
    size_t size = 0;
    if (!map_file(path, &data, &size, why)) {
        return false;
    }
    const wn_asset_desc desc = {.logger = log_to_failure(why)};
    const bool opened = wn_asset_open_memory(data, size, &desc, out) == WN_OK;
    if (!opened && data) {
        (void)munmap(data, size);
    }
    return opened;
}

bool baked_open(const char *path, model *out, failure *why)
{
    *out = (model){.mapped = true};
    return (open_mapped(path, &out->baked_file, why) && outline(out, why)) ||
           fail(why, "%.250s: %s", path, why->message);
}

bool bake_in_place(model *m, bool with_lods, failure *why)
{
    wn_asset *asset;
    if (!bake_model(m, &(wn_bake_options){.max_lods = with_lods ? 0 : 1}, (wn_progress){0}, &asset,
                    why)) {
        return false;
    }
    model_camera *cameras = m->cameras; /* The file does not say why one is unusable. */
    m->cameras = NULL;
    model_free(m);
    *m = (model){.baked_file = asset};
    const bool outlined = outline(m, why);
    free(m->cameras);
    m->cameras = cameras;
    return outlined;
}

void baked_close(model *m)
{
    void *bytes = (void *)wn_asset_data(m->baked_file);
    const size_t size = wn_asset_size(m->baked_file);
    if (m->baked != m->baked_file) {
        wn_asset_destroy(m->baked);
    }
    wn_asset_destroy(m->baked_file);
    if (m->mapped) {
        (void)munmap(bytes, size);
    }
    m->node_count = 0; /* Their names were the file's. */
    model_free(m);
}
