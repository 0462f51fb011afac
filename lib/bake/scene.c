#include "bake/scene.h"

#include "asset/format/rules.h"

#include <string.h>

static const wn_bake_material PLAIN = {.colour = {1, 1, 1, 1}};

/* Without `text` it only measures. */
typedef struct names {
    char *text;
    uint64_t size;
} names;

static uint32_t add_name(names *n, const char *name)
{
    if (!name) {
        return WN_ASSET_NONE;
    }
    const size_t size = strlen(name) + 1;
    if (n->text) {
        memcpy(n->text + n->size, name, size);
    }
    n->size += size;
    return (uint32_t)(n->size - size);
}

static void convert(const wn_bake_desc *desc, names *n, wn_asset_material *materials,
                    wn_asset_node *nodes)
{
    for (uint32_t i = 0; i < WN_MAX(desc->material_count, 1); i++) {
        const wn_bake_material *from = desc->material_count ? &desc->materials[i] : &PLAIN;
        materials[i] = (wn_asset_material){.name = add_name(n, from->name),
                                           .flags = from->flags,
                                           .alpha_mode = (uint32_t)from->alpha_mode,
                                           .alpha_cutoff = from->alpha_cutoff};
        memcpy(materials[i].colour, from->colour, sizeof from->colour);
    }
    for (uint32_t i = 0; i < desc->node_count; i++) {
        nodes[i] = (wn_asset_node){add_name(n, desc->nodes[i].name), desc->nodes[i].flags};
    }
}

static wn_result check_array(const wn_host *host, const void *array, uint32_t count, uint32_t most,
                             const char *name)
{
    WN_REQUIRE(host, array || count == 0, "%s must not be null", name);
    WN_CHECK(host, count <= most, WN_ERROR_LIMIT, "there must be at most %u %s", most, name);
    return WN_OK;
}

wn_result wn_gather_scene(wn_arena *arena, const wn_bake_desc *desc, wn_asset_contents *contents)
{
    const wn_host *host = &arena->crew->host;
    WN_TRY(check_array(host, desc->materials, desc->material_count, WN_MAX_BATCHES, "materials"));
    WN_TRY(check_array(host, desc->instances, desc->instance_count, WN_MAX_INSTANCES, "instances"));
    WN_TRY(check_array(host, desc->nodes, desc->node_count, WN_MAX_ASSET_RECORDS, "nodes"));
    WN_TRY(check_array(host, desc->cameras, desc->camera_count, WN_MAX_ASSET_RECORDS, "cameras"));

    const uint32_t material_count = WN_MAX(desc->material_count, 1);
    wn_asset_material *materials = wn_take(arena, material_count, sizeof *materials);
    wn_asset_node *nodes = wn_take(arena, desc->node_count, sizeof *nodes);
    if (!materials || !nodes) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    names measured = {0};
    convert(desc, &measured, materials, nodes);
    WN_CHECK(host, measured.size <= WN_MAX_ASSET_RECORDS, WN_ERROR_LIMIT,
             "the names must take at most %u bytes", WN_MAX_ASSET_RECORDS);
    names written = {.text = wn_take(arena, (size_t)measured.size, 1)};
    if (!written.text) {
        return WN_ERROR_OUT_OF_MEMORY;
    }
    convert(desc, &written, materials, nodes);

    *contents = (wn_asset_contents){.attributes = desc->attributes,
                                    .materials = materials,
                                    .instances = desc->instances,
                                    .nodes = nodes,
                                    .cameras = desc->cameras,
                                    .names = written.text,
                                    .vertex_stride = desc->vertex_stride,
                                    .attribute_count = desc->attribute_count,
                                    .mesh_count = desc->mesh_count,
                                    .material_count = material_count,
                                    .instance_count = desc->instance_count,
                                    .node_count = desc->node_count,
                                    .camera_count = desc->camera_count,
                                    .names_size = (uint32_t)written.size};
    return wn_check_asset_scene(host, contents);
}

typedef struct renumbering {
    const wn_asset_instance *from;
    wn_asset_instance *to;
    const uint32_t *mesh_indices;
} renumbering;

static void renumber(void *context, uint32_t first, uint32_t end)
{
    const renumbering *r = context;
    for (uint32_t i = first; i < end; i++) {
        r->to[i] = r->from[i];
        r->to[i].mesh = r->mesh_indices[r->from[i].mesh];
    }
}

bool wn_renumber_instances(wn_arena *arena, const uint32_t *mesh_indices,
                           wn_asset_contents *contents)
{
    renumbering r = {contents->instances, wn_take(arena, contents->instance_count, sizeof *r.to),
                     mesh_indices};
    contents->instances = r.to;
    return wn_for_ranges(arena->crew, contents->instance_count, WN_GRAIN, renumber, &r);
}
