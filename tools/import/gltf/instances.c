/* A node with a mesh gives one instance, or with EXT_mesh_gpu_instancing one for each element of
 * its attributes. */
#include "import/gltf/reader.h"

#include <stdlib.h>

typedef struct placement {
    gltf_item node;
    uint32_t mesh;
    uint32_t count;
    gltf_accessor translations, rotations, scales;
} placement;

typedef struct pose {
    float translation[3], rotation[4], scale[3];
} pose;

static void open_instancing(gltf *g, gltf_item attributes, placement *p)
{
    p->translations = gltf_open_accessor(g, attributes, "TRANSLATION", 3);
    p->rotations = gltf_open_accessor(g, attributes, "ROTATION", 4);
    p->scales = gltf_open_accessor(g, attributes, "SCALE", 3);

    const gltf_accessor *accessors[] = {&p->translations, &p->rotations, &p->scales};
    size_t known = 0;
    for (uint32_t i = 0; i < COUNT_OF(accessors); i++) {
        if (!accessors[i]->item.json) {
            continue;
        }
        if (known > 0 && accessors[i]->count != p->count) {
            gltf_fail(g, p->node, "its instancing attributes differ in count");
        }
        p->count = accessors[i]->count;
        known++;
    }
    if (json_object_size(attributes.json) > known) {
        g->out.model->left_out |= MODEL_CUSTOM_ATTRIBUTES;
    }
}

/* The count is zero for a node that places no triangles. */
static placement open_placement(gltf *g, const gltf_node *nodes, uint32_t node)
{
    placement p = {.node = gltf_element(g, "nodes", node)};
    gltf_item mesh = gltf_follow(g, p.node, "mesh", "meshes");
    if (mesh.json && nodes[node].in_scene && g->out.model->meshes[mesh.index].lods[0].part_count) {
        p.mesh = mesh.index;
        p.count = 1;
        gltf_item instancing = gltf_extension(g, p.node, "EXT_mesh_gpu_instancing");
        open_instancing(g, gltf_object(g, instancing, "attributes"), &p);
    }
    return p;
}

static affine affine_from_pose(const pose *p)
{
    return affine_from_trs(
        (double[]){p->translation[0], p->translation[1], p->translation[2]},
        (double[]){p->rotation[0], p->rotation[1], p->rotation[2], p->rotation[3]},
        (double[]){p->scale[0], p->scale[1], p->scale[2]});
}

static void place(gltf *g, const placement *p, const affine *node_to_world, model_instance *out)
{
    pose *poses = builder_allocate(&g->out, p->count, sizeof *poses);
    if (!poses) {
        return;
    }
    for (uint32_t i = 0; i < p->count; i++) {
        poses[i] = (pose){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    }
    gltf_read_floats(g, &p->translations, poses->translation, sizeof *poses);
    gltf_read_floats(g, &p->rotations, poses->rotation, sizeof *poses);
    gltf_read_floats(g, &p->scales, poses->scale, sizeof *poses);

    for (uint32_t i = 0; i < p->count && gltf_ok(g); i++) {
        affine local = affine_from_pose(&poses[i]);
        affine world = affine_product(node_to_world, &local);
        out[i] = (model_instance){.mesh = p->mesh, .node = p->node.index};
        if (!affine_round(&world, &out[i].transform)) {
            gltf_fail(g, p->node, "its transform is not finite, or is beyond %g",
                      WN_MAX_COORDINATE);
        }
    }
    free(poses);
}

void gltf_read_instances(gltf *g, const gltf_node *nodes)
{
    uint32_t node_count = g->out.model->node_count;
    uint64_t unbacked_before = g->unbacked_elements;
    uint64_t total = 0;
    for (uint32_t node = 0; node < node_count && gltf_ok(g); node++) {
        total += open_placement(g, nodes, node).count;
    }
    builder_require_triangles(&g->out, total);

    model_instance *next = builder_add_instances(&g->out, total);
    g->unbacked_elements = unbacked_before; /* The same accessors are about to be opened again. */
    for (uint32_t node = 0; node < node_count && gltf_ok(g); node++) {
        placement p = open_placement(g, nodes, node);
        if (p.count > 0) {
            place(g, &p, &nodes[node].world, next);
            next += p.count;
        }
    }
}
