#include "scene/storage.h"

#include <winnow/scene.h>

uint32_t wn_node_count(uint32_t slots, uint32_t level)
{
    return wn_divide_up(slots, 1U << (WN_FANOUT_BITS * (level + 1)));
}

size_t wn_mesh_bytes(int array)
{
    static const size_t bytes[WN_MESH_ARRAYS] = {[WN_MESH_LODS] = sizeof(WnMeshLods),
                                                 [WN_MESH_BOUNDS] = sizeof(WnMeshBounds),
                                                 [WN_MESH_LOD_BOUNDS] =
                                                     sizeof(WnMeshBounds[WN_MAX_LODS])};
    return bytes[array];
}

wn_result wn_mesh_tables_create(wn_context *context, uint32_t meshes, wn_mesh_tables *out)
{
    /* So that no padding comes between the two arrays of bounds. */
    out->capacity = wn_round_up(WN_MAX(meshes, 1), WN_ARRAY_ALIGNMENT / sizeof(WnMeshBounds));
    for (int i = 0; i < WN_MESH_ARRAYS; i++) {
        out->arrays[i].size = out->capacity * wn_mesh_bytes(i);
    }
    WN_TRY(wn_arrays_allocate(context, 0, out->arrays, WN_MESH_ARRAYS, &out->buffer));
    wn_name_buffer(out->buffer, "scene meshes");
    return WN_OK;
}

size_t wn_bundle_bytes(int array)
{
    static const size_t bytes[WN_MESHLET_ARRAYS] = {
        [WN_MESHLET_SPHERES] = sizeof(wn_vec4[WN_BUNDLE]),
        [WN_MESHLET_CONES] = sizeof(wn_vec4[WN_BUNDLE]),
        [WN_MESHLET_RECORDS] = sizeof(WnPackedMeshlet[WN_BUNDLE]),
        [WN_BUNDLE_SPHERES] = sizeof(wn_vec4),
        [WN_BUNDLE_CONES] = sizeof(wn_vec4),
        [WN_BUNDLE_SOURCES] = sizeof(WnPartSource)};
    return bytes[array];
}

wn_result wn_meshlet_tables_create(wn_context *context, uint32_t bundles, wn_meshlet_tables *out)
{
    out->capacity = bundles;
    for (int i = 0; i < WN_MESHLET_ARRAYS; i++) {
        out->arrays[i].size = bundles * wn_bundle_bytes(i);
    }
    WN_TRY(wn_arrays_allocate(context, 0, out->arrays, WN_MESHLET_ARRAYS, &out->buffer));
    wn_name_buffer(out->buffer, "scene meshlets");
    return WN_OK;
}

wn_result wn_instance_array_create(wn_context *context, int array, uint32_t capacity,
                                   wn_buffer **out)
{
    static const struct {
        VkDeviceSize size;
        const char *name;
    } kinds[WN_INSTANCE_ARRAYS] = {
        [WN_INSTANCE_TRANSFORMS] = {sizeof(WnTransform), "scene transforms"},
        [WN_INSTANCE_DETAILS] = {sizeof(WnDetail), "scene details"},
        [WN_INSTANCE_REMAINDERS] = {sizeof(WnRemainder), "scene remainders"},
        [WN_INSTANCE_PREVIOUS] = {sizeof(WnPrevious), "scene previous transforms"},
        [WN_INSTANCE_OWN_BOUNDS] = {sizeof(WnMeshBounds), "scene bounds"}};
    WN_TRY(wn_buffer_allocate(context, capacity * kinds[array].size, 0, WN_MEMORY_DEVICE, out));
    wn_name_buffer(*out, kinds[array].name);
    return WN_OK;
}

wn_result wn_tree_create(wn_context *context, uint32_t slots, wn_tree *out)
{
    out->capacity = wn_round_up(WN_MAX(slots, 1), WN_SLOTS_PER_BRANCH);
    for (uint32_t level = 0; level < WN_LEVELS; level++) {
        const VkDeviceSize nodes = wn_round_up(wn_node_count(out->capacity, level), WN_FANOUT);
        out->arrays[WN_TREE_NODES + level].size = nodes * sizeof(WnNode);
        out->arrays[WN_TREE_STALE + level].size = nodes / 8;
    }
    out->arrays[WN_TREE_TAGS].size = out->capacity * sizeof(WnTag);
    out->arrays[WN_TREE_SPHERES].size = out->capacity * sizeof(wn_vec4);
    WN_TRY(wn_arrays_allocate(context, 0, out->arrays, WN_TREE_ARRAYS, &out->buffer));
    wn_name_buffer(out->buffer, "scene tree");
    return WN_OK;
}

void wn_cmd_init_tree(VkCommandBuffer cmd, const wn_context *context, const wn_tree *tree,
                      const wn_tree *from)
{
    for (int i = 0; i < WN_TREE_ARRAYS; i++) {
        const wn_span array = tree->arrays[i];
        const VkDeviceSize kept = from->arrays[i].size;
        wn_cmd_copy(cmd, context, from->arrays[i], array);
        wn_cmd_clear(cmd, context, wn_subspan(array, kept, array.size - kept));
    }
}
