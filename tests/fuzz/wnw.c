/* Whatever the bytes, the .wnw reader refuses them or gives an asset that is safe to follow
 * everywhere. Each input is given a true size and checksum, so that it gets as far as the rules. */
#include "asset/format/checksum.h"

#include <winnow/asset_file.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

/* Sections lie side by side, so the sanitizer would miss a step from one into the next. */
#define AT(file, array, count, index)                                                              \
    (require((uint64_t)(index) < (file)->count), &(file)->array[index])

static void follow_part(const wn_asset_contents *file, const wn_asset_part *part)
{
    (void)AT(file, materials, material_count, part->material);
    const uint64_t base = part->base_vertex;
    for (uint64_t i = part->first_index; i < (uint64_t)part->first_index + part->index_count; i++) {
        const uint32_t index = part->index_size == 2 ? *AT(file, indices_16, index_16_count, i)
                                                     : *AT(file, indices_32, index_32_count, i);
        require(base + index < file->vertex_count);
    }
    for (uint64_t m = 0; m < part->meshlet_count; m++) {
        const wn_meshlet *meshlet = AT(file, meshlets, meshlet_count, part->first_meshlet + m);
        for (uint64_t i = 0; i < meshlet->triangle_count * 3ULL; i++) {
            const uint64_t at = meshlet->first_triangle * 3ULL + i;
            require(at / 3 < file->meshlet_triangle_count);
            const uint64_t slot = (uint64_t)meshlet->first_vertex + file->meshlet_triangles[at];
            require(base + *AT(file, meshlet_vertices, meshlet_vertex_count, slot) <
                    file->vertex_count);
        }
    }
}

static void follow_mesh(const wn_asset_contents *file, const wn_asset_mesh *mesh)
{
    require(mesh->lod_count >= 1 && mesh->lod_count <= WN_MAX_LODS);
    for (uint64_t l = 0; l < mesh->lod_count; l++) {
        const wn_asset_lod *lod = AT(file, lods, lod_count, mesh->first_lod + l);
        for (uint64_t p = 0; p < lod->part_count; p++) {
            follow_part(file, AT(file, parts, part_count, lod->first_part + p));
        }
    }
}

static void follow_hierarchy(const wn_asset_contents *file, const wn_asset_hierarchy *h)
{
    const wn_asset_mesh *mesh = AT(file, meshes, mesh_count, h->mesh);
    require(h->lod_count >= 1 && h->lod_count <= mesh->lod_count);
    uint64_t next_link = h->first_link;
    for (uint64_t p = 0; p < file->lods[mesh->first_lod].part_count; p++) {
        const wn_asset_part *part = AT(file, parts, part_count, h->first_part + p);
        follow_part(file, part);
        for (uint32_t m = 0; m < part->meshlet_count; m++, next_link++) {
            const wn_meshlet_link *link = AT(file, links, link_count, next_link);
            const uint64_t ends[] = {link->made_from, link->replaced_by};
            for (int end = 0; end < 2; end++) {
                require(ends[end] == WN_ASSET_NONE ||
                        AT(file, groups, group_count, h->first_group + ends[end])->error > 0);
            }
        }
    }
}

static void follow_name(const wn_asset_contents *file, uint32_t name)
{
    require(name == WN_ASSET_NONE ||
            memchr(AT(file, names, names_size, name), 0, file->names_size - name));
}

static void follow_everything(const wn_asset_contents *file)
{
    for (uint32_t i = 0; i < file->mesh_count; i++) {
        follow_mesh(file, &file->meshes[i]);
    }
    for (uint32_t i = 0; i < file->hierarchy_count; i++) {
        follow_hierarchy(file, &file->hierarchies[i]);
    }
    for (uint32_t i = 0; i < file->material_count; i++) {
        follow_name(file, file->materials[i].name);
    }
    for (uint32_t i = 0; i < file->instance_count; i++) {
        const wn_asset_instance *instance = &file->instances[i];
        (void)AT(file, meshes, mesh_count, instance->mesh);
        if (instance->node != WN_ASSET_NONE) {
            follow_name(file, AT(file, nodes, node_count, instance->node)->name);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wn_asset_header *header = size >= sizeof *header ? malloc(size) : NULL;
    if (header) {
        memcpy(header, data, size);
        header->size = size;
        header->checksum = wn_file_checksum(header, size);
    }
    wn_asset *asset;
    if (wn_asset_open_memory(header ? (const void *)header : data, size, NULL, &asset) == WN_OK) {
        follow_everything(wn_asset_get_contents(asset));

        /* What can be read can be written again, which also reads every byte of every section. */
        wn_asset *copy;
        require(wn_asset_create(wn_asset_get_contents(asset), NULL, &copy) == WN_OK);
        wn_asset_destroy(copy);
        wn_asset_destroy(asset);
    }
    free(header);
    return 0;
}
