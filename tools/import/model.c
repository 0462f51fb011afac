#include "import/model.h"

#include "import/gltf/gltf.h"
#include "import/scenes/scenes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool model_is_file(const char *input)
{
    return has_extension(input, ".gltf") || has_extension(input, ".glb");
}

bool model_load(const char *input, model *out, failure *why)
{
    *out = (model){0};
    if (model_is_file(input) ? gltf_load(input, out, why) : scene_generate(input, out, why)) {
        return true;
    }
    model_free(out);
    return fail(why, "%.250s: %s", input, why->message);
}

void model_free(model *m)
{
    for (uint32_t node = 0; node < m->node_count; node++) {
        free(m->node_names[node]);
    }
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
