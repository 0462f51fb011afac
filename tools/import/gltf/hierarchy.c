/* Which nodes are in the scene, and where. */
#include "import/gltf/reader.h"

#include <stdlib.h>

static affine local_transform(gltf *g, gltf_item node)
{
    if (gltf_has(node, "matrix")) {
        double m[16] = {0};
        gltf_numbers(g, node, "matrix", m, COUNT_OF(m));
        return (affine){
            {{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}};
    }
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    gltf_numbers(g, node, "translation", translation, COUNT_OF(translation));
    gltf_numbers(g, node, "rotation", rotation, COUNT_OF(rotation));
    gltf_numbers(g, node, "scale", scale, COUNT_OF(scale));
    return affine_from_trs(translation, rotation, scale);
}

static void read_nodes(gltf *g, gltf_node *nodes, uint32_t count)
{
    for (uint32_t n = 0; n < count && gltf_ok(g); n++) {
        gltf_item node = gltf_element(g, "nodes", n);
        nodes[n].world = local_transform(g, node);
        const json_t *children = gltf_array(g, node, "children");
        for (size_t i = 0; i < json_array_size(children) && gltf_ok(g); i++) {
            gltf_item child = gltf_resolve(g, node, json_array_get(children, i), "nodes");
            if (nodes[child.index].has_parent) {
                gltf_fail(g, child, "is a child twice over, or part of a cycle");
            }
            nodes[child.index].has_parent = true;
        }
        const json_t *stand_ins = gltf_stand_ins(g, node);
        for (size_t i = 0; i < json_array_size(stand_ins); i++) {
            nodes[gltf_resolve(g, node, json_array_get(stand_ins, i), "nodes").index].is_stand_in =
                true;
        }
    }
}

/* The default scene, else the first; a file without scenes shows all that it has. */
static void mark_scene_roots(gltf *g, gltf_node *nodes, uint32_t count)
{
    gltf_item scene = gltf_follow(g, gltf_root(g), "scene", "scenes");
    if (!scene.json && gltf_count(g, "scenes") > 0) {
        scene = gltf_element(g, "scenes", 0);
    }
    for (uint32_t n = 0; n < count; n++) {
        nodes[n].in_scene = !scene.json && !nodes[n].has_parent && !nodes[n].is_stand_in;
    }
    const json_t *roots = gltf_array(g, scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        gltf_item root = gltf_resolve(g, scene, json_array_get(roots, i), "nodes");
        if (root.json) {
            nodes[root.index].in_scene = true;
        }
    }
}

/* Breadth first from the roots. No node has two parents, so each is queued at most once, and those
 * never reached hang from a cycle. */
static void inherit_from_parents(gltf *g, gltf_node *nodes, uint32_t count)
{
    uint32_t *queue = builder_allocate(&g->out, count, sizeof *queue);
    if (!queue) {
        return;
    }
    uint32_t queued = 0;
    for (uint32_t n = 0; n < count; n++) {
        if (!nodes[n].has_parent) {
            queue[queued++] = n;
        }
    }
    for (uint32_t next = 0; next < queued; next++) {
        const gltf_node *parent = &nodes[queue[next]];
        gltf_item item = gltf_element(g, "nodes", queue[next]);
        const json_t *children = gltf_array(g, item, "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            uint32_t child = gltf_resolve(g, item, json_array_get(children, i), "nodes").index;
            nodes[child].world = affine_product(&parent->world, &nodes[child].world);
            nodes[child].in_scene = nodes[child].in_scene || parent->in_scene;
            queue[queued++] = child;
        }
    }
    if (queued < count) {
        gltf_fail(g, gltf_root(g), "the nodes form a cycle");
    }
    free(queue);
}

/* A scene that only repeats nodes of the default one loses nothing. The others are not used, so a
 * fault in them is no reason to refuse the file. */
static void note_other_scenes(gltf *g, const gltf_node *nodes, uint32_t count)
{
    const json_t *scenes = json_object_get(g->root, "scenes");
    for (size_t s = 0; s < json_array_size(scenes); s++) {
        const json_t *roots = json_object_get(json_array_get(scenes, s), "nodes");
        for (size_t i = 0; i < json_array_size(roots); i++) {
            double root = json_number_value(json_array_get(roots, i));
            if (root >= 0 && root < count && !nodes[(uint32_t)root].in_scene) {
                g->out.model->left_out |= MODEL_OTHER_SCENES;
            }
        }
    }
}

gltf_node *gltf_read_hierarchy(gltf *g)
{
    uint32_t count = gltf_count(g, "nodes");
    gltf_node *nodes = builder_allocate(&g->out, count, sizeof *nodes);
    if (nodes) {
        read_nodes(g, nodes, count);
        mark_scene_roots(g, nodes, count);
        inherit_from_parents(g, nodes, count);
        note_other_scenes(g, nodes, count);
    }
    return nodes;
}
