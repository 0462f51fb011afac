/* MSFT_lod: a node lists the nodes that stand in for it from afar. Their meshes become the coarser
 * levels of its own. */
#include "import/gltf/reader.h"

#include <math.h>

/* The author gives screen coverages, where Winnow wants errors. A level gets the error that is one
 * pixel at its coverage of a square screen of this size. */
#define SCREEN_PIXELS 1080.0

const json_t *gltf_stand_ins(gltf *g, gltf_item node)
{
    return gltf_array(g, gltf_extension(g, node, "MSFT_lod"), "ids");
}

/* Levels share one transform. Exporters either repeat it or leave it out. */
static bool is_placed_alike(gltf_item stand_in, gltf_item node)
{
    static const char *const keys[] = {"matrix", "translation", "rotation", "scale"};
    bool alike = true;
    for (uint32_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *own = json_object_get(stand_in.json, keys[i]);
        alike = alike && (!own || json_equal(own, json_object_get(node.json, keys[i])));
    }
    return alike;
}

/* Below which `level` is drawn. Without the author's word, each halving of size is a level. */
static double coverage_of(gltf_item node, uint32_t level)
{
    const json_t *list =
        json_object_get(json_object_get(node.json, "extras"), "MSFT_screencoverage");
    double coverage = json_number_value(json_array_get(list, level - 1));
    return coverage > 0 ? fmax(coverage, 1e-12) : pow(0.25, level);
}

/* False if some level could not be kept. */
static bool add_levels(gltf *g, gltf_item node, const json_t *stand_ins)
{
    model_mesh *meshes = g->out.model->meshes;
    gltf_item finest = gltf_follow(g, node, "mesh", "meshes");
    if (!finest.json || meshes[finest.index].lods[0].part_count == 0) {
        return false;
    }
    model_mesh *mesh = &meshes[finest.index];
    for (uint32_t level = 1; level <= json_array_size(stand_ins); level++) {
        gltf_item stand_in = gltf_resolve(g, node, json_array_get(stand_ins, level - 1), "nodes");
        gltf_item coarse = gltf_follow(g, stand_in, "mesh", "meshes");
        if (!coarse.json || level == WN_MAX_LODS || !is_placed_alike(stand_in, node) ||
            meshes[coarse.index].lods[0].part_count == 0) {
            return false;
        }
        if (level == mesh->lod_count) {
            double error = 2 * mesh->radius / (sqrt(coverage_of(node, level)) * SCREEN_PIXELS);
            builder_add_level(&g->out, finest.index, coarse.index,
                              (float)fmin(error, WN_MAX_COORDINATE));
        } else if (mesh->lods[level].first_part != meshes[coarse.index].lods[0].first_part) {
            return false; /* An earlier node gave this mesh other levels. */
        }
    }
    return !gltf_has(node, "children");
}

void gltf_read_levels(gltf *g, const gltf_node *nodes)
{
    for (uint32_t n = 0; n < g->out.model->node_count && gltf_ok(g); n++) {
        gltf_item node = gltf_element(g, "nodes", n);
        const json_t *stand_ins = gltf_stand_ins(g, node);
        if (nodes[n].in_scene && json_array_size(stand_ins) && !add_levels(g, node, stand_ins)) {
            g->out.model->left_out |= MODEL_SOME_LODS;
        }
    }
}
