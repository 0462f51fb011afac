/* From an asset to a scene. Everything that can fail comes before anything is recorded. */
#include "scene/scene.h"

#include <winnow/asset.h>

typedef struct loaded_asset {
    wn_loaded_asset shown; /* First, so that the host's pointer is ours as well. */
    const wn_host *host;
    const wn_scene *scene;
} loaded_asset;

VkFormat wn_attribute_format(const wn_attribute *attribute)
{
#define FORMATS(bits, kind)                                                                        \
    {                                                                                              \
        VK_FORMAT_R##bits##_##kind, VK_FORMAT_R##bits##G##bits##_##kind,                           \
            VK_FORMAT_R##bits##G##bits##B##bits##_##kind,                                          \
            VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind                                  \
    }
    /* In the order of wn_component_type. */
    static const VkFormat formats[][4] = {
        FORMATS(32, SFLOAT), FORMATS(16, SFLOAT), FORMATS(8, UNORM),  FORMATS(8, SNORM),
        FORMATS(8, UINT),    FORMATS(8, SINT),    FORMATS(16, UNORM), FORMATS(16, SNORM),
        FORMATS(16, UINT),   FORMATS(16, SINT),   FORMATS(32, UINT),  FORMATS(32, SINT)};
#undef FORMATS
    const bool valid = attribute && attribute->type < WN_COUNT_OF(formats) &&
                       attribute->components >= 1 && attribute->components <= 4;
    return valid ? formats[attribute->type][attribute->components - 1] : VK_FORMAT_UNDEFINED;
}

static wn_vertex_layout layout_of(const wn_asset_contents *file)
{
    wn_vertex_layout layout = {.slots = {{.stride = file->vertex_stride}}};
    uint32_t spare = WN_SEMANTIC_CUSTOM;
    for (uint32_t i = 0; i < file->attribute_count; i++) {
        const wn_attribute *a = &file->attributes[i];
        const bool fixed = a->semantic < WN_SEMANTIC_CUSTOM && a->set == 0;
        const uint32_t location = fixed ? a->semantic : spare++;
        if (location < WN_MAX_VERTEX_ATTRIBUTES) {
            layout.locations[location] =
                (wn_vertex_attribute){.format = wn_attribute_format(a), .offset = a->offset};
        }
    }
    return layout;
}

typedef struct upload {
    wn_buffer **buffer;
    uint32_t usage;
    const void *data;
    size_t size;
    size_t spare; /* Bytes after the data. */
    wn_span staged;
} upload;

static wn_result stage(wn_context *context, upload *u)
{
    if (u->size + u->spare == 0) {
        return WN_OK;
    }
    const wn_buffer_desc desc = {.size = (u->size + 3) / 4 * 4 + u->spare, .usage = u->usage};
    WN_TRY(wn_buffer_create(context, &desc, u->buffer));
    return wn_stage(context, u->data, u->size, &u->staged);
}

static const wn_attribute *position_of(const wn_asset_contents *file)
{
    for (const wn_attribute *a = file->attributes; a < file->attributes + file->attribute_count;
         a++) {
        if (a->semantic == WN_SEMANTIC_POSITION && a->set == 0 && a->components >= 3) {
            return a;
        }
    }
    return NULL;
}

static wn_part_detail detail_of(const wn_asset_contents *file, const wn_asset_part *part,
                                const wn_loaded_asset *loaded)
{
    wn_part_detail detail = {
        .double_sided = (file->materials[part->material].flags & WN_ASSET_DOUBLE_SIDED) != 0};
    if (part->meshlet_count > 0) {
        detail.meshlets = &file->meshlets[part->first_meshlet];
        detail.meshlet_count = part->meshlet_count;
        detail.meshlet_vertices = wn_buffer_span(loaded->meshlet_vertices).address;
        detail.meshlet_triangles = wn_buffer_span(loaded->meshlet_triangles).address;
    }
    const wn_attribute *position = position_of(file);
    if (position && file->vertex_stride % wn_component_size(position->type) == 0 &&
        (uint64_t)part->vertex_count * file->vertex_stride <= INT32_MAX &&
        (uint64_t)part->index_count * part->index_size <= INT32_MAX) {
        detail.positions = wn_buffer_span(loaded->vertices).address + position->offset;
        detail.position_stride = file->vertex_stride;
        detail.position_type = position->type;
    }
    return detail;
}

static bool is_blended(const wn_asset_contents *file, const wn_asset_part *part)
{
    return file->materials[part->material].alpha_mode == WN_ALPHA_BLEND;
}

/* A batch is sorted as one only if its parts have one index buffer. So if any blended part has wide
 * indices, the others' are widened, and follow the asset's own. Returns how many that takes. */
static uint64_t count_widened(const wn_asset_contents *file)
{
    uint64_t narrow = 0;
    bool any_wide = false;
    for (const wn_asset_part *part = file->parts; part < file->parts + file->part_count; part++) {
        narrow += is_blended(file, part) && part->index_size == 2 ? part->index_count : 0;
        any_wide |= is_blended(file, part) && part->index_size == 4;
    }
    return any_wide ? narrow : 0;
}

static wn_part part_of(const wn_asset_contents *file, const wn_asset_part *part,
                       const wn_load_desc *desc, const wn_loaded_asset *loaded)
{
    const bool narrow = part->index_size == 2;
    const wn_buffer *indices = narrow ? loaded->indices_16 : loaded->indices_32;
    const uint64_t batch = (uint64_t)desc->first_batch +
                           (desc->batches ? desc->batches[part->material] : part->material);
    return (wn_part){.batch = (uint32_t)WN_MIN(batch, WN_MAX_BATCHES), /* Refused, not wrapped. */
                     .indices = {.buffer = indices->span.buffer,
                                 .offset = indices->span.offset,
                                 .type = narrow ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32},
                     .count = part->index_count,
                     .first = part->first_index,
                     .base_vertex = (int32_t)part->base_vertex,
                     .no_depth_write = is_blended(file, part) && desc->blended_no_depth_write};
}

static void link_details(const wn_asset_contents *file, const wn_asset_hierarchy *hierarchy,
                         wn_part_detail *details)
{
    const uint32_t count = file->lods[file->meshes[hierarchy->mesh].first_lod].part_count;
    const wn_meshlet_link *links = file->links + hierarchy->first_link;
    for (uint32_t p = hierarchy->first_part; p < hierarchy->first_part + count; p++) {
        details[p].links = links;
        details[p].groups = file->groups + hierarchy->first_group;
        details[p].group_count = hierarchy->group_count;
        links += details[p].meshlet_count;
    }
}

/* `hierarchy` may be NULL. */
static wn_result add_mesh(wn_scene *scene, const wn_asset_contents *file, const wn_asset_mesh *mesh,
                          const wn_asset_hierarchy *hierarchy, const wn_part *parts,
                          wn_mesh_id *out)
{
    wn_lod lods[WN_MAX_LODS];
    for (uint32_t level = 0; level < mesh->lod_count; level++) {
        const wn_asset_lod *lod = &file->lods[mesh->first_lod + level];
        lods[level] = (wn_lod){lod->error, parts + lod->first_part, lod->part_count, lod->bounds};
    }
    const wn_mesh_desc desc = {.bounds = mesh->bounds,
                               .radius = mesh->radius,
                               .lods = lods,
                               .lod_count = mesh->lod_count,
                               .hierarchy = hierarchy ? parts + hierarchy->first_part : NULL,
                               .hierarchy_lods = hierarchy ? hierarchy->lod_count : 0};
    return wn_scene_add_mesh(scene, &desc, out);
}

/* With `widened` NULL, every part keeps its indices. */
static wn_result add_meshes(wn_scene *scene, const wn_asset_contents *file,
                            const wn_load_desc *desc, uint32_t *widened, wn_loaded_asset *loaded)
{
    const wn_host *host = &scene->context->host;
    loaded->meshes = wn_allocate(host, file->mesh_count, sizeof *loaded->meshes);
    const size_t each = sizeof(wn_part) + sizeof(wn_part_detail);
    wn_part *parts = loaded->meshes ? wn_allocate(host, file->part_count, each) : NULL;
    if (!parts) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    wn_part_detail *details = (wn_part_detail *)(parts + file->part_count);
    for (uint32_t i = 0, used = 0; i < file->part_count; i++) {
        wn_asset_part part = file->parts[i];
        if (widened && is_blended(file, &part) && part.index_size == 2) {
            for (uint32_t n = 0; n < part.index_count; n++) {
                widened[used + n] = file->indices_16[part.first_index + n];
            }
            part.index_size = 4;
            part.first_index = file->index_32_count + used;
            used += part.index_count;
        }
        details[i] = detail_of(file, &part, loaded);
        parts[i] = part_of(file, &part, desc, loaded);
        parts[i].detail = &details[i];
    }
    wn_result result = WN_OK;
    for (uint32_t i = 0, next = 0; i < file->mesh_count && result == WN_OK; i++) {
        const wn_asset_hierarchy *hierarchy = NULL;
        if (next < file->hierarchy_count && file->hierarchies[next].mesh == i) {
            hierarchy = &file->hierarchies[next++];
            link_details(file, hierarchy, details);
        }
        result = add_mesh(scene, file, &file->meshes[i], hierarchy, parts, &loaded->meshes[i]);
        loaded->mesh_count += result == WN_OK;
    }
    wn_free(host, parts);
    return result;
}

static wn_result add_instances(wn_scene *scene, const wn_asset_contents *file,
                               const wn_load_desc *desc, wn_loaded_asset *loaded)
{
    const wn_host *host = &scene->context->host;
    const uint32_t count = desc->meshes_only ? 0 : file->instance_count;
    loaded->instance_count = count;
    loaded->instances = wn_allocate(host, count, sizeof *loaded->instances);
    wn_instance_desc *descs = loaded->instances ? wn_allocate(host, count, sizeof *descs) : NULL;
    if (!descs) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        const wn_asset_instance *from = &file->instances[i];
        const uint32_t flags = from->node == WN_ASSET_NONE ? 0 : file->nodes[from->node].flags;
        descs[i] = (wn_instance_desc){.transform = from->transform,
                                      .mesh = loaded->meshes[from->mesh],
                                      .layer = desc->layer,
                                      .ignore_shadows = (flags & WN_ASSET_IGNORES_SHADOWS) != 0,
                                      .user = i};
    }
    const wn_result result = wn_scene_add_instances(scene, descs, count, loaded->instances);
    wn_free(host, descs);
    return result;
}

static wn_result load(VkCommandBuffer cmd, wn_scene *scene, const wn_asset_contents *file,
                      const wn_load_desc *desc, wn_loaded_asset *loaded)
{
    wn_context *context = scene->context;
    const size_t tasks = desc->mesh_tasks;
    const uint64_t widened_count = count_widened(file);
    WN_CHECK(&context->host,
             widened_count == 0 ||
                 widened_count + file->index_32_count <= UINT32_MAX / sizeof(uint32_t),
             WN_ERROR_LIMIT,
             "the asset's 32-bit indices, with those of its blended parts, must fit in 4 GiB");
    wn_transient widened = {0};
    if (widened_count > 0) {
        WN_TRY(wn_transient_allocate(context, WN_MEMORY_UPLOAD, widened_count * sizeof(uint32_t),
                                     &widened));
    }
    upload uploads[] = {{&loaded->vertices, WN_BUFFER_VERTEX, file->vertices,
                         .size = (size_t)file->vertex_count * file->vertex_stride},
                        {&loaded->indices_16, WN_BUFFER_INDEX, file->indices_16,
                         .size = file->index_16_count * sizeof(uint16_t)},
                        {&loaded->indices_32, WN_BUFFER_INDEX, file->indices_32,
                         .size = file->index_32_count * sizeof(uint32_t),
                         .spare = (size_t)widened_count * sizeof(uint32_t)},
                        {&loaded->meshlet_vertices, WN_BUFFER_RAW, file->meshlet_vertices,
                         .size = tasks * file->meshlet_vertex_count * sizeof(uint32_t)},
                        {&loaded->meshlet_triangles, WN_BUFFER_RAW, file->meshlet_triangles,
                         .size = tasks * file->meshlet_triangle_count * 3}};
    for (size_t i = 0; i < WN_COUNT_OF(uploads); i++) {
        WN_TRY(stage(context, &uploads[i]));
    }
    loaded->layout = layout_of(file);
    WN_TRY(add_meshes(scene, file, desc, widened.mapped, loaded));
    WN_TRY(add_instances(scene, file, desc, loaded));

    wn_cmd_barrier(cmd, context, WN_BARRIER_ACQUIRE);
    for (size_t i = 0; i < WN_COUNT_OF(uploads); i++) {
        if (uploads[i].size > 0) {
            wn_cmd_copy(cmd, context, uploads[i].staged, (*uploads[i].buffer)->span);
        }
    }
    if (widened_count > 0) {
        wn_cmd_copy(cmd, context, widened.span,
                    wn_subspan(loaded->indices_32->span, file->index_32_count * sizeof(uint32_t),
                               widened.span.size));
    }
    wn_cmd_barrier(cmd, context, WN_BARRIER_RELEASE);
    return WN_OK;
}

wn_result wn_cmd_load_asset(VkCommandBuffer cmd, wn_scene *scene, const wn_asset *asset,
                            const wn_load_desc *desc, wn_loaded_asset **out)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host, cmd && asset && out, "cmd, asset and out must not be null");
    loaded_asset *loaded = wn_allocate(host, 1, sizeof *loaded);
    if (!loaded) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    loaded->host = host;
    loaded->scene = scene;

    const bool meshes_changed = scene->meshes_changed;
    const wn_result result = load(cmd, scene, wn_asset_get_contents(asset),
                                  desc ? desc : &(wn_load_desc){0}, &loaded->shown);
    if (result != WN_OK) {
        /* Instances come last and all at once, so only meshes are ever left to take back. */
        while (loaded->shown.mesh_count > 0) {
            wn_take_back_mesh(scene, loaded->shown.meshes[--loaded->shown.mesh_count]);
        }
        scene->meshes_changed = meshes_changed;
        wn_loaded_asset_destroy(&loaded->shown);
        return result;
    }
    *out = &loaded->shown;
    return WN_OK;
}

static void mark_meshes(wn_scene *scene, const wn_loaded_asset *loaded, bool marked)
{
    for (uint32_t i = 0; i < loaded->mesh_count; i++) {
        if (wn_is_mesh(scene, loaded->meshes[i])) {
            scene->meshes[wn_mesh_index(loaded->meshes[i])].marked = marked;
        }
    }
}

/* Returns how many of its instances are still there, and counts those that use one of its meshes.
 */
static uint32_t find_remaining(wn_scene *scene, const wn_loaded_asset *loaded,
                               wn_instance_id *remaining, uint32_t *of_own_meshes)
{
    mark_meshes(scene, loaded, true);
    uint32_t count = 0;
    for (uint32_t i = 0; i < loaded->instance_count; i++) {
        const wn_instance_id id = loaded->instances[i];
        if (wn_is_live(scene, id)) {
            remaining[count++] = id;
            *of_own_meshes += scene->meshes[scene->meshes[wn_mesh_of(scene, id)].base].marked;
        }
    }
    mark_meshes(scene, loaded, false);
    return count;
}

wn_result wn_scene_unload_asset(wn_scene *scene, wn_loaded_asset *loaded)
{
    if (!scene) {
        return WN_ERROR_INVALID_ARGUMENT;
    }
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host, loaded && ((loaded_asset *)loaded)->scene == scene,
               "loaded must have been loaded into this scene");
    wn_instance_id *remaining = wn_allocate(host, loaded->instance_count, sizeof *remaining);
    if (!remaining) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    uint32_t leaving = 0;
    const uint32_t count = find_remaining(scene, loaded, remaining, &leaving);
    wn_result result = wn_check_unused_meshes(scene, loaded->meshes, loaded->mesh_count, leaving);
    if (result == WN_OK) {
        result = wn_scene_remove_instances(scene, remaining, count);
    }
    wn_free(host, remaining);
    WN_TRY(result);
    WN_TRY(wn_scene_remove_meshes(scene, loaded->meshes, loaded->mesh_count));
    wn_loaded_asset_destroy(loaded);
    return WN_OK;
}

void wn_loaded_asset_destroy(wn_loaded_asset *loaded)
{
    if (loaded) {
        const wn_host *host = ((loaded_asset *)loaded)->host;
        wn_buffer_destroy(loaded->vertices);
        wn_buffer_destroy(loaded->indices_16);
        wn_buffer_destroy(loaded->indices_32);
        wn_buffer_destroy(loaded->meshlet_vertices);
        wn_buffer_destroy(loaded->meshlet_triangles);
        wn_free(host, loaded->meshes);
        wn_free(host, loaded->instances);
        wn_free(host, loaded);
    }
}
