#include "import/gltf/gltf.h"

#include "import/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

static void check_version(gltf *g)
{
    const char *version = gltf_string(g, gltf_object(g, gltf_root(g), "asset"), "version");
    if (!*version) {
        gltf_fail(g, gltf_root(g), "not glTF: it has no asset.version");
    } else if (strncmp(version, "2.", 2) != 0) {
        gltf_fail(g, gltf_root(g), "glTF %s is not supported, only glTF 2", version);
    }
}

static bool can_honour(const char *extension)
{
    static const char *const understood[] = {
        "KHR_mesh_quantization",   "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
        "KHR_meshopt_compression", "KHR_draco_mesh_compression", "MSFT_lod"};
    static const char *const not_geometry[] = {"_material",   "_texture",   "_light", "_packing_",
                                               "_techniques", "_animation", "_xmp"};
    for (uint32_t i = 0; i < COUNT_OF(understood); i++) {
        if (strcmp(extension, understood[i]) == 0) {
            return true;
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(not_geometry); i++) {
        if (strstr(extension, not_geometry[i])) {
            return true;
        }
    }
    return false;
}

static void check_extensions(gltf *g)
{
    const json_t *required = gltf_array(g, gltf_root(g), "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name) {
            gltf_fail(g, gltf_root(g), "extensionsRequired must hold strings");
        } else if (!can_honour(name)) {
            gltf_fail(g, gltf_root(g), "the required extension %s is not supported", name);
        }
    }
}

/* glTF has no word for it, so it is among the extras, which may hold anything. */
static bool ignores_shadows(gltf_item node)
{
    return json_is_false(json_object_get(json_object_get(node.json, "extras"), "receiveShadows"));
}

static void read_nodes(gltf *g)
{
    uint32_t count = gltf_count(g, "nodes");
    builder_add_nodes(&g->out, count);
    for (uint32_t n = 0; n < count && gltf_ok(g); n++) {
        gltf_item node = gltf_element(g, "nodes", n);
        builder_name_node(&g->out, n, gltf_string(g, node, "name"));
        g->out.model->node_ignores_shadows[n] = ignores_shadows(node);
    }
}

/* Cheap checks come first, so that a bad file is refused before its geometry is decoded. */
static void read_model(gltf *g)
{
    check_version(g);
    check_extensions(g);
    gltf_node *nodes = gltf_read_hierarchy(g);
    read_nodes(g);
    gltf_read_cameras(g, nodes);
    gltf_read_materials(g);
    gltf_read_meshes(g);
    gltf_read_levels(g, nodes);
    gltf_read_instances(g, nodes);
    free(nodes);
}

bool gltf_load(const builder *out, const char *path, byte_span file)
{
    gltf g = {.out = *out, .path = path};
    if (gltf_open(&g, file)) {
        read_model(&g);
    }
    gltf_close(&g);
    return gltf_ok(&g);
}
