/* An asset: a baked .wnw file in memory, checked through and through. This header needs no Vulkan,
 * and both winnow::winnow and winnow::bake provide it; <winnow/asset.h> puts an asset in a scene.
 *
 * An asset never changes, so any number of threads may read it. */
#ifndef WINNOW_ASSET_FILE_H
#define WINNOW_ASSET_FILE_H

#include <winnow/asset_layout.h>

typedef struct wn_asset wn_asset;

/* A file's sections as arrays. An empty one may be NULL. */
typedef struct wn_asset_contents {
    const wn_attribute *attributes;
    const void *vertices;
    const uint16_t *indices_16;
    const uint32_t *indices_32;
    const wn_meshlet *meshlets;
    const uint32_t *meshlet_vertices;
    const uint8_t *meshlet_triangles; /* Three bytes each, with no gaps. */
    const wn_asset_part *parts;
    const wn_asset_lod *lods;
    const wn_asset_mesh *meshes;
    const wn_asset_material *materials;
    const wn_asset_instance *instances;
    const wn_asset_node *nodes;
    const wn_asset_camera *cameras;
    const char *names; /* UTF-8 strings, each ended by a zero byte. */
    const wn_asset_hierarchy *hierarchies;
    const wn_meshlet_link *links;
    const wn_meshlet_group *groups;

    uint32_t vertex_stride; /* In bytes. */
    uint32_t attribute_count, vertex_count, index_16_count, index_32_count;
    uint32_t meshlet_count, meshlet_vertex_count, meshlet_triangle_count;
    uint32_t part_count, lod_count, mesh_count;
    uint32_t material_count, instance_count, node_count, camera_count;
    uint32_t names_size; /* In bytes. */
    uint32_t hierarchy_count, link_count, group_count;
} wn_asset_contents;

/* Where a call may take a `desc`, it may take NULL. */
typedef struct wn_asset_desc {
    wn_logger logger;       /* Hears why a file was refused. Default: silence. */
    wn_allocator allocator; /* Default: realloc and free. */
} wn_asset_desc;

/* These three give WN_ERROR_INVALID_FILE for what is truncated, altered or breaks a rule of the
 * format, and WN_ERROR_UNSUPPORTED for a newer version. Their time is linear in the file's size. */

/* Reads the whole file; WN_ERROR_IO if it cannot. `path` is as fopen takes it. */
WN_API wn_result wn_asset_open_file(const char *path, const wn_asset_desc *desc, wn_asset **out);

/* Borrows `data`, which must outlive the asset unchanged. Nothing is copied if it is aligned to
 * WN_ASSET_ALIGNMENT, as a mapped file is. */
WN_API wn_result wn_asset_open_memory(const void *data, size_t size, const wn_asset_desc *desc,
                                      wn_asset **out);

/* Lays out a copy of `contents` as a file. The same contents always give the same bytes. */
WN_API wn_result wn_asset_create(const wn_asset_contents *contents, const wn_asset_desc *desc,
                                 wn_asset **out);

WN_API void wn_asset_destroy(wn_asset *asset);

/* What these return lives as long as the asset. */

WN_API const wn_asset_contents *wn_asset_get_contents(const wn_asset *asset);

/* The file, to be written out as it is. */
WN_API const void *wn_asset_data(const wn_asset *asset);
WN_API size_t wn_asset_size(const wn_asset *asset);

/* The string for a material's or node's `name`; NULL for WN_ASSET_NONE. */
WN_API const char *wn_asset_name(const wn_asset *asset, uint32_t name);

/* NULL if the vertices have no such attribute. */
WN_API const wn_attribute *wn_asset_find_attribute(const wn_asset *asset, wn_semantic semantic,
                                                   uint32_t set);

/* Writes the first `count` components of one vertex's attribute as floats: normalized types scaled
 * as Vulkan does, integers by value, and 0 for -0 and for components that it lacks. `vertex` is the
 * start of the vertex, at any alignment. A null or invalid attribute gives zeros. */
WN_API void wn_attribute_decode(const wn_attribute *attribute, const void *vertex, uint32_t count,
                                float *out);

#endif
