#include "import/gltf/gltf.h"

#include "import/gltf/reader.h"

#include <stdio.h>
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
    /* With MSFT_lod, the scene's own nodes are the finest level. */
    static const char *const understood[] = {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                                             "MSFT_lod"};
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

static char *copy_name(gltf *g, gltf_item node)
{
    char numbered[sizeof "node 4294967295"];
    const char *name = gltf_string(g, node, "name");
    if (!*name) {
        (void)snprintf(numbered, sizeof numbered, "node %u", node.index);
        name = numbered;
    }
    char *copy = builder_allocate(&g->out, strlen(name) + 1, 1);
    for (size_t i = 0; copy && name[i]; i++) {
        /* Names are listed one to a line. */
        copy[i] = (char)((unsigned char)name[i] < ' ' ? ' ' : name[i]);
    }
    return copy;
}

/* glTF has no word for it, so it is among the extras, which may hold anything. */
static bool ignores_shadows(gltf_item node)
{
    return json_is_false(json_object_get(json_object_get(node.json, "extras"), "receiveShadows"));
}

static void read_nodes(gltf *g)
{
    model *m = g->out.model;
    uint32_t count = gltf_count(g, "nodes");
    m->node_names = builder_allocate(&g->out, count, sizeof *m->node_names);
    m->node_ignores_shadows = builder_allocate(&g->out, count, sizeof *m->node_ignores_shadows);
    for (; m->node_count < count && gltf_ok(g); m->node_count++) {
        gltf_item node = gltf_element(g, "nodes", m->node_count);
        m->node_names[m->node_count] = copy_name(g, node);
        m->node_ignores_shadows[m->node_count] = ignores_shadows(node);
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
