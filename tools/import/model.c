#include "import/model.h"

#include "import/assimp/assimp.h"
#include "import/gltf/gltf.h"
#include "import/scenes/scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const wn_attribute MODEL_VERTEX_ATTRIBUTES[2] = {
    {WN_SEMANTIC_POSITION, 0, WN_COMPONENT_FLOAT32, 3, offsetof(model_vertex, position)},
    {WN_SEMANTIC_NORMAL, 0, WN_COMPONENT_FLOAT32, 3, offsetof(model_vertex, normal)},
};

/* A VRM avatar is a GLB, which assimp would claim. */
static bool is_gltf(const char *path)
{
    return has_extension(path, ".gltf") || has_extension(path, ".glb") ||
           has_extension(path, ".vrm");
}

bool model_is_file(const char *input)
{
    return is_gltf(input) || assimp_knows(input);
}

static bool load_file(const char *path, model *out, failure *why)
{
    builder b = {.model = out, .why = why};
    uint8_t *data = NULL;
    size_t size = 0;
    const char *problem = source_read(&b, path, SIZE_MAX, &data, &size);
    byte_span file = {data, size};
    bool loaded = false;
    if (problem) {
        fail(why, "%s", problem);
    } else if (is_gltf(path) || starts_with(file, "glTF")) {
        loaded = gltf_load(&b, path, file);
    } else {
        loaded = assimp_load(&b, path, data, size);
    }
    model_tint(out);
    free(data);
    return loaded;
}

bool model_load(const char *input, model *out, failure *why)
{
    *out = (model){0};
    if (model_is_file(input) ? load_file(input, out, why) : scene_generate(input, out, why)) {
        return true;
    }
    model_free(out);
    return fail(why, "%.250s: %s", input, why->message);
}

model_omissions model_left_out(const model *m)
{
    static const char *const names[] = {"points",
                                        "lines",
                                        "skinning",
                                        "morph targets",
                                        "some of the author's LODs",
                                        "UV sets after the first",
                                        "colour sets after the first",
                                        "custom attributes",
                                        "texture transforms that differ within a material",
                                        "scenes other than the default",
                                        "a camera's placements after the first",
                                        "the scale of quantized UVs (no texture gives it)"};
    model_omissions list = {0};
    for (uint32_t bit = 0; bit < COUNT_OF(names); bit++) {
        size_t end = strlen(list.text);
        if (m->left_out >> bit & 1) {
            (void)snprintf(list.text + end, sizeof list.text - end, "%s%s", end ? ", " : "",
                           names[bit]);
        }
    }
    return list;
}

void model_free(model *m)
{
    for (uint32_t file = 0; file < m->file_count; file++) {
        free(m->files[file]);
    }
    for (uint32_t material = 0; material < m->material_count; material++) {
        free(m->materials[material].name);
    }
    for (int attribute = 0; attribute < MODEL_ATTRIBUTE_COUNT; attribute++) {
        free(m->attributes[attribute]);
    }
    for (uint32_t node = 0; node < m->node_count; node++) {
        free(m->node_names[node]);
    }
    free(m->files);
    free(m->node_names);
    free(m->node_ignores_shadows);
    free(m->cameras);
    free(m->instances);
    free(m->materials);
    free(m->meshes);
    free(m->parts);
    free(m->indices);
    free(m->vertices);
    *m = (model){0};
}
