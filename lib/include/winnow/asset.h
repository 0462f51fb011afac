/* Putting a baked asset into a scene. <winnow/asset_file.h> opens one. */
#ifndef WINNOW_ASSET_H
#define WINNOW_ASSET_H

#include <winnow/asset_file.h>
#include <winnow/pass.h>
#include <winnow/scene.h>

typedef struct wn_load_desc {
    /* Material m is drawn in batch first_batch + m, or with `batches`, which has an entry for each
     * material, in first_batch + batches[m]. */
    uint32_t first_batch;
    const uint32_t *batches;

    bool blended_no_depth_write; /* Parts in a WN_ALPHA_BLEND material get no_depth_write. */
    bool meshes_only;            /* Adds no instances, for a host that places the meshes itself. */
    bool mesh_tasks;             /* Also uploads what WN_GRAIN_MESH_TASKS reads. */
    uint32_t layer;              /* Of every instance. */
} wn_load_desc;

/* What loading made. It owns its buffers and arrays, and needs the asset no longer. */
typedef struct wn_loaded_asset {
    /* Each holds the section of that name, and is NULL if the section is empty. If blended parts
     * have both sizes of index, indices_32 goes on with the narrow ones widened, so that they all
     * can be sorted together. */
    wn_buffer *vertices, *indices_16, *indices_32;
    wn_buffer *meshlet_vertices, *meshlet_triangles; /* With mesh_tasks. */

    /* For `vertices` in slot 0. Set 0 of each semantic is at the location of that wn_semantic's
     * value, so one shader serves every asset. Other sets and custom attributes follow from
     * WN_SEMANTIC_CUSTOM in the asset's order, as far as there are locations. */
    wn_vertex_layout layout;

    /* In the asset's order. An instance's `user` is its place in that order. */
    wn_mesh_id *meshes;
    wn_instance_id *instances;
    uint32_t mesh_count, instance_count;
} wn_loaded_asset;

/* Uploads the geometry and adds the meshes and instances: all of it or, on an error, nothing. It
 * changes the scene as <winnow/scene.h> says. `desc` may be NULL. */
WN_API wn_result wn_cmd_load_asset(VkCommandBuffer cmd, wn_scene *scene, const wn_asset *asset,
                                   const wn_load_desc *desc, wn_loaded_asset **out);

/* Removes its meshes and those of its instances that are left, and destroys it. No other instance
 * may still have one of the meshes. Update the scene and cull before a later frame draws. */
WN_API wn_result wn_scene_unload_asset(wn_scene *scene, wn_loaded_asset *loaded);

/* The scene's meshes borrow the buffers, so first remove them or destroy the
 * scene. The context must still be there. */
WN_API void wn_loaded_asset_destroy(wn_loaded_asset *loaded);

/* VK_FORMAT_UNDEFINED if it has no valid type and number of components. */
WN_API VkFormat wn_attribute_format(const wn_attribute *attribute);

#endif
