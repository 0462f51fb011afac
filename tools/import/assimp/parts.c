/* What assimp calls a mesh has one material, and so is a part. */
#include "import/assimp/reader.h"
#include "import/polygons.h"

#include <assimp/material.h>
#include <cglm/vec3.h>

_Static_assert(sizeof(struct aiVector3D) == 3 * sizeof(float), "positions are read as floats");

static void read_material(builder *b, const struct aiMaterial *source)
{
    struct aiString name = {0};
    struct aiColor4D diffuse = {1, 1, 1, 1};
    float opacity = 1;
    int two_sided = 0;
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    aiGetMaterialFloatArray(source, AI_MATKEY_OPACITY, &opacity, NULL);
    aiGetMaterialIntegerArray(source, AI_MATKEY_TWOSIDED, &two_sided, NULL);

    bool has_cutout = aiGetMaterialTextureCount(source, aiTextureType_OPACITY) > 0;
    model_material material = {.alpha = opacity < 1  ? MODEL_BLENDED
                                        : has_cutout ? MODEL_MASKED
                                                     : MODEL_OPAQUE,
                               .alpha_cutoff = 0.5F,
                               .double_sided = two_sided != 0,
                               .textured =
                                   aiGetMaterialTextureCount(source, aiTextureType_DIFFUSE) > 0};
    builder_add_named_material(b, material, name.data,
                               (double[]){diffuse.r, diffuse.g, diffuse.b, opacity});
}

void assimp_read_materials(builder *b, const struct aiScene *scene)
{
    for (uint32_t i = 0; i < scene->mNumMaterials; i++) {
        read_material(b, scene->mMaterials[i]);
    }
}

static void store(struct aiVector3D v, vec3 out)
{
    glm_vec3_copy((vec3){v.x, v.y, v.z}, out);
}

static void read_tangent(const struct aiMesh *mesh, uint32_t v, float out[4])
{
    vec3 normal;
    vec3 bitangent;
    vec3 right_handed;
    store(mesh->mTangents[v], out);
    store(mesh->mNormals[v], normal);
    store(mesh->mBitangents[v], bitangent);
    glm_vec3_cross(normal, out, right_handed);
    out[3] = glm_vec3_dot(right_handed, bitangent) < 0 ? -1.0F : 1.0F;
}

static void read_uv(const struct aiMesh *mesh, uint32_t v, float out[2])
{
    out[0] = mesh->mTextureCoords[0][v].x;
    out[1] = 1 - mesh->mTextureCoords[0][v].y;
}

/* Scanners and paint tools write sRGB. */
static void read_colour(const struct aiMesh *mesh, uint32_t v, float out[4])
{
    struct aiColor4D c = mesh->mColors[0][v];
    glm_vec3_copy((vec3){linear_from_srgb(c.r), linear_from_srgb(c.g), linear_from_srgb(c.b)}, out);
    out[3] = c.a;
}

static void read_attributes(builder *b, const struct aiMesh *mesh, model_part *part)
{
    void (*const readers[MODEL_ATTRIBUTE_COUNT])(const struct aiMesh *, uint32_t, float *) = {
        [MODEL_TANGENT] = mesh->mNormals && mesh->mTangents ? read_tangent : NULL,
        [MODEL_UV] = mesh->mTextureCoords[0] ? read_uv : NULL,
        [MODEL_COLOUR] = mesh->mColors[0] ? read_colour : NULL};
    for (model_attribute a = 0; a < MODEL_ATTRIBUTE_COUNT; a++) {
        float *out = readers[a] ? builder_attribute(b, a, part->base_vertex) : NULL;
        for (uint32_t v = 0; out && v < mesh->mNumVertices; v++, out += model_attribute_width(a)) {
            readers[a](mesh, v, out);
        }
        part->attributes |= out ? 1U << a : 0;
    }
}

static void read_vertices(builder *b, const struct aiMesh *mesh, bool with_normals,
                          model_part *part)
{
    model_vertex *vertices = &b->model->vertices[part->base_vertex];
    for (uint32_t v = 0; v < mesh->mNumVertices; v++) {
        store(mesh->mVertices[v], vertices[v].position);
        store(with_normals && mesh->mNormals ? mesh->mNormals[v] : (struct aiVector3D){0},
              vertices[v].normal);
    }
    read_attributes(b, mesh, part);
    if (builder_repair_vertices(b, part->base_vertex, mesh->mNumVertices) < mesh->mNumVertices) {
        BUILDER_FAIL(b, "a position in \"%.200s\" is not finite, or is beyond %g", mesh->mName.data,
                     WN_MAX_COORDINATE);
    }
}

static void read_face(builder *b, const struct aiMesh *mesh, const struct aiFace *face,
                      polygon_cutter *cutter)
{
    if (face->mNumIndices < 3) {
        b->model->left_out |= face->mNumIndices == 1 ? MODEL_POINTS : MODEL_LINES;
        return;
    }
    for (uint32_t c = 0; c < face->mNumIndices; c++) {
        if (face->mIndices[c] >= mesh->mNumVertices) {
            BUILDER_FAIL(b, "index %u is past the %u vertices of \"%.200s\"", face->mIndices[c],
                         mesh->mNumVertices, mesh->mName.data);
        }
    }
    if (face->mNumIndices > 3) {
        builder_add_polygon(b, cutter, (const float *)mesh->mVertices, face->mIndices,
                            face->mNumIndices);
        return;
    }
    uint32_t *corners = builder_add_indices(b, 3);
    if (corners) {
        memcpy(corners, face->mIndices, 3 * sizeof *corners);
    }
}

static model_part read_triangles(builder *b, const struct aiMesh *mesh)
{
    model *m = b->model;
    model_part part = {.material = mesh->mMaterialIndex, .first_index = m->index_count};
    polygon_cutter cutter = {0};
    for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
        read_face(b, mesh, &mesh->mFaces[f], &cutter);
    }
    polygon_cutter_free(&cutter);
    if (part.material >= m->material_count) {
        BUILDER_FAIL(b, "the material of \"%.200s\" is missing", mesh->mName.data);
    }
    m->left_out |= mesh->mNumVertices > 0 && mesh->mNumFaces == 0 ? MODEL_POINTS : 0U;
    part.index_count = m->index_count - part.first_index;
    m->left_out |= (mesh->mNumBones ? MODEL_SKINNING : 0U) |
                   (mesh->mColors[1] ? MODEL_FURTHER_COLOURS : 0U) |
                   (mesh->mNumAnimMeshes ? MODEL_MORPHS : 0U) |
                   (mesh->mTextureCoords[1] ? MODEL_FURTHER_UVS : 0U);
    return part;
}

model_part *assimp_read_parts(builder *b, const struct aiScene *scene, bool with_normals)
{
    model_part *parts = builder_allocate(b, scene->mNumMeshes, sizeof *parts);
    for (uint32_t i = 0; i < scene->mNumMeshes && !b->failed; i++) {
        parts[i] = read_triangles(b, scene->mMeshes[i]);
        parts[i].base_vertex = b->model->vertex_count;
        builder_add_vertices(b, parts[i].index_count ? scene->mMeshes[i]->mNumVertices : 0);
    }
    for (uint32_t i = 0; i < scene->mNumMeshes && !b->failed; i++) {
        if (parts[i].index_count > 0) {
            read_vertices(b, scene->mMeshes[i], with_normals, &parts[i]);
        }
    }
    return parts;
}
