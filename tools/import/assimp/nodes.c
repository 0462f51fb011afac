/* assimp's tree of nodes becomes names, instances and cameras. */
#include "import/assimp/reader.h"
#include "import/camera.h"

#include <math.h>
#include <stdlib.h>

typedef struct placed_node {
    const struct aiNode *source;
    affine world;
} placed_node;

/* The last mesh that began with a given part, and the node that it was made for. */
typedef struct made_mesh {
    const struct aiNode *node;
    uint32_t index;
} made_mesh;

static affine local_transform(const struct aiNode *node)
{
    const struct aiMatrix4x4 *t = &node->mTransformation;
    return (affine){
        {{t->a1, t->a2, t->a3, t->a4}, {t->b1, t->b2, t->b3, t->b4}, {t->c1, t->c2, t->c3, t->c4}}};
}

/* Breadth first, for the caller to free. */
static placed_node *flatten(builder *b, const struct aiNode *root, uint32_t *count)
{
    size_t capacity = 1;
    placed_node *nodes = builder_allocate(b, capacity, sizeof *nodes);
    if (nodes) {
        nodes[(*count)++] = (placed_node){root, local_transform(root)};
    }
    for (uint32_t next = 0; next < *count; next++) {
        const placed_node parent = nodes[next];
        nodes = builder_reserve(b, nodes, &capacity, (size_t)*count + parent.source->mNumChildren,
                                sizeof *nodes);
        for (uint32_t i = 0; i < parent.source->mNumChildren && !b->failed; i++) {
            const struct aiNode *child = parent.source->mChildren[i];
            affine local = local_transform(child);
            nodes[(*count)++] = (placed_node){child, affine_product(&parent.world, &local)};
        }
    }
    return nodes;
}

/* Nodes that list the same parts are instances of one mesh. */
static uint32_t mesh_of(builder *b, const struct aiNode *node, const model_part *parts,
                        made_mesh *made)
{
    made_mesh *last = &made[node->mMeshes[0]];
    if (!last->node || last->node->mNumMeshes != node->mNumMeshes ||
        memcmp(last->node->mMeshes, node->mMeshes, node->mNumMeshes * sizeof *node->mMeshes) != 0) {
        model_lod finest = {.first_part = b->model->part_count};
        for (uint32_t i = 0; i < node->mNumMeshes; i++) {
            if (parts[node->mMeshes[i]].index_count > 0) {
                builder_add_part(b, parts[node->mMeshes[i]]);
                finest.part_count++;
            }
        }
        *last = (made_mesh){node, builder_add_mesh(b, &finest, 1)};
    }
    return last->index;
}

static void add_instance(builder *b, const placed_node *node, uint32_t index, uint32_t mesh)
{
    if (b->failed || b->model->meshes[mesh].lods[0].part_count == 0) {
        return;
    }
    model_instance instance = {.mesh = mesh, .node = index};
    if (!affine_round(&node->world, &instance.transform)) {
        BUILDER_FAIL(b, "the transform of \"%.200s\" is not finite, or is beyond %g",
                     node->source->mName.data, WN_MAX_COORDINATE);
    }
    model_instance *out = builder_add_instances(b, 1);
    if (out) {
        *out = instance;
    }
}

static const char *read_camera(const struct aiCamera *source, const affine *node_to_world,
                               model_camera *camera)
{
    /* assimp's default angle, which its COLLADA reader takes for degrees. */
    if (fabs(source->mHorizontalFOV - M_PI_4 * M_PI / 180) < 1e-8) {
        return "is orthographic or has a yfov alone, which assimp does not read from COLLADA";
    }
    float aspect = source->mAspect > 0 ? source->mAspect : 1;
    *camera = (model_camera){.orthographic = source->mOrthographicWidth > 0,
                             .y_fov = 2 * atanf(tanf(source->mHorizontalFOV / 2) / aspect),
                             .half_height = source->mOrthographicWidth / aspect,
                             .z_near = source->mClipPlaneNear,
                             .z_far = source->mClipPlaneFar};
    /* The X axis follows from the other two. */
    const affine local = {{{0, source->mUp.x, -source->mLookAt.x, source->mPosition.x},
                           {0, source->mUp.y, -source->mLookAt.y, source->mPosition.y},
                           {0, source->mUp.z, -source->mLookAt.z, source->mPosition.z}}};
    const affine world = affine_product(node_to_world, &local);
    const char *fault = camera_place(&world, camera);
    return fault ? fault : camera_check_lens(camera);
}

bool assimp_read_cameras(builder *b, const struct aiScene *scene)
{
    model *m = b->model;
    uint32_t count = 0;
    placed_node *nodes = scene->mNumCameras ? flatten(b, scene->mRootNode, &count) : NULL;
    bool certain = true;
    free(m->cameras);
    m->cameras = builder_allocate(b, scene->mNumCameras, sizeof *m->cameras);
    for (m->camera_count = 0; m->camera_count < scene->mNumCameras && !b->failed;
         m->camera_count++) {
        const struct aiCamera *source = scene->mCameras[m->camera_count];
        model_camera *camera = &m->cameras[m->camera_count];
        const placed_node *owner = NULL;
        for (uint32_t n = 0; n < count; n++) {
            if (strcmp(nodes[n].source->mName.data, source->mName.data) == 0) {
                certain = certain && !owner;
                owner = owner ? owner : &nodes[n];
            }
        }
        camera->fault = owner ? read_camera(source, &owner->world, camera) : CAMERA_UNPLACED;
    }
    free(nodes);
    return certain;
}

static const char *collada_id(const struct aiNode *node)
{
    const struct aiMetadata *data = node->mMetaData;
    for (uint32_t i = 0; data && i < data->mNumProperties; i++) {
        if (data->mValues[i].mType == AI_AISTRING &&
            strcmp(data->mKeys[i].data, "Collada_id") == 0) {
            return ((const struct aiString *)data->mValues[i].mData)->data;
        }
    }
    return "";
}

/* A COLLADA node without a name goes by its id, not by the one that assimp makes up. */
static const char *name_of(const struct aiNode *node)
{
    return strstr(node->mName.data, "$ColladaAutoName$") ? collada_id(node) : node->mName.data;
}

static bool has_meshes(builder *b, const struct aiScene *scene, const struct aiNode *node)
{
    for (uint32_t i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes) {
            BUILDER_FAIL(b, "a mesh of \"%.200s\" is missing", node->mName.data);
        }
    }
    return node->mNumMeshes > 0 && !b->failed;
}

void assimp_read_nodes(builder *b, const struct aiScene *scene, const model_part *parts)
{
    uint32_t count = 0;
    placed_node *nodes = flatten(b, scene->mRootNode, &count);
    made_mesh *made = builder_allocate(b, scene->mNumMeshes, sizeof *made);
    builder_add_nodes(b, count);
    for (uint32_t n = 0; n < count && !b->failed; n++) {
        builder_name_node(b, n, name_of(nodes[n].source));
        if (has_meshes(b, scene, nodes[n].source)) {
            add_instance(b, &nodes[n], n, mesh_of(b, nodes[n].source, parts, made));
        }
    }
    free(made);
    free(nodes);
}
